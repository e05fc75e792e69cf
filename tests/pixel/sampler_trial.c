#include "tests/pixel/sampler_trial.h"

tiled_image image;

void free_image(void)
{
    g_free(image.pixels);
}

void make_shaped_image(create_image_command shape)
{
    free_image();
    image = image_layout(&shape);
    image.address = (uint64_t)random_below(1 << 26) * TILE_BYTES;
    image.pixels = g_new(uint32_t, image.pixel_count);
    for (uint32_t i = 0; i < image.pixel_count; i++)
        image.pixels[i] = g_random_int();
}

void make_image(uint32_t width, uint32_t height, uint32_t levels)
{
    make_shaped_image((create_image_command){.width = width, .height = height, .levels = levels});
}

void make_random_image(image_shape shape)
{
    const uint32_t bits = shape == IMAGE_2D ? 8 : 5;
    create_image_command c = {.shape = shape, .width = 1 + random_below(2 << random_below(bits))};
    c.height = shape == IMAGE_CUBE ? c.width : 1 + random_below(2 << random_below(bits));
    c.depth = shape == IMAGE_3D ? 1 + random_below(2 << random_below(bits)) : 0;
    const uint32_t levels = g_bit_storage(c.width | c.height | c.depth);
    c.levels = random_below(4) ? levels : 1 + random_below(levels);
    make_shaped_image(c);
}

trial random_trial(lod_mode mode)
{
    const sampler_state sampler = {random_below(3), random_below(3), .minify = random_below(2),
                                   .magnify = random_below(2), .mip = random_below(3)};
    trial t = {.binding.sampler = sampler, .width = 8 << random_below(4), .lod_mode = mode};
    const uint32_t idle_quarters = random_below(4);
    for (uint32_t lane = 0; lane < t.width; lane++)
        t.active |= (lane_mask)(random_below(4) >= idle_quarters) << lane;
    return t;
}

static float random_lod(double low, double high)
{
    const double step = random_below(2) ? 0.5 : 1.0 / 256;
    return step * round(g_random_double_range(low, high) / step);
}

static void enrich_sampler(sampler_state *s)
{
    s->wrap_u = random_below(5);
    s->wrap_v = random_below(5);
    s->wrap_w = random_below(5);
    s->lod_bias = random_below(2) ? random_lod(-2, 2) : 0;
    s->clamps_lod = random_below(2);
    s->min_lod = random_lod(-2, 3);
    s->max_lod = s->min_lod + random_lod(0, 3);
    s->compares = random_below(4);
    s->compare = random_below(8);
    for (int c = 0; c < 4; c++)
        s->border[c] = g_random_double_range(-0.2, 1.2);
}

trial rich_trial(lod_mode mode)
{
    static const texture_target flat[] = {TARGET_2D,       TARGET_1D,       TARGET_RECT,
                                          TARGET_SHADOW1D, TARGET_SHADOW2D, TARGET_SHADOWRECT};
    trial t = random_trial(mode);
    t.target = image.shape == IMAGE_3D ? TARGET_3D : TARGET_CUBE;
    if (image.shape == IMAGE_2D)
        t.target = flat[random_below(G_N_ELEMENTS(flat))];
    texture_binding *b = &t.binding;
    b->first_level = random_below(2) ? random_below(image.level_count) : 0;
    b->level_count = random_below(image.level_count - b->first_level + 1);
    b->encoding = random_below(3);
    for (int c = random_below(2) * 4; c < 4; c++)
        b->swizzle[c] = random_below(7);
    enrich_sampler(&b->sampler);
    return t;
}

void run(trial *t)
{
    sample_request request = {t->width, t->active, t->lod_mode, t->target,  t->u,         t->v,
                              t->w,     t->lod,    {0},         t->in_rows, t->line_shift};
    for (int channel = 0; channel < 4; channel++) {
        request.results[channel] = t->results[channel];
        for (int lane = 0; lane < MAX_WARP_LANES; lane++)
            t->results[channel][lane] = UNTOUCHED;
    }
    texture_view view;
    texture_view_prepare(&view, &t->binding, &image);
    sampler_sample(&view, &request, &t->footprint);
}

