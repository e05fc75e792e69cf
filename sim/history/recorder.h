/* The probe that records a pixel's history, a primitive's course, or both. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/history/record.h"

typedef struct recorder recorder;

/* Watches from now on. No work may be in flight, and the GPU must outlive the recorder. */
recorder *recorder_attach(gpu *g, const history_query *query);
void recorder_free(recorder *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recorder, recorder_free)

/* A player's tap. Uploads pass through no unit, so the recorder must be told of them. */
bool recorder_tap(void *context, const command *c, GError **error);

/* Call it once, when the frame has ended. The history lasts as long as the recorder. */
const history *recorder_conclude(recorder *r);
