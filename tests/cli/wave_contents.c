/* What a waveform says, read back and held against the statistics and against formulas. */
#include <math.h>

#include "tests/cli/busy_scene.h"
#include "tests/cli/dump.h"

CLI_SUITE(wave_contents);

typedef struct {
    const dump_signal *valid, *ready, *fill;
    GPtrArray *data;
    GString *held; /* the data that waited in the last cycle, if any */
    json_int_t handshakes, expected;
    uint64_t waits, left_waiting;
} link_tally;

static link_tally find_link(const dump *d, const char *unit, const char *port, const json_t *count)
{
    const bool inner = dump_find(d, "gpu.%s.%s_valid", unit, port);
    link_tally link = {
        .valid = dump_get(d, "gpu.%s.%s_valid%s", unit, port, inner ? "" : "_o"),
        .ready = dump_get(d, "gpu.%s.%s_ready%s", unit, port, inner ? "" : "_i"),
        .fill = dump_get(d, "gpu.%s.%s_fill", unit, port),
        .data = scratch_keep(g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref),
        .expected = json_integer_value(count),
    };
    const char *scope = scratch_format("gpu.%s.%s_data%s.", unit, port, inner ? "" : "_o");
    for (guint i = 0; i < d->signals->len; i++)
        if (g_str_has_prefix(((dump_signal *)d->signals->pdata[i])->path, scope))
            g_ptr_array_add(link.data, d->signals->pdata[i]);
    return link;
}

static GString *data_of(const link_tally *link)
{
    GString *data = g_string_new(NULL);
    for (guint i = 0; i < link->data->len; i++)
        g_string_append_c(g_string_append(data, ((dump_signal *)link->data->pdata[i])->value->str),
                          ' ');
    return data;
}

static void tally(link_tally *link, uint64_t now)
{
    const bool valid = as_number(link->valid);
    const bool moves = valid && as_number(link->ready);
    const uint64_t fill = as_number(link->fill);
    g_autoptr(GString) held = g_steal_pointer(&link->held);
    g_autoptr(GString) data = valid ? data_of(link) : NULL;
    if (held && !(valid && g_string_equal(data, held)))
        cr_assert_fail("%s did not hold still in cycle %lu", link->valid->path, now);
    if (valid != (fill > 0) || fill - link->left_waiting > 1)
        cr_assert_fail("%s is %lu in cycle %lu", link->fill->path, fill, now);
    link->handshakes += moves;
    link->waits += valid && !moves;
    link->left_waiting = fill - moves;
    link->held = valid && !moves ? g_steal_pointer(&data) : NULL;
}

static GArray *find_links(const dump *d, const json_t *stats)
{
    GArray *links = g_array_new(false, false, sizeof(link_tally));
    const char *unit, *port;
    json_t *ports, *count;
    json_object_foreach (member(stats, "links"), unit, ports) {
        json_object_foreach (ports, port, count) {
            const link_tally link = find_link(d, unit, port, count);
            g_array_append_val(links, link);
        }
    }
    guint in_waveform = 0;
    for (guint i = 0; i < d->signals->len; i++) {
        const char *path = ((dump_signal *)d->signals->pdata[i])->path;
        in_waveform += g_str_has_suffix(path, "_valid") || g_str_has_suffix(path, "_valid_o");
    }
    cr_assert_eq(in_waveform, links->len);
    return links;
}

static void check_handshakes(const char *path, bool all_links_work)
{
    const json_t *stats = read_json("out/stats.json");
    dump *d = dump_open(path);
    g_autoptr(GArray) links = find_links(d, stats);
    json_int_t cycles = 0;
    for (; dump_step(d); cycles++)
        for (guint i = 0; i < links->len; i++)
            tally(&g_array_index(links, link_tally, i), d->cycle);
    cr_expect_eq(cycles, number(stats, "cycles"));
    guint links_that_waited = 0;
    for (guint i = 0; i < links->len; i++) {
        link_tally *link = &g_array_index(links, link_tally, i);
        cr_expect_eq(link->handshakes, link->expected, "%s", link->valid->path);
        cr_expect(link->handshakes || !all_links_work, "%s", link->valid->path);
        links_that_waited += link->waits > 0;
        if (link->held)
            g_string_free(link->held, true);
    }
    cr_expect_gt(links_that_waited, 20);
}

Test(wave_contents, handshakes_equal_the_statistics_and_data_holds_while_it_waits)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave w.vcd --set primitive_assembly.attribute_kb=16");
    check_handshakes("w.vcd", true);
    succeed("rastrum run busy.yaml --frames 1 --wave w.fst " CRAMPED_GPU);
    check_handshakes("w.fst", true);
}

Test(wave_contents, so_they_do_in_a_run_that_stops_in_mid_frame)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    expect_failure(3, "rastrum run busy.yaml --max-cycles 3000 --wave w.fst " CRAMPED_GPU, "3000");
    check_handshakes("w.fst", false);
}

