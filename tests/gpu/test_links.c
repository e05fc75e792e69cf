/* What probes rely on: every link has its own name, and its tokens fit their description. */
#include <math.h>

#include "pipeline/kernel/clock.h"
#include "pipeline/raster/tokens.h"
#include "tests/gpu/medley.h"

/* Also with the units that are off by default. */
static rig *rig_with_every_unit(const char *settings, uint32_t width, uint32_t height)
{
    g_autoptr(GString) all = g_string_new(settings);
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            if (g_str_equal(config_group(g)->params[p].name, "enabled"))
                g_string_append_printf(all, " %s.enabled=1", config_group(g)->name);
    return rig_create(g_strchug(all->str), width, height);
}

static void check_names(const char *settings)
{
    g_autoptr(rig) r = rig_with_every_unit(settings, 8, 8);
    const gpu_clock *clock = gpu_get_clock(r->gpu);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        char *name = g_strjoin(" ", clock->units[link->producer->unit_index].name, link->name,
                               clock->units[link->consumer->unit_index].name, NULL);
        cr_expect(g_hash_table_add(names, name), "%s", name);
    }
}

Test(links, no_two_between_the_same_units_share_a_name)
{
    check_names("");
    check_names("render.mode=1");
}

static bool number_fits(const token_format *format, uint32_t bits, const char *at)
{
    uint64_t value = 0;
    memcpy(&value, at, format->lane_size);
    if (format->kind == FORMAT_FLOAT)
        return !isnan(*(const float *)at) || value == CANONICAL_NAN;
    if (format->kind == FORMAT_SIGNED)
        value = (value + (1ULL << (bits - 1))) & UINT64_MAX >> (64 - 8 * format->lane_size);
    return bits == 64 || !(value >> bits);
}

/* The name of a field that needs more than its bits, or holds a NaN of another kind; or NULL. */
static const char *misfit(const token_format *format, const char *token)
{
    for (uint32_t i = 0; format->kind == FORMAT_STRUCT && i < format->count; i++) {
        const token_field *field = &format->fields[i];
        const token_format *type = field->format();
        for (size_t element = 0; element < field->elements; element++) {
            const char *at = token + field->offset + element * type->size;
            const char *inner = misfit(type, at);
            if (inner)
                return inner;
            for (size_t lane = 0; type->kind != FORMAT_STRUCT && lane < type->count; lane++)
                if (!number_fits(type, field->bits, at + lane * type->lane_size))
                    return field->name;
        }
    }
    return NULL;
}

static void check_tokens(void *checked, gpu_clock *clock, cycle now)
{
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        const char *token = fifo_popped(link, now);
        const char *field = token ? misfit(link->format, token) : NULL;
        if (field)
            cr_assert_fail("%s on the link %s", field, link->name);
        *(uint64_t *)checked += token != NULL;
    }
}

/* Any positions, with lines and points as large as they come. */
static void draw_extremes(rig *r)
{
    rig_vertex vertices[3000] = {0};
    rig_wild_positions(vertices, G_N_ELEMENTS(vertices));
    r->state.rasterizer.line_width = r->state.rasterizer.point_size = MAX_POINT_SIZE;
    r->state.rasterizer.offset_scale = 3e38F;
    for (topology shape = TOPOLOGY_POINTS; shape <= TOPOLOGY_TRIANGLE_FAN; shape++) {
        r->state.rasterizer.fill_back = shape % 3;
        rig_draw(r, shape, vertices, G_N_ELEMENTS(vertices));
    }
    rig_end_frame(r);
}

Test(links, every_field_fits_its_bits_and_every_nan_is_the_same)
{
    uint64_t checked = 0;
    probe checker = {.observe = check_tokens, .context = &checked};
    g_autoptr(rig) mixed = rig_with_every_unit(
        "scan_converter.quads_per_cycle=4 shader.warp_size=64", MEDLEY_WIDTH, MEDLEY_HEIGHT);
    clock_add_probe(gpu_get_clock(mixed->gpu), &checker);
    medley_play(mixed, 0);

    g_autoptr(rig) deferred = rig_with_every_unit("render.mode=2", MEDLEY_WIDTH, MEDLEY_HEIGHT);
    clock_add_probe(gpu_get_clock(deferred->gpu), &checker);
    medley_play(deferred, 1);

    g_autoptr(rig) wide = rig_create("", MAX_IMAGE_SIZE, 2);
    clock_add_probe(gpu_get_clock(wide->gpu), &checker);
    rig_viewport(wide, MAX_IMAGE_SIZE - 16, -MAX_VIEWPORT_EXTENT, 16, 2 * MAX_VIEWPORT_EXTENT);
    draw_extremes(wide);
    cr_assert_gt(checked, 100000);
}
