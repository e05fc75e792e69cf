/* Stipple. Setup counts the pixels along lines, and early_z drops those that a pattern lacks. */
#pragma once

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

/* The `stipple` of a tag is 0 but in a stippled line. Its pixel in column or row i is number
 * origin + i, or origin - i if it runs backwards, modulo the pattern's length. */
enum {
    STIPPLE_ORIGIN_BITS = 12,
    STIPPLE_BACKWARDS = 1 << STIPPLE_ORIGIN_BITS,
    STIPPLE_ALONG_Y = 2 << STIPPLE_ORIGIN_BITS,
    STIPPLE_LINE = 4 << STIPPLE_ORIGIN_BITS,
};

enum { LINE_PATTERN_BITS = 16, STIPPLE_COUNTER_BITS = 22 };

typedef struct {
    uint32_t pixels;
    uint32_t primitive_id; /* of the last line */
} stipple_counter;

/* Takes each half of a stippled line in turn, and returns its whole `stipple`. */
uint16_t stipple_count(stipple_counter *counter, const window_primitive *half,
                       const raster_state *state, bool starts_draw);

/* Clears the bits in the group's masks that its primitive's pattern lacks. Returns how many. */
uint32_t stipple_apply(const stipple_state *patterns, const raster_state *state,
                       const token_tag *tag, quad_group *group);