static bool takes_live_data(const dump *d, const char *unit)
{
    return as_number(dump_get(d, "gpu.%s.in_valid_i", unit)) &&
           as_number(dump_get(d, "gpu.%s.in_ready_o", unit)) &&
           !as_number(dump_get(d, "gpu.%s.in_data_i.tag.kind", unit)) &&
           !as_number(dump_get(d, "gpu.%s.in_data_i.tag.dead", unit));
}

static int covered_pixels(const dump *d)
{
    int pixels = 0;
    for (int i = 0; i < 4; i++)
        pixels += __builtin_popcountll(
            as_number(dump_get(d, "gpu.interpolator.in_data_i.group.masks_%d", i)));
    return pixels;
}

Test(wave_contents, tokens_add_up_to_the_units_own_counters)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave w.vcd --wave-units clipper,tile_walker,interpolator");
    json_int_t primitives = 0, triangles = 0, quads = 0, fragments = 0;
    for (dump *d = dump_open("w.vcd"); dump_step(d);) {
        primitives += takes_live_data(d, "clipper");
        triangles += takes_live_data(d, "tile_walker");
        if (takes_live_data(d, "interpolator")) {
            quads += (json_int_t)as_number(dump_get(d, "gpu.interpolator.in_data_i.group.count"));
            fragments += covered_pixels(d);
        }
    }
    const json_t *stats = read_json("out/stats.json");
    cr_expect_gt(fragments, 1000);
    cr_expect_eq(primitives, number(stats, "pipeline.ia_primitives"));
    cr_expect_eq(triangles, number(stats, "units.setup.triangles"));
    cr_expect_eq(quads, number(stats, "pipeline.quads"));
    cr_expect_eq(fragments, number(stats, "pipeline.fragments"));
}

/* The statistics come from a run without probes, in which units work ahead of the clock. */
Test(wave_contents, states_add_up_to_the_statistics)
{
    static const char *const units[] = {
        "command_processor", "divider",  "interpolator", "packer", "dispatcher", "shader1",
        "exporter",          "crossbar", "l2",           "dram0",  "dram1"};
    static const char *const states[] = {"starved", "stalled", "busy"};
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave w.vcd " CRAMPED_GPU
            "&& rastrum run busy.yaml " CRAMPED_GPU);
    json_int_t cycles[G_N_ELEMENTS(units)][G_N_ELEMENTS(states)] = {0};
    for (dump *d = dump_open("w.vcd"); dump_step(d);)
        for (size_t u = 0; u < G_N_ELEMENTS(units); u++)
            for (size_t s = 0; s < G_N_ELEMENTS(states); s++)
                cycles[u][s] +=
                    g_str_has_prefix(dump_get(d, "gpu.%s.state", units[u])->value->str, states[s]);
    const json_t *stats = read_json("out/stats.json");
    for (size_t u = 0; u < G_N_ELEMENTS(units); u++)
        for (size_t s = 0; s < G_N_ELEMENTS(states); s++)
            cr_expect_eq(cycles[u][s],
                         number(stats, scratch_format("units.%s.%s", units[u], states[s])), "%s %s",
                         units[u], states[s]);
}

/* Returns the cycle in which the unit takes its next primitive. */
static uint64_t step_to_input(dump *d, const char *unit)
{
    do
        cr_assert(dump_step(d), "%s takes no primitive", unit);
    while (!takes_live_data(d, unit));
    return d->cycle;
}

Test(wave_contents, floats_are_numbers_and_integers_keep_their_sign)
{
    static const float clip[3][3] = {{-3, -0.1F, 2}, {0.7F, -1e-20F, 3}, {0, 0.9F, 1}};
    scratch_write_text("one.yaml",
                       "size: [100, 100]\ncamera: none\ndraws:\n  - {shading: unlit, "
                       "positions: [[-3, -0.1, 0, 2], [0.7, -1e-20, 0, 3], [0, 0.9, 0]]}");
    succeed("rastrum run one.yaml --wave w.fst --set divider.latency=17");
    dump *d = dump_open("w.fst");
    const uint64_t entered = step_to_input(d, "divider");
    cr_expect_str_eq(as_text(dump_get(d, "gpu.divider.in_owner")), "0:0");
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++)
            cr_expect_eq((float)as_real(dump_get(d, "gpu.divider.in_data_i.%c_%d", "xyw"[axis], i)),
                         clip[i][axis]);
    cr_expect_eq(step_to_input(d, "culler"), entered + 17);
    cr_expect_eq((float)as_real(dump_get(d, "gpu.divider.out_data_o.inv_w_1")), 1.0F / 3);
    step_to_input(d, "setup");
    const dump_signal *x = dump_get(d, "gpu.viewport.out_data_o.x_0");
    cr_expect_eq((int64_t)as_number(x) - (1LL << x->bits), -25 * 256);
}

