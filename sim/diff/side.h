/* One of the two things compared: a run, or a picture. */
#pragma once

#include "sim/diff/saved_run.h"
#include "sim/model/picture.h"

enum { SIDE_A, SIDE_B, SIDES };

typedef struct {
    const char *path; /* as the user gave it */
    uint32_t width, height;
    saved_run *run;     /* NULL for a picture */
    char *frame_folder; /* NULL unless it is a run with pictures */
    picture *picture;
} diff_side;

/* `path` is a run's folder, its stats.json or a picture, and must outlive the side. */
bool side_open(diff_side *side, const char *path, GError **error);
void side_close(diff_side *side);

/* A picture stands for any frame. */
bool side_has_picture(const diff_side *side, uint32_t frame);

typedef struct {
    uint32_t width, height;
} picture_size;

/* Zero for a frame that showed nothing. */
picture_size side_size(const diff_side *side, uint32_t frame);

/* The caller frees it. A side that is a picture gives it only once. */
picture *side_take_picture(diff_side *side, uint32_t frame, GError **error);
