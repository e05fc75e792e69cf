/* Choosing what to record: windows, draws, triggers and units. */
#include "tests/cli/busy_scene.h"
#include "tests/cli/dump.h"

CLI_SUITE(wave_windows);

typedef struct {
    uint64_t first, last;
} span;

/* Each signal of the part must equal its namesake in the whole, in each of its cycles. */
static span compare(dump *part, dump *whole)
{
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    for (guint i = 0; i < part->signals->len; i++)
        g_ptr_array_add(
            twins, (void *)dump_get(whole, "%s", ((dump_signal *)part->signals->pdata[i])->path));
    span cycles = {UNKNOWN, 0};
    while (dump_step(part)) {
        do
            if (!dump_step(whole))
                cr_assert_fail("the whole trace has no cycle %lu", part->cycle);
        while (whole->cycle < part->cycle);
        for (guint i = 0; i < twins->len; i++)
            if (!same_value(part->signals->pdata[i], twins->pdata[i]))
                cr_assert_fail("%s differs in cycle %lu", ((dump_signal *)twins->pdata[i])->path,
                               part->cycle);
        cycles = (span){MIN(cycles.first, part->cycle), part->cycle};
    }
    return cycles;
}

static void check_windows(const char *gpu, uint32_t seed)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed(scratch_format("rastrum run busy.yaml %s -o plain &&"
                           "rastrum run busy.yaml %s --wave whole.vcd && diff -r plain out",
                           gpu, gpu));
    const int32_t cycles = (int32_t)number(read_json("plain/stats.json"), "cycles");
    dump *whole = dump_open("whole.vcd");
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int32_t first = 0, count = 0; first + 200 < cycles; count++) {
        const int32_t last = first + g_rand_int_range(random, 0, 200);
        const char *file = scratch_format("w%d.%s", count, count % 3 ? "vcd" : "fst");
        succeed(scratch_format("rastrum run busy.yaml %s --wave %s --wave-cycles %d:%d &&"
                               "diff -r plain out",
                               gpu, file, first, last));
        dump *part = dump_open(file);
        cr_assert_eq(part->signals->len, whole->signals->len);
        const span found = compare(part, whole);
        cr_expect(found.first == (uint64_t)first && found.last == (uint64_t)last);
        first = last + g_rand_int_range(random, 1, cycles / 6);
    }
}

Test(wave_windows, a_window_equals_the_same_cycles_of_a_full_trace_and_changes_no_result)
{
    check_windows("", 1);
}

Test(wave_windows, so_it_does_where_links_fill)
{
    check_windows(CRAMPED_GPU, 2);
}

Test(wave_windows, so_it_does_in_a_tiler)
{
    check_windows("--set render.mode=tiled_deferred --set binner.list_kb=16", 3);
}

Test(wave_windows, either_end_may_be_left_out)
{
    succeed("rastrum run small.yaml --wave a.vcd --wave-cycles :30 &&"
            "rastrum run small.yaml --wave b.vcd --wave-cycles 900: &&"
            "rastrum run small.yaml --wave whole.vcd");
    dump *whole = dump_open("whole.vcd");
    const span start = compare(dump_open("a.vcd"), whole);
    const span end = compare(dump_open("b.vcd"), whole);
    cr_expect(start.first == 0 && start.last == 30 && end.first == 900);
    cr_expect_eq(end.last + 1, number(read_json("out/stats.json"), "cycles"));
}

Test(wave_windows, chosen_units_come_alone_with_both_their_sides)
{
    succeed("rastrum run small.yaml --wave whole.vcd &&"
            "rastrum run small.yaml --wave w.vcd --wave-units 'rop, divider,shader2'");
    cr_expect_str_eq(succeed("echo $(sed -n 's/^$scope module \\(.*\\) $end/\\1/p' w.vcd |"
                             "grep -xE 'c.*er|div.*|rop.|shader.|texture.')"),
                     "divider shader2 rop0 rop1\n");
    dump *part = dump_open("w.vcd");
    cr_expect(dump_find(part, "gpu.divider.in_valid_i") &&
              dump_find(part, "gpu.divider.out_ready_i"));
    compare(part, dump_open("whole.vcd"));
}

static span record(const char *options)
{
    succeed(scratch_format("rastrum run busy.yaml --wave w.vcd --wave-units clipper %s", options));
    return compare(dump_open("w.vcd"), dump_open("whole.vcd"));
}

/* The first cycle of the frame in which the link offers a token of this owner, or hands it over. */
static uint64_t first_cycle_of(uint64_t frame, const char *port, const char *owner, bool taken)
{
    dump *d = dump_open("whole.vcd");
    const dump_signal *frames = dump_get(d, "gpu.frame");
    const dump_signal *owners = dump_get(d, "gpu.%s_owner", port);
    const dump_signal *ready = dump_get(d, "gpu.%s_ready_i", port);
    while (dump_step(d))
        if (as_number(frames) == frame && (!taken || as_number(ready)) &&
            g_str_equal(as_text(owners), owner))
            return d->cycle;
    return UNKNOWN;
}