void lay_out_tile(trial *t, const double x_step[3], const double y_step[3])
{
    const image_level *base = &image.levels[t->binding.first_level];
    const uint32_t sizes[] = {base->width, base->height, base->layers};
    float *const rows[] = {t->u, t->v, t->w};
    for (uint32_t axis = 0; axis < target_dimensions(t->target); axis++) {
        const double start =
            random_below(2) ? random_below(4096) / 1024.0 - 2 : random_below(1024) / 1024.0;
        for (uint32_t lane = 0; lane < t->width; lane++) {
            const double x = QUAD_X(lane / 4) + lane % 2, y = QUAD_Y(lane / 4) + (lane >> 1 & 1);
            const double texels = start * sizes[axis] + x * x_step[axis] + y * y_step[axis];
            rows[axis][lane] = target_counts_texels(t->target) ? texels : texels / sizes[axis];
        }
    }
    for (uint32_t lane = 0; lane < t->width && target_is_shadow(t->target); lane++)
        t->w[lane] = g_random_double_range(-0.1, 1.1);
}

double lay_out_random_tile(trial *t, double scale)
{
    double steps[2][3];
    for (int i = 0; i < 6; i++)
        steps[i / 3][i % 3] = g_random_double_range(-scale, scale);
    lay_out_tile(t, steps[0], steps[1]);
    return fmax(hypot(steps[0][0], steps[0][1]), hypot(steps[1][0], steps[1][1]));
}

void choose_lod_operands(trial *t)
{
    const uint32_t run_length = 1 << 2 * random_below(4);
    for (uint32_t lane = 0; lane < t->width; lane++)
        t->lod[lane] = lane % run_length ? t->lod[lane - 1] : random_lod(-3, 8);
}

static void check_footprint(const trial *t, const reference_sample *expected)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    uint32_t passes = 0;
    for (uint32_t quad = 0; quad < t->width / 4; quad++) {
        uint32_t most = 0;
        for (uint32_t lane = quad * 4; lane < quad * 4 + 4; lane++) {
            if (!(t->active >> lane & 1))
                continue;
            most = MAX(most, expected[lane].passes);
            for (uint32_t tap = 0; tap < expected[lane].tap_count; tap++)
                g_hash_table_add(
                    lines, GUINT_TO_POINTER(expected[lane].lines[tap] & -(1U << t->line_shift)));
        }
        passes += most;
    }
    cr_assert_eq(t->footprint.filter_passes, passes);
    cr_assert_eq(t->footprint.line_count, g_hash_table_size(lines));
    for (uint32_t i = 0; i < t->footprint.line_count; i++)
        g_hash_table_remove(lines, GUINT_TO_POINTER(t->footprint.lines[i]));
    cr_assert_eq(g_hash_table_size(lines), 0);
}

void check_against_reference(trial *t, double quad_lod)
{
    /* A weight for each axis, up to 1/512 off, and a little for the arithmetic. */
    const double tolerance = (t->target == TARGET_3D ? 1.55 : 1.05) / 255;
    t->in_rows = random_below(3) == 0;
    t->line_shift = random_below(3);
    const reference_texture texture = {&image, t->binding, t->target, t->in_rows};
    reference_sample expected[MAX_WARP_LANES] = {0};
    for (uint32_t lane = 0; lane < t->width; lane++) {
        const double lod = quad_lod + (t->lod_mode == LOD_IMPLICIT ? 0 : t->lod[lane]);
        expected[lane] =
            sample_reference(&texture, (double[]){t->u[lane], t->v[lane], t->w[lane]}, lod);
        t->active &= ~((lane_mask)expected[lane].borderline << lane);
    }
    run(t);
    for (int i = 0; i < MAX_WARP_LANES * 4; i++) {
        const int lane = i / 4, channel = i % 4;
        const double color = t->active >> lane & 1 ? expected[lane].color[channel] : UNTOUCHED;
        if (!(fabs(t->results[channel][lane] - color) <= tolerance))
            cr_assert_fail("lane %d: %g, not %g", lane, t->results[channel][lane], color);
    }
    check_footprint(t, expected);
}
