#include "pipeline/raster/math/stipple.h"

#include <stdlib.h>

#include "pipeline/memory/image.h"
#include "pipeline/raster/math/expand.h"

static uint32_t pattern_length(const raster_state *state)
{
    return LINE_PATTERN_BITS * (uint32_t)state->stipple_repeat;
}

/* A multiple of the length that keeps a count positive, less any coordinate. */
static uint32_t many_lengths(const raster_state *state)
{
    return pattern_length(state) * (2 * MAX_WINDOW_COORDINATE / LINE_PATTERN_BITS);
}

uint16_t stipple_count(stipple_counter *counter, const window_primitive *half,
                       const raster_state *state, bool starts_draw)
{
    const token_tag *tag = &half->tag;
    if (starts_draw || (!state->stipple_runs_on && tag->primitive_id != counter->primitive_id))
        counter->pixels = 0;
    counter->primitive_id = tag->primitive_id;

    /* The first pixels that are not before its ends, by the tie rule. */
    const bool along_y = tag->stipple & STIPPLE_ALONG_Y;
    const i32x4 major = along_y ? half->y : half->x;
    const i32x4 ends =
        (major + (SUBPIXELS / 2 - 1 + (along_y && state->bottom_edge_rule))) >> SUBPIXEL_BITS;
    const bool backwards = major[1] < major[0];
    const uint32_t origin = counter->pixels + (uint32_t)(backwards ? ends[0] - 1 : -ends[0]);

    /* Only the second half has two corners at the line's end. */
    if (major[2] == major[1])
        counter->pixels =
            (counter->pixels + (uint32_t)abs(ends[1] - ends[0])) % (1U << STIPPLE_COUNTER_BITS);
    return (uint16_t)(tag->stipple | (backwards ? STIPPLE_BACKWARDS : 0) |
                      (origin + many_lengths(state)) % pattern_length(state));
}

static uint32_t line_bit(const stipple_state *patterns, const raster_state *state, uint32_t stipple,
                         uint32_t x, uint32_t y)
{
    const uint32_t place = stipple & STIPPLE_ALONG_Y ? y : x;
    const uint32_t number = stipple % (1U << STIPPLE_ORIGIN_BITS) +
                            (stipple & STIPPLE_BACKWARDS ? many_lengths(state) - place : place);
    return patterns->line_pattern >> number / patterns->line_repeat % LINE_PATTERN_BITS & 1;
}

static uint32_t polygon_bit(const stipple_state *patterns, uint32_t x, uint32_t y)
{
    return patterns->rows[y % STIPPLE_SIZE] >> (STIPPLE_SIZE - 1 - x % STIPPLE_SIZE) & 1;
}

uint32_t stipple_apply(const stipple_state *patterns, const raster_state *state,
                       const token_tag *tag, quad_group *group)
{
    if (!tag->stipple && !(patterns->polygons && drawn_as(tag, state) == FILL_SOLID))
        return 0;
    uint32_t removed = 0;
    for (uint32_t i = 0; i < group->count; i++) {
        const uint32_t left = group->tile_x * TILE_SIZE + QUAD_X(group->quads[i]);
        const uint32_t top = group->tile_y * TILE_SIZE + QUAD_Y(group->quads[i]);
        uint32_t kept = 0;
        for (uint32_t lane = 0; lane < 4; lane++) {
            const uint32_t x = left + lane % 2, y = top + lane / 2;
            kept |= (tag->stipple ? line_bit(patterns, state, tag->stipple, x, y)
                                  : polygon_bit(patterns, x, y))
                    << lane;
        }
        removed += (uint32_t)__builtin_popcount(group->masks[i] & ~kept);
        group->masks[i] &= kept;
    }
    return removed;
}
