/* What the GPU reports about a draw, a frame or a whole run. */
#pragma once

#include "pipeline/kernel/table.h"

#define PIPELINE_COUNTERS(X)                                                   \
    X(ia_vertices, "vertices or indices that draws named")                     \
    X(ia_primitives, "primitives assembled")                                   \
    X(vs_invocations, "vertices shaded")                                       \
    X(quads, "quads with a covered pixel, as they leave the scan converter")   \
    X(fragments, "covered pixels, as they leave the scan converter")           \
    X(fs_invocations, "fragment shader lanes launched, helper lanes included") \
    X(samples_passed, "fragments that survived discard and the stencil and depth tests")

#define MEMORY_CLIENTS(X)                         \
    X(index, "index buffers")                     \
    X(vertex, "vertex attributes")                \
    X(texture, "texels and spilled registers")    \
    X(depth, "depth and stencil, early and late") \
    X(color, "colour targets")                    \
    X(lists, "the lists of the tiled modes")

#define MEMORY_CLIENT_ENUM(name, meaning) CLIENT_##name,
typedef enum { MEMORY_CLIENTS(MEMORY_CLIENT_ENUM) CLIENT_COUNT } memory_client;

typedef struct {
    PIPELINE_COUNTERS(COUNTER_FIELD)
} pipeline_counters;

/* A write-back from the L2 counts for the client that wrote, in the work that caused it. */
#define TRAFFIC_COUNTERS(X)                                       \
    X(read_bytes, "from DRAM")                                    \
    X(write_bytes, "to DRAM")                                     \
    X(l2_read_bytes, "from the L2")                               \
    X(l2_write_bytes, "to the L2")                                \
    X(read_requests, "answered; exact for frames, not for draws") \
    X(read_cycles, "that those took, from their cache and back")

typedef struct {
    TRAFFIC_COUNTERS(COUNTER_FIELD)
} memory_traffic;

/* Draws overlap, so a draw's `cycles` and `bottleneck` cover the time from the end of the work
 * before it to its own end. Its counters and traffic are its own. */
typedef struct {
    uint64_t cycles;
    pipeline_counters pipeline;
    memory_traffic memory[CLIENT_COUNT];
    const char *bottleneck; /* a unit's name; lives as long as the GPU */
} work_statistics;

/* Cycles in each state; they sum to the cycles run. */
typedef struct {
    uint64_t busy, stalled, starved;
} activity;

typedef struct {
    const char *name; /* "divider", "rop0"; lives as long as the GPU */
    const unit_type *type;
    activity activity;        /* of the unit's busiest stage */
    const uint64_t *counters; /* as type->counters lists them */
} unit_statistics;