Test(wave_contents, frames_draws_and_triangles_go_by_in_order)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave w.vcd --wave-units interpolator");
    const json_t *stats = read_json("out/stats.json");
    const uint64_t first_frame = number(json_array_get(member(stats, "frames"), 0), "cycles");
    g_autoptr(GString) names = g_string_new(NULL);
    const char *last = "";
    for (dump *d = dump_open("w.vcd"); dump_step(d);) {
        const char *name = as_text(dump_get(d, "gpu.draw_name"));
        if (!g_str_equal(name, last))
            g_string_append_printf(names, "%s ", last = name);
        cr_assert_eq(as_number(dump_get(d, "gpu.cycle")), d->cycle);
        cr_assert_eq(as_number(dump_get(d, "gpu.frame")), d->cycle >= first_frame);
        const char *owner = as_text(dump_get(d, "gpu.interpolator.out_owner"));
        if (strchr(owner, ':'))
            cr_assert_str_eq(owner, scratch_format("%lu:%lu", as_number(dump_get(d, "gpu.draw")),
                                                   as_number(dump_get(d, "gpu.triangle"))));
    }
    cr_expect_str_eq(names->str, "- (clear) floor ring cage mist (flush) "
                                 "- (clear) floor ring cage mist (flush) - ");
}

Test(wave_contents, an_owner_tells_what_the_tag_says)
{
    static const char *const kinds[] = {"", " begin", " release", " end"};
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave w.vcd --wave-units culler " CRAMPED_GPU);
    uint32_t seen = 0;
    for (dump *d = dump_open("w.vcd"); dump_step(d);) {
        const char *owner = as_text(dump_get(d, "gpu.culler.out_owner"));
        const uint64_t kind = as_number(dump_get(d, "gpu.culler.out_data_o.tag.kind"));
        const bool dead = as_number(dump_get(d, "gpu.culler.out_data_o.tag.dead"));
        const uint64_t triangle = as_number(dump_get(d, "gpu.culler.out_data_o.tag.primitive_id"));
        if (!g_ascii_isdigit(owner[0]))
            continue;
        cr_assert_str_eq(owner + 1, kind ? kinds[kind]
                                         : scratch_format(":%lu%s", triangle, dead ? " dead" : ""));
        seen |= 1U << (dead ? 4 : kind);
    }
    cr_expect_eq(seen, 31);
}

/* With room after it, the stage that waits for texels can stall on nothing else. */
Test(wave_contents, a_wait_for_memory_is_told_from_other_stalls)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --frames 1 --wave w.vcd --wave-units texture0 --set "
            "texture.fifo_depth=1");
    int waits_with_full_queue = 0;
    for (dump *d = dump_open("w.vcd"); dump_step(d);) {
        const char *state = as_text(dump_get(d, "gpu.texture0.filter_state"));
        cr_assert_str_neq(state, "stalled");
        waits_with_full_queue += g_str_equal(state, "stalled_on_memory") &&
                                 as_number(dump_get(d, "gpu.texture0.look_up_fill")) == 2;
    }
    cr_expect_gt(waits_with_full_queue, 0);
}

Test(wave_contents, draw_names_stay_text)
{
    static const char *const names[][2] = {
        {"'a b  c'", "a b  c"},
        {"'say \"hi\" \\ it''s'", "say \"hi\" \\ it's"},
        {"'$end $var wire 1 ! x $end'", "$end $var wire 1 ! x $end"},
        {"\"two\\n#5\\n1!\"", "two\\x0a#5\\x0a1!"},
        {"'?red?alert'", " ?red?alert"},
        {"주전자", "주전자"},
    };
    g_autoptr(GString) scene = g_string_new("size: [16, 16]\ndraws:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_append_printf(scene, "  - {shape: cube, name: %s}\n", names[i][0]);
    g_string_append_printf(scene, "  - {shape: cube, name: '%09000d'}\n", 0);
    scratch_write_text("names.yaml", scene->str);
    for (const char *const *file = (const char *const[]){"w.vcd", "w.fst", NULL}; *file; file++) {
        succeed(scratch_format("rastrum run names.yaml --wave-units culler --wave %s", *file));
        uint32_t seen = 0;
        for (dump *d = dump_open(*file); dump_step(d);) {
            const uint64_t draw = as_number(dump_get(d, "gpu.draw"));
            if (draw < G_N_ELEMENTS(names))
                cr_assert_str_eq(as_text(dump_get(d, "gpu.draw_name")), names[draw][1]);
            seen |= draw == UNKNOWN ? 0 : 1U << draw;
        }
        cr_expect_eq(seen, (2U << G_N_ELEMENTS(names)) - 1);
    }
    cr_expect_str_eq(succeed("grep -v '^\\$' w.vcd | grep -cF '$end' || true"), "0\n");
}
