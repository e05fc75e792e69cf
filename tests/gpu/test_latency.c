/* One triangle's way through an empty pipeline, watched by a probe. */
#include "pipeline/kernel/clock.h"
#include "tests/gpu/rig.h"

/* For each link, the first cycle in which its consumer took a live data token. */
typedef struct {
    probe probe;
    cycle taken_at[MAX_LINKS];
} stopwatch;

/* Decodes by name, as a waveform writer would. Returns NULL for a token without the field. */
static const char *find_field(const token_format *format, const char *token, const char *name)
{
    for (uint32_t i = 0; format->kind == FORMAT_STRUCT && i < format->count; i++) {
        const token_field *field = &format->fields[i];
        const char *at = token + field->offset;
        const char *found =
            g_str_equal(field->name, name) ? at : find_field(field->format(), at, name);
        if (found)
            return found;
    }
    return NULL;
}

static void watch(void *context, gpu_clock *clock, cycle now)
{
    stopwatch *s = context;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        const char *token = fifo_popped(link, now);
        if (!token || s->taken_at[i])
            continue;
        const char *kind = find_field(link->format, token, "kind");
        if (kind && *kind == 0)
            s->taken_at[i] = now;
    }
}

static cycle reached(const stopwatch *s, const gpu_clock *clock, const char *unit)
{
    cycle first = NEVER;
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (s->taken_at[i] &&
            g_str_equal(clock->units[clock->links[i]->consumer->unit_index].name, unit))
            first = MIN(first, s->taken_at[i]);
    return first;
}

static void draw_one_triangle(rig *r)
{
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_ALWAYS};
    rig_draw(r, TOPOLOGY_TRIANGLES,
             (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 2, 0), rig_at(r, 0, 2)}, 3);
    rig_end_frame(r);
}

static const char *const LATENCIES[] = {
    "primitive_assembly.latency", "clipper.latency",      "divider.latency", "culler.latency",
    "viewport.latency",           "setup.facing_latency", "setup.latency",   "tile_walker.latency",
    "scan_converter.latency",     "interpolator.latency", "early_z.latency", "hiz.latency"};

Test(latency, from_assembly_to_the_packer_it_is_the_sum_of_the_stages)
{
    const uint32_t iterators = 1 + 2 + 1 + 1; /* cut, expand and two that emit */
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 20; round++) {
        gpu_config config = rig_config("memory.ideal=1");
        uint32_t sum = iterators;
        for (size_t i = 0; i < G_N_ELEMENTS(LATENCIES); i++) {
            const param_info *info;
            uint32_t *latency = config_find(&config, LATENCIES[i], &info);
            sum += *latency = g_rand_int_range(random, (int)info->min, 200);
        }
        g_autoptr(rig) r = rig_from_config(&config, 16, 16);
        gpu_clock *clock = gpu_get_clock(r->gpu);
        stopwatch s = {.probe = {.observe = watch, .context = &s}};
        clock_add_probe(clock, &s.probe);
        draw_one_triangle(r);
        cr_assert_eq(reached(&s, clock, "packer") - reached(&s, clock, "primitive_assembly"), sum);
    }
}

static uint64_t frame_cycles(const gpu_config *config)
{
    g_autoptr(rig) r = rig_from_config(config, 16, 16);
    draw_one_triangle(r);
    return r->frame.cycles;
}

static void expect_growth(const char *settings, const char *key, uint64_t times)
{
    gpu_config config = rig_config(settings);
    const uint64_t before = frame_cycles(&config);
    *config_find(&config, key, NULL) += 100;
    cr_expect_eq(frame_cycles(&config) - before, 100 * times, "%s", key);
}

Test(latency, a_frame_of_one_triangle_grows_by_each_latency_on_its_way)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LATENCIES); i++)
        expect_growth("memory.ideal=1", LATENCIES[i], 1);
    expect_growth("memory.ideal=1", "vertex_fetch.latency", 1);
    expect_growth("memory.ideal=1", "shader.latency", 1);
    expect_growth("memory.ideal=1", "rop.latency", 1);
    /* The attributes, the depth tile, the last write, and the cleaning of the L2. */
    expect_growth("memory.ideal=0", "l2.latency", 4);
}
