#include "sim/capture/wire/fixed_state.h"

#include <float.h>
#include <math.h>

static bool decode_factor(wire_client *c, uint32_t number, blend_factor *factor)
{
    static const uint8_t numbers[] = {
        [BLEND_ONE] = 1,
        [BLEND_SRC_COLOR] = 2,
        [BLEND_SRC_ALPHA] = 3,
        [BLEND_DST_ALPHA] = 4,
        [BLEND_DST_COLOR] = 5,
        [BLEND_SRC_ALPHA_SATURATE] = 6,
        [BLEND_CONSTANT_COLOR] = 7,
        [BLEND_CONSTANT_ALPHA] = 8,
        [BLEND_ZERO] = 17,
        [BLEND_ONE_MINUS_SRC_COLOR] = 18,
        [BLEND_ONE_MINUS_SRC_ALPHA] = 19,
        [BLEND_ONE_MINUS_DST_ALPHA] = 20,
        [BLEND_ONE_MINUS_DST_COLOR] = 21,
        [BLEND_ONE_MINUS_CONSTANT_COLOR] = 23,
        [BLEND_ONE_MINUS_CONSTANT_ALPHA] = 24,
    };
    const uint8_t *found = memchr(numbers, (int)number, sizeof numbers);
    if (found)
        *factor = (blend_factor)(found - numbers);
    return found || device_refuse(c->device, "blend factor %u is not supported", number);
}

static bool decode_equation(wire_client *c, uint32_t bits, blend_equation *e)
{
    e->operation = bit_field(bits, 0, 3);
    return decode_factor(c, bit_field(bits, 3, 5), &e->source) &&
           decode_factor(c, bit_field(bits, 8, 5), &e->destination);
}

bool decode_blend(wire_client *c, packet p, wire_object *o)
{
    const uint32_t target = p.word[3];
    o->blend = (blend_state){.enabled = bit_field(target, 0, 1),
                             .write_mask = bit_field(target, 27, 4),
                             .logic_enabled = bit_field(p.word[1], 1, 1),
                             .logic_table = bit_field(p.word[2], 0, 4)};
    return !o->blend.enabled || (decode_equation(c, target >> 1, &o->blend.rgb) &&
                                 decode_equation(c, target >> 14, &o->blend.alpha));
}

/* OpenGL lets a program pass any float. */
static float finite_float(uint32_t word)
{
    const float value = word_float(word);
    return isnan(value) ? 0 : CLAMP(value, -FLT_MAX, FLT_MAX);
}

static float pixel_size(uint32_t word)
{
    return fminf(fmaxf(word_float(word), 1), MAX_POINT_SIZE);
}

/* The bits of a rasterizer object's first word. */
enum {
    FLAT = 1 << 0,
    HALF_Z = 1 << 2,
    DISCARD = 1 << 3,
    PROVOKING_FIRST = 1 << 4,
    TWO_SIDED = 1 << 5,
    SPRITE_T_UP = 1 << 6,
    SPRITES = 1 << 7,
    SCISSOR = 1 << 14,
    FRONT_CCW = 1 << 15,
    OFFSET_LINES = 1 << 18,
    OFFSET_POINTS = 1 << 19,
    OFFSET_SOLID = 1 << 20,
    SMOOTH_POLYGONS = 1 << 21,
    POLYGON_STIPPLE = 1 << 22,
    SMOOTH_POINTS = 1 << 23,
    SIZE_PER_VERTEX = 1 << 24,
    SMOOTH_LINES = 1 << 26,
    LINE_STIPPLE = 1 << 27,
    BOTTOM_EDGE_RULE = 1 << 30,
};

/* OpenGL's unit must always tell two depths apart. A float's rounding can swallow a single step. */
static float offset_steps(uint32_t units)
{
    return 2 * CLAMP(finite_float(units), -FLT_MAX / 2, FLT_MAX / 2);
}

