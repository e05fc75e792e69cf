/* The C model's rasterizer alone, between a source that plays a stimulus and a sink.
 *
 * The source's link is primitive assembly's. It waits for a slot until that slot's last MARKER_END
 * has left, and slots past command_processor.draws_in_flight wrap round. */
#pragma once

#include "pipeline/board.h"
#include "sim/cosim/stimulus.h"

typedef struct raster_rig raster_rig;

/* The stimulus must outlive it. */
raster_rig *raster_rig_new(const gpu_config *config, const stimulus *s);
void raster_rig_free(raster_rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(raster_rig, raster_rig_free)

/* For probes, which must be added before the first run. */
const board *raster_rig_board(const raster_rig *rig);

/* Runs until the last token has left, a probe pauses the clock, or `cycles` more have passed, which
 * may be NEVER. Returns whether the last token has left. */
bool raster_rig_run(raster_rig *rig, cycle cycles);
