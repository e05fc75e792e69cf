/* Two runs or pictures, compared. Nothing here prints or writes. */
#pragma once

#include "sim/diff/changes.h"
#include "sim/diff/pixels.h"

typedef struct {
    const char *paths[SIDES];
    uint32_t frame; /* EVERY_FRAME: all that both runs have, or the one that a picture stands for */
    uint32_t tolerance;
    bool counters_only;
    /* Takes the difference picture of each frame that differs. */
    bool (*take_picture)(void *context, uint32_t frame, const picture *p, GError **error);
    void *context;
} comparison_request;

typedef enum {
    PICTURES_EQUAL,
    PIXELS_DIFFER,
    SIZES_DIFFER,
    FRAME_COUNTS_DIFFER, /* though the frames that both have are equal */
    PICTURES_MISSING,
    PICTURES_IGNORED, /* as requested */
} picture_verdict;

typedef struct {
    uint32_t frame;
    pixel_difference difference;
} frame_comparison;

typedef struct {
    diff_side sides[SIDES];
    uint32_t frame, tolerance; /* as requested, but one frame against a picture */
    run_changes *changes;      /* NULL unless both sides are runs */
    GArray *frames;            /* frame_comparison, of each pair of pictures */
    uint32_t differing_frames;
    picture_verdict verdict;
} comparison;

comparison *compare(const comparison_request *request, GError **error);
void comparison_free(comparison *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(comparison, comparison_free)

/* NULL if no pixel differs. */
const frame_comparison *first_differing_frame(const comparison *c);

/* The first that both sides could have. */
uint32_t first_frame(const comparison *c);

/* The first frame whose pictures differ in size, or EVERY_FRAME. */
uint32_t find_other_size(const comparison *c);

/* Whether the side lacks the first picture that was to be compared. */
bool lacks_pictures(const comparison *c, int side);
