/* Area and energy, through the program, against sums worked out here from stats.json. */
#include "pipeline/config.h"
#include "sim/sweep/resources.h"
#include "tests/cli/harness.h"

CLI_SUITE(estimates);

static const json_t *run_with(const char *options)
{
    succeed(scratch_format("rastrum run --size 64x48 --no-images %s", options));
    return read_json("out/stats.json");
}

static double estimated(const json_t *stats, const char *unit, const char *key)
{
    const json_t *all = member(stats, "estimates");
    return json_number_value(member(unit ? member(member(all, "units"), unit) : all, key));
}

static double counted(const json_t *stats, const char *unit, const char *counter)
{
    return (double)number(member(member(stats, "units"), unit), counter);
}

#define EXPECT_NEAR(value, expected) cr_expect_float_eq((value) / (expected), 1, 1e-6)

Test(estimates, follow_the_formulas_for_each_copy_of_a_unit)
{
    scratch_write_text("c.yaml", "name: mine\n"
                                 "coefficients:\n"
                                 "  a: {value: 3}\n"
                                 "  b: {value: [a * 10 / 4, 0.5], source: anywhere}\n"
                                 "every_unit: {energy_pj: area_um2 * seconds * 1e6}\n"
                                 "units:\n"
                                 "  shader:\n"
                                 "    area_um2: [b * lanes, sqrt(texture.cache_kb), 5 / 0]\n"
                                 "    energy_pj: [instructions * a, busy]\n");
    const json_t *stats = run_with("--coefficients c.yaml --set shader.cores=2 "
                                   "--set shader.lanes=8 --set texture.cache_kb=64 "
                                   "--set gpu.clock_mhz=500");
    const double area = 8 * 8 + 8;
    double energy = 0;
    for (int core = 0; core < 2; core++) {
        const char *unit = scratch_format("shader%d", core);
        const double own = 3 * counted(stats, unit, "instructions") + counted(stats, unit, "busy") +
                           area * (double)number(stats, "cycles") / 500;
        EXPECT_NEAR(estimated(stats, unit, "area_mm2"), area / 1e6);
        EXPECT_NEAR(estimated(stats, unit, "energy_mj"), own / 1e9);
        energy += own;
    }
    EXPECT_NEAR(estimated(stats, NULL, "area_mm2"), 2 * area / 1e6);
    EXPECT_NEAR(estimated(stats, NULL, "energy_mj"), energy / 1e9);
    expect_text(succeed("rastrum run --size 8x8 --coefficients c.yaml"),
                "(mine; for comparing designs)");
}

/* The RTL's queue behind the divider is 756 bits wide: docs/synthesis.md counts it too. */
Test(estimates, count_the_bits_of_links)
{
    scratch_write_text("c.yaml",
                       "name: n\nevery_unit: {area_um2: link_bits, energy_pj: moved_bits}");
    const json_t *stats =
        run_with("--coefficients c.yaml --set divider.latency=10 --set divider.fifo_depth=7");
    const json_t *links = member(member(stats, "links"), "divider");
    const double tokens =
        json_number_value(json_object_iter_value(json_object_iter((json_t *)links)));
    EXPECT_NEAR(estimated(stats, "divider", "area_mm2"), 756 * 17 / 1e6);
    EXPECT_NEAR(estimated(stats, "divider", "energy_mj"), 756 * tokens / 1e9);
}

/* The host gives some links more slots than their tokens ever fill, the more the larger the GPU. */
Test(estimates, count_no_queue_where_tokens_never_wait)
{
    scratch_write_text("c.yaml", "name: n\nevery_unit: {area_um2: link_bits}");
    const json_t *few = run_with("--coefficients c.yaml --set shader.warps=2");
    const json_t *many = run_with("--coefficients c.yaml --set shader.warps=64");
    EXPECT_NEAR(estimated(many, "texture0", "area_mm2"), estimated(few, "texture0", "area_mm2"));
    EXPECT_NEAR(estimated(many, "dispatcher", "area_mm2"),
                estimated(few, "dispatcher", "area_mm2"));
}

