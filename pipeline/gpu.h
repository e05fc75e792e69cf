/* The GPU: commands go in; pictures, statistics and probes come out. */
#pragma once

#include "pipeline/command/command.h"
#include "pipeline/config.h"
#include "pipeline/statistics.h"

typedef struct gpu gpu;

typedef enum {
    GPU_OK,
    GPU_BAD_COMMAND, /* refused, and nothing changed: the GPU can go on */
    GPU_DEADLOCK,
    GPU_CYCLE_LIMIT,
    GPU_RUNAWAY_SHADER,
    GPU_INTERRUPTED,
} gpu_status;

/* Called from inside gpu_submit, between cycles. Any function may be NULL. A simulation that fails
 * ends its frame there. */
typedef struct {
    void *context;
    void (*draw_done)(void *context, const char *label, const work_statistics *draw);
    void (*frame_done)(void *context, const work_statistics *frame);
    void (*progress)(void *context, uint64_t cycle); /* every 2^14 cycles */
} gpu_listener;

/* Every value in `config` must pass param_accepts, and the whole config_check. */
gpu *gpu_create(const gpu_config *config);
void gpu_destroy(gpu *g);

void gpu_set_listener(gpu *g, const gpu_listener *listener);
void gpu_set_cycle_limit(gpu *g, uint64_t cycles); /* while no work is in flight */

/* Ends the simulation once the units that work ahead of the clock are level with it. A listener or
 * a probe may call it. */
void gpu_interrupt(gpu *g);

/* Validates a command, then runs the clock until the command processor has taken it. An end of
 * frame and a read-back run until they are complete. */
gpu_status gpu_submit(gpu *g, const command *c);

/* Only validates it. */
gpu_status gpu_check(gpu *g, const command *c);

/* Between frames: the next work finds every cache empty. */
void gpu_empty_caches(gpu *g);

/* Why the last command failed, in words for the user. A deadlock's report has several lines. */
const char *gpu_error(const gpu *g);

/* Once the simulation has failed: the cycle of the deadlock, the one in which a core gave up on a
 * shader, or else the last one run. */
uint64_t gpu_failed_at(const gpu *g);

work_statistics gpu_totals(const gpu *g);

/* The units, in pipeline order. Like the totals, they are exact between frames and after a
 * failure. */
size_t gpu_unit_count(const gpu *g);
unit_statistics gpu_unit(const gpu *g, size_t index);

/* The clock, with every stage and link, for probes: see kernel/clock.h. */
struct gpu_clock *gpu_get_clock(const gpu *g);
