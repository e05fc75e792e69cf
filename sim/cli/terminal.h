/* The standard streams. */
#pragma once

#include <stdint.h>

#include "sim/util/error.h"

#define ERASE_LINE "\r\033[K"

/* Fails if stdout is closed, or did not take all that was printed to it. */
bool flush_stdout(GError **error);

/* One line on stderr that rewrites itself. Only a terminal gets it, and only in a long run. */
typedef struct {
    const char *label; /* before the frame's number */
    bool enabled, shown;
    int64_t due; /* in microseconds */
} progress_line;

progress_line progress_start(const char *label);

/* `frames` is 0 for a run that has none. */
void progress_update(progress_line *line, uint32_t frame, uint32_t frames, uint64_t cycle);
void progress_erase(progress_line *line);