Test(estimates, see_choices_and_the_counters_of_other_units)
{
    scratch_write_text("c.yaml", "name: n\n"
                                 "units:\n"
                                 "  l2:\n"
                                 "    area_um2: [render.mode=tiled, 2 * replacement=fifo,\n"
                                 "               4 * render.mode=immediate, 8 * replacement=lru]\n"
                                 "    energy_pj: all.rop.quads\n");
    const json_t *stats =
        run_with("--coefficients c.yaml --set render.mode=tiled --set l2.replacement=fifo");
    EXPECT_NEAR(estimated(stats, NULL, "area_mm2"), 3 / 1e6);
    EXPECT_NEAR(estimated(stats, NULL, "energy_mj"),
                (counted(stats, "rop0", "quads") + counted(stats, "rop1", "quads")) / 1e9);
}

Test(estimates, can_count_the_quads_that_are_tested_late)
{
    scratch_write_text("s.yaml", "camera: none\n"
                                 "draws: [{positions: [[-1, -1], [3, -1], [-1, 3]]}]\n");
    for (int early = 0; early < 2; early++) {
        const json_t *stats = run_with(scratch_format(
            "s.yaml --set rop.count=1 --set early_z.enabled=%s", early ? "true" : "false"));
        cr_expect_eq(counted(stats, "rop0", "quads_tested"), early ? 0 : 64 * 48 / 4);
    }
}

static double area_with(const char *mode, const char *options)
{
    scratch_write_text("s.yaml", "draws: [{shape: cube}]\n");
    const json_t *stats = run_with(
        scratch_format("s.yaml --set command_processor.draws_in_flight=1 --set replayer.slots=1 "
                       "--set vertex_fetch.indices_per_cycle=1 --set render.mode=%s %s",
                       mode, options));
    return estimated(stats, NULL, "area_mm2");
}

/* So a timing or a limit that "what would help" took for a resource fails here too. */
Test(estimates, give_every_resource_on_the_chip_a_price)
{
    static const char *const in_dram[] = {"binner.list_kb", "binner.draws", "dram.banks",
                                          "dram.bank_groups", NULL};
    static const char *const tiler[] = {"binner", "list_reader", "tile_buffer", "replayer", NULL};
    gpu_config config = config_default();
    int tried = 0;
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *unit = config_group(g);
        const char *mode = g_strv_contains(tiler, unit->name) ? "tiled" : "immediate";
        const char *present = config_find(&config, scratch_format("%s.enabled", unit->name), NULL)
                                  ? scratch_format("--set %s.enabled=true", unit->name)
                                  : "";
        const double base = area_with(mode, present);
        for (size_t p = 0; p < unit->param_count; p++) {
            const param_info *param = &unit->params[p];
            const char *key = scratch_format("%s.%s", unit->name, param->name);
            if (resource_kind_of(unit, param) != RESOURCE_AMOUNT || g_strv_contains(in_dram, key))
                continue;
            const char *more =
                scratch_format("%s --set %s=%u", present, key, MIN(2 * param->initial, param->max));
            cr_expect_gt(area_with(mode, more), base, "%s adds no area in coefficients.yaml", more);
            tried++;
        }
    }
    cr_expect_gt(tried, 50);
}

Test(estimates, give_switches_and_shapes_a_price)
{
    static const char *const savings[] = {"hiz.enabled=false",         "early_z.enabled=false",
                                          "rop.compression=false",     "rop.fast_clear=false",
                                          "tile_walker.block_size=16", "l2.line_bytes=512"};
    const double base = area_with("immediate", "");
    for (size_t i = 0; i < G_N_ELEMENTS(savings); i++)
        cr_expect_lt(area_with("immediate", scratch_format("--set %s", savings[i])), base, "%s",
                     savings[i]);
}

