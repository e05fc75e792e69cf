/* A comparison, told to people and to programs. */
#pragma once

#include <stdio.h>

#include "sim/diff/comparison.h"
#include "sim/report/json_writer.h"

#define DIFF_FILE_FORMAT "diff_%04u.png"

/* The command that tells the history of the first pixel that differs, on one side. */
typedef struct {
    char *line;   /* NULL for a picture, or if no pixel differs */
    char *caveat; /* why it might not show what the run drew; may be NULL */
} pixel_hint;

typedef struct {
    const comparison *comparison;
    const char *folder; /* of the difference pictures */
    pixel_hint hints[SIDES];
} diff_report;

void print_diff_text(FILE *out, const diff_report *report);
void print_diff_json(FILE *out, const diff_report *report);
void put_diff_json(json_writer *w, const char *key, const diff_report *report);

/* The table of settings and counters, which is a part of the text. */
void print_run_changes(FILE *out, const run_changes *changes, bool with_frames);

/* The caller frees it. */
char *difference_picture_path(const diff_report *report, uint32_t frame);

static inline const char *side_name(int side)
{
    return side == SIDE_A ? "A" : "B";
}
