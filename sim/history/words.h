/* The names of what a history holds. Keys are for JSON, and phrases for people. */
#pragma once

#include "pipeline/rop/depth_stencil.h"
#include "sim/history/record.h"
#include "sim/util/text.h"

typedef struct {
    const char *key, *phrase;
} wording;

const char *step_name(step s);
wording outcome_wording(fragment_outcome outcome);
wording fate_wording(fate f);
const char *comparison_name(compare_function function);
const char *topology_name(topology t);
const char *facing_name(bool back_facing);

/* As in "src * src.a + dst * (1 - src.a)". The caller frees it. */
char *blend_formula(blend_equation equation);

/* As in "src ^ dst". */
const char *logic_formula(uint8_t table);

/* What shuts a pixel out, for a result of fate_of_pixel. */
const char *boundary_name(fate f);

/* "point", "line" or "triangle". */
const char *primitive_noun(const draw_record *draw);

/* What a vertex shader's input holds, or "IN[n]" if scenes give it no meaning. */
short_text input_name(uint32_t index, bool of_scene);

/* "early" or "late". */
const char *test_time(const fragment *f);

/* A plane that `cuts` at the sides is the guard band's. */
const char *plane_name(uint32_t plane, bool cuts);

/* The letters of the channels that the draw writes, as in "rgb". */
short_text written_channels(const draw_record *draw);

static inline uint32_t channel_of(uint32_t color, int channel)
{
    return color >> 8 * channel & 0xFF;
}

static inline double depth_value(uint32_t stored)
{
    return (double)(stored & DEPTH_MAX) / DEPTH_MAX;
}

static inline uint32_t stencil_value(uint32_t stored)
{
    return stored >> DEPTH_BITS;
}

static inline const stencil_face *stencil_face_of(const fragment *f)
{
    return f->back_facing ? &f->draw->depth_stencil.back : &f->draw->depth_stencil.front;
}
