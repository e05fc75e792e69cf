#include "sim/cosim/dut/throughput.h"

#include "pipeline/raster/scan_converter.h"
#include "sim/cosim/raster_rig.h"
#include "sim/util/text.h"

enum { SAMPLE_TRIANGLES = 1000 };

dut_stimulus dut_throughput_sample(const dut_map *map, const dut_stimulus *s)
{
    const uint64_t every = s->listed ? (s->count - 1) / SAMPLE_TRIANGLES + 1 : 1;
    dut_stimulus sample = dut_stimulus_listed(s);
    dut_cursor cursor = dut_cursor_start(map, s);
    dut_triangle t;
    for (uint64_t i = 0; sample.count < SAMPLE_TRIANGLES && dut_cursor_next(&cursor, &t); i++) {
        t.pause = t.starts_burst = 0;
        t.ready = ALWAYS_READY;
        if (i % every == 0 && dut_is_sent(map, &t))
            dut_stimulus_add(&sample, &t);
    }
    return sample;
}

/* One draw, whose viewport gives back the vertices exactly. */
static stimulus *as_a_draw(const dut_map *map, const dut_stimulus *s)
{
    const dut_conventions *c = &map->conventions;
    const draw_state state = {.viewport.scale = {MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, 1},
                              .rasterizer = {.cull = c->cull, .front_ccw = c->front_cw == c->y_up}};
    stimulus *draw = stimulus_listed();
    stimulus_input input = {
        .token.tag.kind = MARKER_BEGIN,
        .state = raster_state_derive(&state, TOPOLOGY_TRIANGLES, map->size[0], map->size[1])};
    g_array_append_val(draw->inputs, input);
    const float shift = c->corner_sample ? SUBPIXELS / 2.0F : 0;
    const float unit = MAX_IMAGE_SIZE * SUBPIXELS;
    for (uint64_t i = 0; i < s->count; i++) {
        const dut_triangle *t = dut_triangle_at(s, i);
        f32x4 positions[3];
        for (int v = 0; v < 3; v++)
            positions[v] = (f32x4){(t->x[v] + shift) / unit, (t->y[v] + shift) / unit, 0, 1};
        input.token = assemble_primitive((token_tag){.vertices = 3, .edges = ALL_EDGES}, positions,
                                         (float[]){1, 1, 1});
        g_array_append_val(draw->inputs, input);
    }
    stimulus_end_draw(draw, 0);
    return draw;
}

static uint64_t fragments_of(const gpu_clock *clock)
{
    for (const clock_unit *unit = clock->units; unit < clock->units + clock->unit_count; unit++)
        if (g_str_equal(unit->name, "scan_converter"))
            return ((const scan_converter_counters *)unit->counters)->fragments;
    return 0;
}

static void print_speed(FILE *out, const char *name, uint64_t cycles, uint64_t triangles,
                        uint64_t pixels)
{
    fprintf(out, "  %-32s %19.1f %17.2f\n", name, (double)cycles / (double)triangles,
            (double)pixels / (double)cycles);
}

void dut_print_throughput(const dut_play *p, const gpu_config *config, FILE *out)
{
    const uint64_t triangles = p->plan.stimulus->count;
    g_autoptr(stimulus) draw = as_a_draw(p->plan.map, p->plan.stimulus);
    g_autoptr(raster_rig) rig = raster_rig_new(config, draw);
    raster_rig_run(rig, NEVER);
    const gpu_clock *clock = raster_rig_board(rig)->clock;
    g_autofree char *title =
        g_strdup_printf("%s triangle%s, never stalled", grouped(triangles).text, plural(triangles));
    fprintf(out, "\n%-34s %19s %17s\n", title, "cycles per triangle", "pixels per cycle");
    print_speed(out, p->plan.design->top, p->busy_cycles, triangles, p->score.paid);
    print_speed(out, "Rastrum's rasterizer", clock->now, triangles, fragments_of(clock));
}
