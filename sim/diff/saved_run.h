/* A run, as its stats.json tells of it. */
#pragma once

#include "pipeline/statistics.h"
#include "sim/diff/json_reader.h"

/* What is kept of each frame and draw: first what it did, then what that cost. */
#define SAVED_COUNTER(name, meaning) SAVED_##name,
typedef enum {
    PIPELINE_COUNTERS(SAVED_COUNTER) SAVED_CYCLES,
    SAVED_DRAM_READ_BYTES,
    SAVED_DRAM_WRITE_BYTES,
    SAVED_COUNTERS,
} saved_counter;

enum { NOT_COUNTED = -1 /* by the version that wrote the file */ };

typedef struct {
    uint32_t frame, index; /* a frame's index is 0 */
    const char *name;      /* a frame's is empty */
    const char *bottleneck;
    uint32_t width, height; /* of a frame's picture; 0 without one */
    int64_t counters[SAVED_COUNTERS];
} saved_work;

typedef struct {
    char *path;
    json_t *members;        /* all but the frames and draws */
    GArray *frames, *draws; /* saved_work */
    GStringChunk *names;
    const char *input; /* NULL for the built-in scene */
    uint32_t width, height;
    bool with_materials, partial;
    uint32_t first_frame, warmup;
    uint32_t planned_frames;  /* from frame 0 */
    uint32_t finished_frames; /* a partial run's last is not one */
} saved_run;

/* NULL if the run does not list that frame. */
static inline const saved_work *saved_frame(const saved_run *run, uint32_t frame)
{
    const uint32_t place = frame - run->first_frame;
    return place < run->frames->len ? &g_array_index(run->frames, saved_work, place) : NULL;
}

static inline bool has_finished(const saved_run *run, uint32_t frame)
{
    return frame - run->first_frame < run->finished_frames;
}

saved_run *saved_run_load(const char *path, GError **error);
void saved_run_free(saved_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(saved_run, saved_run_free)

const char *saved_counter_name(saved_counter counter);

/* A string without its quotes, and anything else as JSON. The caller frees it. */
char *saved_value_text(const json_t *value);
