/* The inside of a GPU, shared by its wiring (gpu.c) and its host interface (submit.c). */
#pragma once

#include "pipeline/activity.h"
#include "pipeline/chain.h"
#include "pipeline/gpu.h"
#include "pipeline/units.h"

struct gpu {
    gpu_config config;
    board board;
    resource_table resources;
    command_processor *commands;
    chain rasterizer;
    warp_buffer *warps;
    attribute_buffer attributes;
    crossbar *memory;

    gpu_listener listener;
    cycle stop_at;
    gpu_status stop_reason;
    cycle failed_at;
    bool interrupted;
    bool in_step;       /* no unit works ahead of the clock */
    gpu_status failure; /* once the simulation has failed, every command does */
    uint64_t reported;  /* the sequence number of the last work reported */
    uint64_t frames;
    work_statistics frame, total;
    activity_mark work_start, frame_start;
    char error[8192];
};