static void record_whole(void)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave whole.vcd --wave-units command_processor,clipper,"
            "primitive_assembly,scan_converter,rop");
}

Test(wave_windows, a_draw_lasts_from_its_issue_to_its_retirement)
{
    record_whole();
    /* Nothing is ahead of the first draw's token but the clear's, which takes a cycle. */
    const uint64_t issued = first_cycle_of(1, "command_processor.work", "0 begin", false) - 1;
    const uint64_t retired = first_cycle_of(1, "rop0.command_processor", "0 end", true);
    const span draw = record("--wave-draw 1:0");
    cr_expect(draw.first == issued && draw.last == retired);
    const span wider = record("--wave-draw 1:0 --wave-before 3 --wave-after 4");
    cr_expect(wider.first == issued - 3 && wider.last == retired + 4);
    const span around = record("--wave-trigger draw=1:0 --wave-after 10");
    cr_expect(around.first == issued - 2000 && around.last == issued + 10);
}

Test(wave_windows, in_a_tiler_a_draw_lasts_until_its_pass_has_been_stored)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --set render.mode=tiled --wave whole.vcd "
            "--wave-units command_processor,clipper,replayer");
    const uint64_t issued = first_cycle_of(1, "command_processor.out", "1 begin", false) - 1;
    const span draw = record("--set render.mode=tiled --wave-draw 1:1");
    cr_expect_eq(draw.first, issued);
    cr_expect_eq(draw.last + 1, (uint64_t)number(read_json("out/stats.json"), "cycles"));
    const uint64_t replayed = first_cycle_of(1, "replayer.tile_walker", "1 end", true);
    cr_expect(issued < replayed && replayed < draw.last);
}

Test(wave_windows, a_triangle_triggers_as_it_enters_the_clipper)
{
    record_whole();
    const uint64_t first = first_cycle_of(0, "primitive_assembly.clipper", "1:77", true);
    const uint64_t second = first_cycle_of(1, "primitive_assembly.clipper", "1:77", true);
    const span early = record("--wave-trigger triangle=1:77 --wave-before 999999 --wave-after 0");
    cr_expect(early.first == 0 && early.last == first);
    const span late = record("--wave-trigger triangle=1:1:77 --wave-before 5 --wave-after 7");
    cr_expect(late.first == second - 5 && late.last == second + 7);
    expect_text(succeed("grep '^\\*' w.gtkw"), scratch_format(" %lu000\n", second));
}

Test(wave_windows, a_pixel_triggers_as_its_first_fragment_leaves_the_scan_converter)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    succeed("rastrum run busy.yaml --wave w.vcd --wave-trigger pixel=1:35,53 --wave-before 0 "
            "--wave-after 0");
    dump *d = dump_open("w.vcd");
    cr_assert(dump_step(d));
    cr_expect_eq(as_number(dump_get(d, "gpu.frame")), 1);
    cr_expect(as_number(dump_get(d, "gpu.scan_converter.out_ready_i")));
    cr_expect(g_str_has_prefix(as_text(dump_get(d, "gpu.scan_converter.out_owner")), "0:"));
    const char *group = "gpu.scan_converter.out_data_o.group";
    cr_expect_eq(as_number(dump_get(d, "%s.tile_x", group)), 35 / 8);
    cr_expect_eq(as_number(dump_get(d, "%s.tile_y", group)), 53 / 8);
    bool covered = false; /* in Morton order, the quad at (1, 2) is 9; the pixel is its last */
    for (int i = 0; i < 4; i++)
        covered |= as_number(dump_get(d, "%s.quads_%d", group, i)) == 9 &&
                   as_number(dump_get(d, "%s.masks_%d", group, i)) & 8;
    cr_expect(covered);
    cr_expect_not(dump_step(d));
}

Test(wave_windows, a_run_that_cannot_finish_triggers_at_its_end)
{
    expect_failure(3,
                   "rastrum run small.yaml --frames 9 --max-cycles 5000 --wave w.vcd "
                   "--wave-trigger deadlock --wave-before 99",
                   "5000");
    succeed("rastrum run small.yaml --frames 9 --wave whole.vcd");
    const span end = compare(dump_open("w.vcd"), dump_open("whole.vcd"));
    cr_expect(end.first == 4900 && end.last == 4999);
    expect_text(succeed("rastrum run small.yaml --wave none.vcd --wave-trigger deadlock &&"
                        "test ! -e none.vcd"),
                "there was no deadlock");
}

Test(wave_windows, a_timeline_takes_the_same_window)
{
    succeed("rastrum run small.yaml -o plain && rastrum run small.yaml --timeline whole.json &&"
            "rastrum run small.yaml --timeline part.json --wave-cycles 0:20 && diff -r plain out");
    cr_expect_gt(json_array_size(member(read_json("whole.json"), "traceEvents")),
                 json_array_size(member(read_json("part.json"), "traceEvents")));
}
