/* The memory system as a user meets it. */
#include "tests/cli/harness.h"

CLI_SUITE(memory);

#define TEXTURED(filter, size)                                \
    "size: [512, 384]\n"                                      \
    "draws: [{shape: sphere, shading: unlit, filter: " filter \
    ", texture: {pattern: checker, size: " size "}}]\n"

static json_int_t sum_of_units(const json_t *stats, const char *prefix, const char *counter)
{
    json_int_t sum = 0;
    const char *name;
    json_t *unit;
    json_object_foreach (member(stats, "units"), name, unit)
        sum += g_str_has_prefix(name, prefix) ? number(unit, counter) : 0;
    return sum;
}

static json_int_t printed_number(const char *command)
{
    return g_ascii_strtoll(succeed(command), NULL, 10);
}

Test(memory, statistics_channels_and_the_address_trace_agree_in_every_mode)
{
    static const char *const modes[] = {"immediate", "tiled", "tiled_deferred"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        succeed(
            scratch_format("rastrum run small.yaml --size 300x200 --frames 2 --set l2.size_kb=16 "
                           "--set render.mode=%s --dram-trace t",
                           modes[i]));
        const json_t *stats = read_json("out/stats.json");
        const json_int_t read = number(stats, "memory.dram_read_bytes");
        const json_int_t written = number(stats, "memory.dram_write_bytes");
        cr_assert(read && written);
        cr_expect_eq(sum_of_units(stats, "dram", "read_bytes"), read);
        cr_expect_eq(sum_of_units(stats, "dram", "write_bytes"), written);
        cr_expect_eq(printed_number("grep -cE '^0x[0-9A-F]+ READ [0-9]+$' t") * 64, read);
        cr_expect_eq(printed_number("grep -cE '^0x[0-9A-F]+ WRITE [0-9]+$' t") * 64, written);
        succeed("sort -c -s -n -k3 t");
        cr_expect_float_eq(printed_number("tail -1 t | cut -d' ' -f3") * 0.83,
                           number(stats, "cycles"), 1500);
    }
}

Test(memory, a_frame_that_fits_the_l2_still_ends_in_dram)
{
    succeed("rastrum run small.yaml --frames 3 --set l2.size_kb=4096");
    const json_t *frames = member(read_json("out/stats.json"), "frames");
    for (size_t i = 0; i < 3; i++) {
        const json_t *color = member(json_array_get(frames, i), "memory.clients.color");
        cr_expect_gt(number(color, "dram_write_bytes"), 0);
        cr_expect_leq(number(color, "dram_write_bytes"), 64 * 48 * 4);
        cr_expect_eq(number(color, "dram_read_bytes"), 0);
    }
}

/* The share of texels read for which no line had to be fetched. */
static double texel_hit_rate(const char *scene, json_int_t texels_in_lane, int line_bytes)
{
    scratch_write_text("textured.yaml", scene);
    succeed(scratch_format("rastrum run textured.yaml --no-images --set texture.cache_kb=16 "
                           "--set texture.cache_line_bytes=%d",
                           line_bytes));
    const json_t *stats = read_json("out/stats.json");
    const json_int_t hits = sum_of_units(stats, "texture", "cache_hits");
    const json_int_t texels = hits + sum_of_units(stats, "texture", "cache_misses");
    const json_int_t most = texels_in_lane * number(stats, "pipeline.fs_invocations");
    cr_expect(texels <= most && texels > most * 95 / 100, "%lld of %lld", texels, most);
    return (double)hits / (double)texels;
}

/* Without them over a fifth of the texels cost a fetch of 64 bytes, and longer lines save no byte.
 */
Test(memory, mipmaps_make_a_minified_texture_hit)
{
    for (int bytes = 64; bytes <= 256; bytes *= 2) {
        cr_expect_geq(texel_hit_rate(TEXTURED("trilinear", "2048"), 8, bytes), 0.95);
        cr_expect_lt(texel_hit_rate(TEXTURED("bilinear", "2048"), 4, bytes), 1 - 0.2 * 64 / bytes);
    }
}

Test(memory, every_format_of_address_trace_plays_on_the_dram_alone)
{
    succeed("rastrum run small.yaml --dram-trace a && rastrum dram a --json >a.json && "
            "rastrum run small.yaml --dram-trace b --dram-format ramulator && "
            "rastrum run small.yaml --dram-trace c --dram-format ramulator2");
    cr_expect_str_eq(succeed("cat b"), succeed("awk '{print $1, substr($2, 1, 1)}' a"));
    cr_expect_str_eq(succeed("cat c"),
                     succeed("awk '{print ($2 == \"READ\" ? \"LD\" : \"ST\"), $1}' a"));
    cr_expect_str_eq(succeed("rastrum dram b"), succeed("rastrum dram c"));
    cr_expect_eq(number(read_json("a.json"), "write_bytes"),
                 number(read_json("out/stats.json"), "memory.dram_write_bytes"));
    scratch_write_text("d",
                       "\xEF\xBB\xBF# trcd + cl + 4, from clock 100\r\n\r\n  1f40\tread 100\r\n");
    expect_text(succeed("rastrum dram d"), "in 138 clocks");
}

Test(memory, bad_traces_and_options_are_refused)
{
    expect_failure(2, "printf '0x40 R\\n0x80 X\\n' >t; rastrum dram t", "t:2:", "'0x80 X'");
    expect_failure(2, "echo 0x40 READ -1 >t; rastrum dram t", "t:1:", "'-1'");
    expect_failure(2, "echo '# none' >t; rastrum dram t", "no requests");
    expect_failure(2, "rastrum dram", "name an address trace");
    expect_failure(2, "rastrum run --dram-trace small.yaml", "no address trace");
    expect_failure(2, "rastrum run --dram-format ramulator", "needs --dram-trace");
    expect_failure(2, "rastrum run --dram-trace u --dram-format dramsim", "'dramsim3'");
    expect_failure(2, "rastrum run small.yaml --dram-trace /dev/full", "cannot write");
}

Test(memory, combinations_that_cannot_work_are_refused_with_both_names)
{
    static const char *const pairs[][2] = {
        {"texture.cache_line_bytes=2048", "texture.cache_kb=1"},
        {"rop.cache_line_bytes=2048", "early_z.cache_kb=1"},
        {"vertex_fetch.index_cache_ways=32", "vertex_fetch.index_cache_kb=1"},
        {"rop.color_cache_ways=8", "rop.color_cache_kb=1"},
        {"l2.ways=64", "l2.size_kb=8"},
        {"dram.interleave_bytes=4096", "dram.row_bytes=2048"},
        {"dram.trfc=500", "dram.trefi=500"},
    };
    static const char *const commands[] = {
        "run",    "config", "pixel small.yaml 1,1",
        "cosim",  "dram t", "sweep small.yaml --vary shader.cores=1,2",
        "capture"};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        expect_failure(
            2,
            scratch_format("rastrum %s --set %s --set %s", commands[i], pairs[i][0], pairs[i][1]),
            pairs[i][0], pairs[i][1]);
    cr_expect_not(g_file_test("out", G_FILE_TEST_EXISTS));
}
