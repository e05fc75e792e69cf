/* A timeline of a run, as Chrome trace JSON, which Perfetto opens. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "pipeline/gpu.h"

typedef struct timeline timeline;

/* Call between frames. It watches the cycles from `from` to before `until`, which
 * may be NEVER. */
timeline *timeline_new(gpu *g, const gpu_config *config, uint64_t from, uint64_t until);

/* Call after the run, which is `partial` if it failed. Returns false, with errno set, if it could
 * not write. */
bool timeline_write(timeline *t, FILE *file, bool partial);

/* The GPU must still exist. */
void timeline_free(timeline *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(timeline, timeline_free)
