/* The recorder, beside other probes and on commands that no scene gives. */
#include <criterion/criterion.h>

#include "pipeline/inspect.h"
#include "pipeline/kernel/monitor.h"
#include "pipeline/raster/quad_lanes.h"
#include "pipeline/rop/exporter.h"
#include "sim/history/recorder.h"
#include "sim/input/player.h"
#include "sim/scene/scene.h"
#include "tests/support/scratch.h"

TestSuite(recorder, .init = scratch_enter, .fini = scratch_leave, .timeout = 60);

/* A scene's picture is its first resource. */
static const history_query query = {.has_pixel = true, .pixel = {3, 20}, .picture.source.image = 1};

typedef struct {
    gpu *gpu;
    bool without_color, without_depth; /* in draws */
    void (*change)(draw_state *state); /* or NULL */
} bench;

static bench bench_new(void)
{
    const gpu_config config = config_default();
    return (bench){.gpu = scratch_keep(gpu_create(&config), (GDestroyNotify)gpu_destroy)};
}

static bool submit(void *context, const command *c)
{
    const bench *b = context;
    command changed = *c;
    draw_state state;
    if (c->kind == COMMAND_DRAW) {
        state = *c->draw.state;
        state.framebuffer.color *= !b->without_color;
        state.framebuffer.depth *= !b->without_depth;
        if (b->change)
            b->change(&state);
        changed.draw.state = &state;
    }
    return gpu_submit(b->gpu, &changed) == GPU_OK;
}

/* Three red triangles over the pixel, the second of them hidden. */
static void play(bench *b)
{
    const char *path = scratch_write_text(
        "s.yaml", "size: [32, 32]\ncamera: none\nclear: {color: [0, 0, 1]}\ndraws:\n"
                  "- {shading: unlit, color: [1, 0, 0], indices: [0, 1, 2, 0, 1, 2, 0, 1, 3],\n"
                  "   positions: [[-1, -1], [1, -1], [-1, 1], [-1, 1, -0.5]]}\n");
    g_autoptr(scene) s = scene_load(path, (scene_extent){0}, true, NULL);
    cr_assert(s && scene_play_frame(s, 0, submit, b, &(uint32_t){0}), "%s", gpu_error(b->gpu));
}

static const history *record(bench *b, recorder **r)
{
    *r = recorder_attach(b->gpu, &query);
    play(b);
    const history *h = recorder_conclude(*r);
    cr_assert_eq(h->fragments->len, 3);
    return h;
}

Test(recorder, changes_no_cycle)
{
    bench plain = bench_new(), watched = bench_new();
    g_autoptr(recorder) r = NULL;
    play(&plain);
    record(&watched, &r);
    cr_expect_eq(gpu_totals(watched.gpu).cycles, gpu_totals(plain.gpu).cycles);
}

Test(recorder, a_draw_without_a_colour_target_leaves_the_clear)
{
    bench b = bench_new();
    b.without_color = true;
    g_autoptr(recorder) r = NULL;
    const history *h = record(&b, &r);
    for (guint i = 0; i < 3; i++) {
        const fragment *f = history_fragment(h, i);
        cr_expect_eq(f->outcome, i == 1 ? OUTCOME_HIZ_REJECTED : OUTCOME_MASKED);
        cr_expect(f->color_before == 0xFFFF0000 && f->color_after == 0xFFFF0000 && !f->unconfirmed);
    }
}

Test(recorder, a_draw_without_a_depth_target_is_not_tested)
{
    bench b = bench_new();
    b.without_depth = true;
    g_autoptr(recorder) r = NULL;
    const history *h = record(&b, &r);
    for (guint i = 0; i < 3; i++) {
        const fragment *f = history_fragment(h, i);
        cr_expect(f->outcome == OUTCOME_WRITTEN && !f->tested && f->color_after == 0xFF0000FF);
    }
}

static void fail_alpha(draw_state *state)
{
    state->alpha_test = (alpha_test_state){true, COMPARE_LESS, 1};
}

static void stipple_out(draw_state *state)
{
    state->stipple.polygons = true;
    memset(state->stipple.rows, 0xEF, sizeof state->stipple.rows); /* without column 3 */
}

/* The left edge's band ends where the pixel begins. */
static void pass_beside(draw_state *state)
{
    state->rasterizer.fill_front = FILL_WIREFRAME;
    state->rasterizer.smooth_modes = 1 << FILL_WIREFRAME;
    state->rasterizer.line_width = 6;
}

static void exclusive_or(draw_state *state)
{
    state->depth_stencil.depth_test = false;
    state->blend.logic_enabled = true;
    state->blend.logic_table = 6;
}

Test(recorder, tells_of_the_alpha_test_stipple_smoothing_and_logic_ops)
{
    static const struct {
        void (*change)(draw_state *);
        fragment_outcome outcome;
        uint32_t colors[3];
    } cases[] = {{fail_alpha, OUTCOME_ALPHA_FAILED, {0xFFFF0000, 0xFFFF0000, 0xFFFF0000}},
                 {stipple_out, OUTCOME_STIPPLED, {0xFFFF0000, 0xFFFF0000, 0xFFFF0000}},
                 {pass_beside, OUTCOME_UNTOUCHED, {0xFFFF0000, 0xFFFF0000, 0xFFFF0000}},
                 {exclusive_or, OUTCOME_WRITTEN, {0x00FF00FF, 0xFFFF0000, 0x00FF00FF}}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        bench b = bench_new();
        b.change = cases[c].change;
        g_autoptr(recorder) r = NULL;
        const history *h = record(&b, &r);
        for (guint i = 0; i < 3; i++) {
            const fragment *f = history_fragment(h, i);
            cr_expect(f->outcome == cases[c].outcome && !f->tested && !f->unconfirmed);
            cr_expect_eq(f->color_after, cases[c].colors[i]);
        }
    }
}

