/* stats.json. Frames and draws wait on disk, so memory does not grow with a run's length. */
#pragma once

#include "sim/report/output.h"
#include "sim/report/run_record.h"

#define STATS_FILE_NAME "stats.json"

/* Rises when a key goes or changes its meaning. */
enum { STATS_FORMAT_VERSION = 1 };

typedef struct stats_file stats_file;

stats_file *stats_file_new(output *o, uint32_t first_frame, GError **error);
void stats_file_free(stats_file *stats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stats_file, stats_file_free)

typedef struct {
    const work_statistics *work;
    uint64_t culled_draws;
    uint32_t width, height; /* 0 without a picture */
    bool partial;
} frame_record;

/* A frame's draws come first, then the frame. Draws that no frame follows are left out. */
void stats_file_add_draw(stats_file *stats, const char *label, const work_statistics *draw);
bool stats_file_add_frame(stats_file *stats, const frame_record *frame, GError **error);

/* Adds the file to the output. */
bool stats_file_finish(stats_file *stats, const run_record *run, GError **error);

/* Whether the file is the statistics of a run that did not finish. */
bool is_partial_stats_file(const char *path);

/* The file's text with an empty list of draws, which are most of a long run's and slow to parse.
 * NULL if it cannot be read. The caller frees it. */
char *stats_text_without_draws(const char *path);