bool decode_raster(wire_client *c, packet p, wire_object *o)
{
    const uint32_t flags = p.word[1];
    const float line_width = pixel_size(p.word[5]);
    if (flags & DISCARD)
        return device_refuse(c->device, "rasterizer discard is not supported");
    o->raster.rasterizer =
        (rasterizer_state){.cull = bit_field(flags, 8, 2),
                           .fill_front = bit_field(flags, 10, 2),
                           .fill_back = bit_field(flags, 12, 2),
                           .front_ccw = flags & FRONT_CCW,
                           .clip_half_z = flags & HALF_Z,
                           .bottom_edge_rule = flags & BOTTOM_EDGE_RULE,
                           .provoking_first = flags & PROVOKING_FIRST,
                           .scissor_enabled = flags & SCISSOR,
                           .line_width = flags & SMOOTH_LINES ? line_width : roundf(line_width),
                           .half_open_lines = true,
                           .whole_points = !(flags & SPRITES),
                           .point_size = pixel_size(p.word[2]),
                           .ignores_psize = !(flags & SIZE_PER_VERTEX),
                           .offset_units = offset_steps(p.word[6]),
                           .offset_scale = finite_float(p.word[7]),
                           .modes_without_offset = !(flags & OFFSET_SOLID) << FILL_SOLID |
                                                   !(flags & OFFSET_LINES) << FILL_WIREFRAME |
                                                   !(flags & OFFSET_POINTS) << FILL_POINTS,
                           .smooth_modes = !!(flags & SMOOTH_POLYGONS) << FILL_SOLID |
                                           !!(flags & SMOOTH_LINES) << FILL_WIREFRAME |
                                           !!(flags & SMOOTH_POINTS) << FILL_POINTS,
                           .user_plane_mask = bit_field(p.word[4], 24, 8)};
    o->raster.varyings = (varying_state){.flat_colors = flags & FLAT,
                                         .two_sided = flags & TWO_SIDED,
                                         .sprite_inputs = flags & SPRITES ? p.word[3] : 0,
                                         .sprite_t_up = flags & SPRITE_T_UP};
    o->raster.stipple = (stipple_state){.polygons = flags & POLYGON_STIPPLE,
                                        .lines = flags & LINE_STIPPLE,
                                        .line_pattern = bit_field(p.word[4], 0, 16),
                                        .line_repeat = bit_field(p.word[4], 16, 8) + 1};
    return true;
}

static stencil_face decode_face(uint32_t word)
{
    return (stencil_face){.function = bit_field(word, 1, 3),
                          .fail = bit_field(word, 4, 3),
                          .pass = bit_field(word, 7, 3),
                          .depth_fail = bit_field(word, 10, 3),
                          .read_mask = bit_field(word, 13, 8),
                          .write_mask = bit_field(word, 21, 8)};
}

bool decode_tests(wire_client *c G_GNUC_UNUSED, packet p, wire_object *o)
{
    const uint32_t flags = p.word[1];
    const bool two_sided = bit_field(p.word[3], 0, 1);
    o->tests = (tests_object){.depth_stencil = {.depth_test = bit_field(flags, 0, 1),
                                                .depth_write = bit_field(flags, 1, 1),
                                                .depth_function = bit_field(flags, 2, 3),
                                                .stencil_test = bit_field(p.word[2], 0, 1),
                                                .front = decode_face(p.word[2]),
                                                .back = decode_face(p.word[two_sided ? 3 : 2])},
                              .alpha = {.enabled = bit_field(flags, 8, 1),
                                        .function = bit_field(flags, 9, 3),
                                        .reference = finite_float(p.word[4])},
                              .two_sided_stencil = two_sided};
    return true;
}

static bool decode_wrap(wire_client *c, uint32_t number, wrap_mode *mode)
{
    static const wrap_mode modes[] = {WRAP_REPEAT, WRAP_CLAMP, WRAP_CLAMP_TO_EDGE,
                                      WRAP_CLAMP_TO_BORDER, WRAP_MIRRORED_REPEAT};
    if (number >= G_N_ELEMENTS(modes))
        return device_refuse(c->device, "mirrored clamping is not supported");
    *mode = modes[number];
    return true;
}

bool decode_sampler(wire_client *c, packet p, wire_object *o)
{
    static const mip_filter mips[] = {MIP_NEAREST, MIP_LINEAR, MIP_NONE, MIP_NONE};
    const uint32_t flags = p.word[1];
    sampler_state *s = &o->sampler;
    *s = (sampler_state){.minify = bit_field(flags, 9, 2),
                         .mip = mips[bit_field(flags, 11, 2)],
                         .magnify = bit_field(flags, 13, 2),
                         .compares = bit_field(flags, 15, 1),
                         .compare = bit_field(flags, 16, 3),
                         .lod_bias = finite_float(p.word[2]),
                         .min_lod = finite_float(p.word[3]),
                         .max_lod = finite_float(p.word[4])};
    s->clamps_lod = s->min_lod > 0 || s->max_lod < MAX_IMAGE_LEVELS;
    for (int channel = 0; channel < 4; channel++)
        s->border[channel] = finite_float(p.word[5 + channel]);
    return decode_wrap(c, bit_field(flags, 0, 3), &s->wrap_u) &&
           decode_wrap(c, bit_field(flags, 3, 3), &s->wrap_v) &&
           decode_wrap(c, bit_field(flags, 6, 3), &s->wrap_w);
}
