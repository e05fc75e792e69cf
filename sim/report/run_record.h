/* What the reports tell of a run that has ended. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/scene/scene.h"

typedef struct {
    const char *input; /* NULL for the built-in scene */
    scene_extent extent;
    bool with_materials;
    const gpu_config *config;
    const gpu *gpu;
    uint64_t draws, culled_draws;
    uint32_t whole_frames;
    gpu_status ending; /* other than GPU_OK, the run is partial */
} run_record;

static inline memory_traffic total_traffic(const work_statistics *work)
{
    memory_traffic total = {0, 0};
    for (int client = 0; client < CLIENT_COUNT; client++) {
        total.read_bytes += work->memory[client].read_bytes;
        total.write_bytes += work->memory[client].write_bytes;
    }
    return total;
}

static inline const char *client_name(memory_client client)
{
    static const counter_info clients[] = {MEMORY_CLIENTS(COUNTER_INFO)};
    return clients[client].name;
}
