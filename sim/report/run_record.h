/* What the reports tell of a run that has ended. */
#pragma once

#include "sim/estimate/estimate.h"
#include "sim/input/input.h"
#include "sim/report/tally.h"

/* It covers the timed frames alone. */
typedef struct {
    const input *input;
    const char *trace; /* in which a running program was recorded; may be NULL */
    uint32_t digest;   /* of the commands, up to the end of the last whole frame */
    bool with_materials;
    const char *const *scene_settings; /* they end in NULL */
    const gpu_config *config;
    const coefficients *coefficients;
    const gpu *gpu;
    tally *tally;
    uint64_t draws, culled_draws;
    uint32_t first_frame, warmup, whole_frames;
    uint32_t pictures, first_picture, last_picture; /* the whole frames that have one */
    uint32_t width, height;                         /* of the first */
    bool sizes_vary;
    gpu_status ending; /* other than GPU_OK, the run is partial */
} run_record;

static inline memory_traffic total_traffic(const work_statistics *work)
{
    memory_traffic total = {0};
#define ADD_TO_TOTAL(name, meaning) total.name += work->memory[client].name;
    for (int client = 0; client < CLIENT_COUNT; client++) {
        TRAFFIC_COUNTERS(ADD_TO_TOTAL)
    }
    return total;
}

static inline const char *client_name(memory_client client)
{
    static const counter_info clients[] = {MEMORY_CLIENTS(COUNTER_INFO)};
    return clients[client].name;
}