static void clip_away(draw_state *state)
{
    state->rasterizer.user_plane_mask = 0x24;
    state->rasterizer.user_planes[5][3] = -1;
}

Test(recorder, names_the_user_plane_that_drops_a_triangle)
{
    bench b = bench_new();
    b.change = clip_away;
    g_autoptr(recorder) r = recorder_attach(b.gpu, &(history_query){.has_primitive = true});
    play(&b);
    const primitive_record *p = &recorder_conclude(r)->primitive;
    cr_expect_eq(p->verdict.fate, FATE_OUTSIDE_PLANE);
    cr_expect_eq(p->planes, 1 << (CLIP_PLANES + 5));
}

typedef struct {
    cycle at;
    const fifo *link;
    const void *token; /* a copy */
    bool ready;
} sighting;

typedef struct {
    monitor monitor;
    GArray *sightings;
} wire_log;

static void log_wires(void *context, gpu_clock *clock, cycle now)
{
    wire_log *log = context;
    monitor_read(&log->monitor, clock, now);
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const link_wires *wires = &log->monitor.links[i];
        if (!wires->token)
            continue;
        void *copy = g_memdup2(wires->token, clock->links[i]->format->size);
        const sighting seen = {now, clock->links[i], scratch_keep(copy, g_free), wires->ready};
        g_array_append_val(log->sightings, seen);
    }
}

/* What a waveform shows in that cycle on the link of this name into the unit. */
static const sighting *find(const wire_log *log, const gpu_clock *clock, cycle at, const char *name,
                            const char *unit)
{
    for (guint i = 0; i < log->sightings->len; i++) {
        const sighting *s = &g_array_index(log->sightings, sighting, i);
        if (s->at == at && g_str_equal(s->link->name, name) &&
            g_str_equal(clock->units[s->link->consumer->unit_index].name, unit))
            return s;
    }
    cr_assert_fail("%s is not valid in cycle %lu", name, at);
    return NULL;
}

Test(recorder, each_cycle_is_on_the_wires_of_the_units_input)
{
    bench b = bench_new();
    gpu_clock *clock = gpu_get_clock(b.gpu);
    wire_log *log = scratch_keep(g_new0(wire_log, 1), g_free);
    log->sightings =
        scratch_keep(g_array_new(false, false, sizeof(sighting)), (GDestroyNotify)g_array_unref);
    probe wires = {.observe = log_wires, .context = log};
    clock_add_probe(clock, &wires);
    g_autoptr(recorder) r = NULL;
    const fragment *f = history_fragment(record(&b, &r), 2);
    const char *core = scratch_format("shader%u", f->core), *rop = scratch_format("rop%u", f->rop);
    const char *const inputs[STEP_COUNT][2] = {
        [STEP_primitive_assembly] = {"match_indices", "primitive_assembly"},
        {"assemble", "clipper"},
        {"cut", "divider"},
        {"divide", "culler"},
        {"cull", "viewport"},
        {"map", "setup"},
        [STEP_tile_walker] = {"solve", "tile_walker"},
        {"emit", "hiz"},
        {"test", "scan_converter"},
        {"emit", "interpolator"},
        {"interpolate", "early_z"},
        [STEP_packer] = {"test", "packer"},
        {"fragment_warps", "dispatcher"},
        {"launches", core},
        {"finished_warps", "dispatcher"},
        {"shaded_fragments", "exporter"},
        {"quad_runs", rop},
        {"operate", rop}};
    for (step s = STEP_primitive_assembly; s < STEP_COUNT; s++) {
        cr_assert_eq(f->trail.at[s] != 0, inputs[s][0] != NULL); /* some are for tiled modes */
        if (!inputs[s][0])
            continue;
        const sighting *seen = find(log, clock, f->trail.at[s], inputs[s][0], inputs[s][1]);
        cr_expect(seen->ready || s == STEP_tile_walker || s == STEP_packer || s == STEP_exporter);
        if (s >= STEP_clipper && s <= STEP_packer)
            cr_expect_eq(((const token_tag *)seen->token)->primitive_id, 2);
        if (s >= STEP_interpolator && s <= STEP_early_z)
            cr_expect_geq(quad_group_lane(&((const quad_bundle *)seen->token)->group, 3, 20), 0);
        if (s >= STEP_dispatcher && s <= STEP_exporter)
            cr_expect_eq(((const warp_token *)seen->token)->job, f->warp);
    }
}

/* As a ROP would that departs from the blender's arithmetic. */
static void spoil_writes(void *context, gpu_clock *clock, cycle now)
{
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        const quad_run *run = g_str_equal(link->name, "quad_runs") ? fifo_popped(link, now) : NULL;
        if (run && run->tag.kind == TOKEN_DATA)
            gpu_work(context, run->tag.slot)
                ->color->pixels[(run->tile_y * 4 + run->tile_x) * TILE_PIXELS]++;
    }
}

Test(recorder, a_result_that_the_arithmetic_does_not_give_is_flagged)
{
    bench b = bench_new();
    g_autoptr(recorder) r = recorder_attach(b.gpu, &query);
    probe spoiler = {.observe = spoil_writes, .context = b.gpu};
    clock_add_probe(gpu_get_clock(b.gpu), &spoiler); /* the newest probe is called first */
    play(&b);
    const history *h = recorder_conclude(r);
    cr_expect(history_fragment(h, 0)->unconfirmed && !history_fragment(h, 1)->unconfirmed);
}