Test(estimates, charge_a_tiler_for_its_tile_buffer_and_not_for_the_caches_that_it_replaces)
{
    const json_t *base = run_with("--set render.mode=tiled");
    const json_t *large = run_with("--set render.mode=tiled --set early_z.cache_kb=4096 "
                                   "--set rop.color_cache_kb=4096 --set rop.depth_cache_kb=4096");
    EXPECT_NEAR(estimated(large, NULL, "area_mm2"), estimated(base, NULL, "area_mm2"));
    EXPECT_NEAR(estimated(large, NULL, "energy_mj"), estimated(base, NULL, "energy_mj"));
}

Test(estimates, take_the_rasterizers_gates_from_its_synthesis)
{
    static const char *const units[] = {"clipper",        "divider_unit", "culler",
                                        "viewport",       "setup",        "tile_walker",
                                        "scan_converter", "interpolator"};
    const char *table = succeed("tr -d , <" SOURCE_DIR "/docs/synthesis.md");
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const char *gates = succeed(
            scratch_format("sed -n 's/^  %s_gates: {value: \\([0-9]*\\).*/\\1/p' " SOURCE_DIR
                           "/sim/share/coefficients.yaml | tr -d '\\n'",
                           units[i]));
        expect_text(table, scratch_format("| `%s` | %s |", i == 1 ? "divider" : units[i], gates));
    }
}

Test(estimates, refuse_a_bad_file_before_the_run)
{
    static const char *const cases[][2] = {
        {"units: {}", "has no 'name'"},
        {"name: n\nunits: {shadr: {}}", "c.yaml:2: unknown key 'shadr'; did you mean 'shader'?"},
        {"name: n\nunits: {shader: {area_um2: 2 * lanse}}", "did you mean 'lanes'?"},
        {"name: n\nunits: {shader: {area_um2: instructions}}", "unknown name 'instructions'"},
        {"name: n\nunits: {l2: {area_um2: all.rop.quads}}", "unknown name 'all.rop.quads'"},
        {"name: n\nunits: {l2: {area_um2: render.mode=tilled}}", "mean 'render.mode=tiled'?"},
        {"name: n\nunits: {shader: {area_um2: lanes + 1}}", "give terms to be added as a list"},
        {"name: n\nunits: {shader: {area_um2: 2 *}}", "'' is no name"},
        {"name: n\nevery_unit: {energy_pj: -1}", "'-1' is no name"},
        {"name: n\ncoefficients:\n  a: {value: b}\n  b: {value: 1}", "c.yaml:3: unknown name 'b'"},
        {"name: n\ncoefficients: {a: {source: s}}", "a: has no value"},
        {"name: n\nunits: {gpu: {area_um2: 1000}}", "c.yaml:2: unknown key 'gpu'"},
        {"name: n\nunits: {rop: {area_um2: 1e308 * 10}}",
         "c.yaml:2: the formulas for rop give too"},
        {"name: n\nunits: {rop: {energy_pj: quads * 1e308}}", "too large a number"},
        {"name: n\nevery_unit: {energy_pj: busy * 1e308 * 10 * 0}", "too large a number"},
        {"name: n\nunits: {rop: {area_um2: sqrt(sqrt(4))}}", "'sqrt(4)' is no name"},
        {"name: n\ncoefficients: {latency: {value: 9}}\nunits: {rop: {area_um2: latency}}",
         "c.yaml:3: area_um2: 'latency' is both a coefficient"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        scratch_write_text("c.yaml", cases[i][0]);
        const outcome result = shell("rastrum run --coefficients c.yaml; s=$?; ls out; exit $s");
        cr_expect_eq(result.status, 2, "%s", cases[i][0]);
        expect_text(result.err, cases[i][1]);
        cr_expect(!*result.out && strstr(result.err, "ls: "));
    }
}
