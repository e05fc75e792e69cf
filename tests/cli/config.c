/* `rastrum config`, -c and --set. */
#include "pipeline/config.h"
#include "tests/cli/harness.h"

CLI_SUITE(config);

#define SETTINGS "--set shader.cores=3 --set vertex_fetch.reuse=lru --set early_z.enabled=false"

static void expect_settings_from(const char *file_text)
{
    scratch_write_text("gpu.yaml", file_text);
    cr_expect_str_eq(succeed("rastrum config -c gpu.yaml"), succeed("rastrum config " SETTINGS),
                     "%s", file_text);
}

static void expect_refusal(const char *file_text, const char *place, const char *cause)
{
    scratch_write_text("gpu.yaml", file_text);
    expect_failure(2, "rastrum run small.yaml -c gpu.yaml", place, cause);
}

Test(config, prints_meaning_range_and_default)
{
    const char *text = succeed("rastrum config " SETTINGS);
    expect_text(text, "(1 to 64; default 4)\n  cores: 3\n");
    expect_text(text, "(fifo, lru or batch; default fifo)\n  reuse: lru\n");
    expect_text(text, "(true or false; default true)\n  enabled: false\n");
}

/* A tiled mode cannot have the most slots of both kinds, so the upper ends take two rounds. */
static bool is_held_back(int round, const unit_type *group, const param_info *param)
{
    if (round == 1)
        return g_str_equal(group->name, "render") && g_str_equal(param->name, "mode");
    return round == 0 || g_str_equal(param->name, "draws_in_flight");
}

Test(config, every_parameter_survives_the_round_trip_at_both_ends_of_its_range)
{
    for (int round = 0; round < 3; round++) {
        g_autoptr(GString) command = g_string_new("rastrum config >gpu.yaml");
        g_autoptr(GString) lines = g_string_new(NULL);
        for (size_t g = 0; g < config_group_count(); g++)
            for (size_t p = 0; p < config_group(g)->param_count; p++) {
                const param_info *param = &config_group(g)->params[p];
                const uint32_t end =
                    is_held_back(round, config_group(g), param) ? param->min : param->max;
                g_autofree char *digits = g_strdup_printf("%u", end);
                const char *word = end ? "true" : "false";
                const char *value = param->kind == PARAM_CHOICE    ? param->choices[end]
                                    : param->kind == PARAM_BOOLEAN ? word
                                                                   : digits;
                g_string_append_printf(command, " --set %s.%s=%s", config_group(g)->name,
                                       param->name, value);
                g_string_append_printf(lines, "  %s: %s\n", param->name, value);
            }
        succeed(command->str);
        cr_expect_str_eq(succeed("rastrum config -c gpu.yaml | grep '^  [a-z]'"), lines->str);
    }
}

Test(config, files_as_people_write_them)
{
    expect_settings_from("shader:\n  cores: 3\nvertex_fetch: {reuse: lru}\n"
                         "early_z:\n    enabled: no # for now\nrop:\n  # count: 4\n");
    expect_settings_from("\xEF\xBB\xBF"
                         "shader.cores: 3\r\nvertex_fetch.reuse: 'lru'\r\nearly_z.enabled: False");
    scratch_write_text("empty.yaml", "# nothing yet\n");
    cr_expect_str_eq(succeed("rastrum config -c empty.yaml"), succeed("rastrum config"));
}

Test(config, later_files_win_and_set_wins_over_all)
{
    scratch_write_text("a.yaml", "shader.cores: 5\nrop.count: 4\ngpu.clock_mhz: 123\n");
    scratch_write_text("b.yaml", "shader.cores: 6\nrop.count: 8\n");
    cr_expect_str_eq(
        succeed("rastrum config --set shader.cores=7 -c a.yaml -c b.yaml"),
        succeed("rastrum config --set shader.cores=7 --set rop.count=8 --set gpu.clock_mhz=123"));
}

Test(config, the_config_in_the_statistics_repeats_the_run)
{
    succeed("rastrum run small.yaml -o first " SETTINGS);
    const json_t *config = member(read_json("first/stats.json"), "config");
    cr_expect_eq(number(config, "shader.cores"), 3);
    cr_expect_str_eq(json_string_value(member(config, "vertex_fetch.reuse")), "lru");
    cr_expect(json_is_false(member(config, "early_z.enabled")));
    cr_assert_eq(json_dump_file(config, "gpu.json", 0), 0);
    succeed("rastrum run small.yaml -o second -c gpu.json && diff -r first second");
    succeed("rastrum run small.yaml -o third -c first/stats.json && diff -r first third");
}

Test(config, bad_files_give_file_line_and_cause)
{
    expect_refusal("shader:\n\n  coers: 2\n", "gpu.yaml:3:", "did you mean 'shader.cores'");
    expect_refusal("shadr:\n  cores: 2\n", "gpu.yaml:2:", "did you mean 'shader.cores'");
    expect_refusal("shader:\ncores: 2\n", "gpu.yaml:2:", "did you mean 'shader.cores'");
    expect_refusal("shader:\n  cores: 65\n", "gpu.yaml:2: shader.cores", "1 to 64");
    expect_refusal("shader:\n  cores:\n", "gpu.yaml:2: shader.cores", "found nothing");
    expect_refusal("texture.cache_kb: 16KB\n", "gpu.yaml:1:", "'16KB'");
    expect_refusal("early_z.enabled: flase\n", "gpu.yaml:1:", "true or false");
    expect_refusal("shader.cores: 2\nshader: {cores: 3}\n", "gpu.yaml:2:", "twice");
    expect_refusal("shader: 4\n", "gpu.yaml:1: shader", "name: value");
    expect_refusal("shader.cores=4\n", "gpu.yaml:1:", "name: value");
    expect_refusal("shader: {cores: 2,\n", "gpu.yaml:2:", "invalid YAML");
    expect_failure(2, "rastrum config -c absent.yaml", "absent.yaml", "No such file");
}

Test(config, bad_settings_give_the_cause)
{
    expect_failure(2, "rastrum run --set divider.latncy=9", "did you mean 'divider.latency'");
    expect_failure(2, "rastrum run --set vertex_fetch.reuse=lur", "did you mean 'lru'");
    expect_failure(2, "rastrum run --set rop.count=3", "rop.count", "power of two from 1 to 16");
    expect_failure(2, "rastrum run --set shader.cores=0", "shader.cores", "1 to 64");
    expect_failure(2, "rastrum run --set shader.cores=4294967300", "1 to 64");
    expect_failure(2, "rastrum run --set shader.cores=1.5", "'1.5'");
    expect_failure(2, "rastrum run --set shader.cores", "KEY=VALUE");
}

Test(config, the_reference_page_is_up_to_date)
{
    const outcome result =
        shell("rastrum config --markdown | diff \"$SOURCE_DIR/docs/parameters.md\" -");
    cr_expect_eq(result.status, 0, "%s%sRun: build/rastrum config --markdown > docs/parameters.md",
                 result.out, result.err);
}

Test(config, presets_draw_one_picture_from_the_slowest_class_to_the_fastest)
{
    static const char *const presets[] = {"fpga", "mobile-tiler", "desktop"};
    double slower_seconds = G_MAXDOUBLE, smaller_area = 0;
    succeed("rastrum run --size 160x120 -o default");
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++) {
        /* The second time, a folder has the preset's name. */
        succeed(
            scratch_format("p=%s; for i in 1 2; do rastrum run --size 160x120 -c $p -o $p || exit; "
                           "done; cmp default/frame_0000.png $p/frame_0000.png",
                           presets[i]));
        const json_t *stats = read_json(scratch_format("%s/stats.json", presets[i]));
        const double seconds = (double)number(stats, "cycles") /
                               (double)number(member(member(stats, "config"), "gpu"), "clock_mhz");
        const double area = json_number_value(member(member(stats, "estimates"), "area_mm2"));
        cr_expect(seconds < slower_seconds && area > smaller_area, "%s", presets[i]);
        slower_seconds = seconds;
        smaller_area = area;
    }
    expect_text(shell("rastrum run -c desktp").err, "did you mean 'desktop'?");
}

#define FIRST_RELEASE "\"$SOURCE_DIR/tests/cli/first_release_config.yaml\""

/* The file is all that `rastrum config` printed in commit 843b999. */
Test(config, a_whole_config_of_the_first_release_opens_as_todays_default)
{
    const outcome result = shell("rastrum config -c " FIRST_RELEASE);
    cr_expect_eq(result.status, 0, "%s", result.err);
    cr_expect_str_eq(result.out, succeed("rastrum config"));
    expect_text(result.err, "memory.latency=100 is taken as l2.latency=60");
    expect_text(result.err, "memory.bytes_per_cycle=64 is taken as crossbar.bytes_per_cycle=64");
    expect_text(result.err, "memory.queue_depth=8 is taken as crossbar.queue_depth=8");
}

Test(config, parameters_that_were_replaced_set_their_successors)
{
    static const char *const pairs[][2] = {
        {"memory.latency=1", "l2.latency=1"},
        {"memory.latency=42", "l2.latency=2"},
        {"memory.latency=2000", "l2.latency=1960"},
        {"memory.bytes_per_cycle=1", "crossbar.bytes_per_cycle=1"},
        {"memory.bytes_per_cycle=48", "crossbar.bytes_per_cycle=32"},
        {"memory.bytes_per_cycle=1024", "crossbar.bytes_per_cycle=256"},
        {"memory.queue_depth=4096", "crossbar.queue_depth=4096"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        const outcome result = shell("rastrum config --set %s", pairs[i][0]);
        cr_expect_str_eq(result.out,
                         succeed(scratch_format("rastrum config --set %s", pairs[i][1])));
        expect_text(result.err, pairs[i][1]);
    }
    expect_refusal("memory: {latency: 0}\n", "gpu.yaml:1: memory.latency", "1 to 2000");
    expect_refusal("memory.latency: 90\nl2.latency: 9\n", "gpu.yaml:2:", "twice");
}

Test(config, every_preset_runs_in_every_mode)
{
    succeed("rastrum run small.yaml -o default && for p in fpga mobile-tiler desktop; do "
            "for m in immediate tiled tiled_deferred; do "
            "rastrum run small.yaml -c $p --set render.mode=$m && "
            "cmp default/frame_0000.png out/frame_0000.png || exit; done; done");
}
