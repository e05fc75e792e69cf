/* Waveforms and timelines that cannot be written, or that are asked for wrongly. */
#include "tests/cli/dump.h"

CLI_SUITE(wave_errors);

/* The run must fail with status 2, and leave the folder as it was. */
#define expect_refusal(options, ...) \
    expect_refusal_of("rastrum run small.yaml " options, __VA_ARGS__)
#define expect_refusal_of(command, ...)                                             \
    do {                                                                            \
        const char *list = "find . -type f -exec cksum {} + | sort; find . | sort"; \
        const char *before = succeed(list);                                         \
        expect_failure(2, command, __VA_ARGS__);                                    \
        cr_expect_str_eq(succeed(list), before);                                    \
    } while (0)

static void make_earlier_files(void)
{
    succeed("rastrum run small.yaml --size 8x8 --wave w.vcd --timeline t.json &&"
            "rastrum run small.yaml --size 8x8 --wave w.fst");
}

Test(wave_errors, bad_options_are_named)
{
    expect_refusal("--wave w.txt", "--wave", ".fst or .vcd");
    expect_refusal("--wave w.vcd --wave-cycles 10", "FIRST:LAST");
    expect_refusal("--wave w.vcd --wave-cycles 1e3:2e3", "'1e3:2e3'");
    expect_refusal("--wave w.vcd --wave-cycles 9:5", "ends before it begins");
    expect_refusal("--wave w.vcd --wave-cycles 1:2 --wave-draw 0", "chosen the cycles already");
    expect_refusal("--wave-cycles 1:2", "needs --wave FILE");
    expect_refusal("--timeline t.json --wave-units rop", "needs --wave FILE");
    expect_refusal("--wave w.vcd --wave-after 5", "needs --wave-trigger");
    expect_refusal("--wave w.vcd --wave-units culler,devider", "did you mean 'divider'");
    expect_refusal("--wave w.vcd --wave-trigger pixle=1,2", "did you mean 'pixel'");
    expect_refusal("--wave w.vcd --wave-trigger pixel=1:2", "pixel=[FRAME:]X,Y");
    expect_refusal("--wave w.vcd --wave-trigger triangle=7", "DRAW:TRIANGLE");
    expect_refusal("--wave w.vcd --wave-limit lots", "500M");
    expect_refusal("--timeline --no-images", "expected a file's name");
}

Test(wave_errors, an_event_that_never_comes_is_an_error)
{
    make_earlier_files();
    expect_refusal("--wave w.vcd --wave-cycles 900000:", "900000", "last cycle is");
    expect_refusal("--wave w.fst --wave-draw 2", "no draw 2", "has 2 in view");
    expect_refusal("--wave w.fst --wave-draw 1:0", "no frame 1");
    expect_refusal("--wave w.vcd --wave-trigger triangle=1:1", "no triangle 1", "draw 1 has 1");
    expect_refusal("--wave w.vcd --wave-trigger pixel=64,0", "outside", "64x48");
    expect_refusal("--timeline t.json --wave-trigger pixel=0,0", "no fragment reaches pixel 0,0");
}

Test(wave_errors, unwritable_paths_are_found_before_the_simulation)
{
    succeed("mkdir folder.vcd layout.gtkw");
    expect_refusal("--max-cycles 1 --wave no/w.vcd", "no/w.vcd: cannot write", "No such file");
    expect_refusal("--max-cycles 1 --wave small.yaml/w.fst", "Not a directory");
    expect_refusal("--max-cycles 1 --wave folder.vcd", "Is a directory");
    expect_refusal("--max-cycles 1 --wave layout.fst", "layout.gtkw: cannot write");
    expect_refusal("--max-cycles 1 --timeline no/t.json", "no/t.json: cannot write");
    succeed("rastrum run small.yaml -o new --wave new/w.vcd && test -s new/w.gtkw");
}

Test(wave_errors, a_timeline_replaces_no_input)
{
    expect_refusal_of("rastrum run --timeline small.yaml", "small.yaml", "no timeline");
    expect_refusal("--timeline out/stats.json", "a name of its own");
    expect_refusal("--wave w.vcd --timeline ./w.gtkw", "a name of its own");
    scratch_write_text("gpu.json", "{\"shader.cores\": 2}");
    expect_refusal("-c gpu.json --timeline gpu.json", "no timeline");
    succeed(
        "rastrum run small.yaml --timeline t.trace && rastrum run small.yaml --timeline t.trace");
}

Test(wave_errors, a_full_disk_spoils_nothing)
{
    make_earlier_files();
    succeed("ln -s /dev/full full.vcd && ln -s /dev/full full.fst");
    expect_refusal("--wave full.vcd", "full.vcd: cannot write: No space left");
    expect_refusal("--wave full.fst", "full.fst: cannot write");
    expect_refusal("--timeline /dev/full", "/dev/full: cannot write: No space left");
    expect_refusal_of("ulimit -f 300; rastrum run small.yaml --wave w.vcd",
                      "w.vcd: cannot write: File too large");
    expect_refusal_of("ulimit -f 300; rastrum run small.yaml --frames 30 --wave w.fst",
                      "w.fst: cannot write", "File size limit");
}

/* vcd2fst exits with 0 after failed writes, and on input that is cut short. */
static void expect_refusal_with_converter(const char *script)
{
    scratch_write_text("bin/vcd2fst", scratch_format("#!/bin/sh\nPATH=${PATH#*:}\n%s\n", script));
    succeed("chmod +x bin/vcd2fst");
    expect_refusal_of("PATH=$PWD/bin:$PATH rastrum run small.yaml --frames 9 --wave w.fst",
                      "w.fst: cannot write: vcd2fst");
}

Test(wave_errors, a_missing_or_failing_vcd2fst_leaves_no_short_file)
{
    make_earlier_files();
    expect_refusal_of("PATH=/nowhere " RASTRUM_PROGRAM " run small.yaml --wave w.fst", "vcd2fst",
                      "install");
    expect_refusal_with_converter("exit 1");
    expect_refusal_with_converter("cat > /dev/null");
    expect_refusal_with_converter("head -n 90000 | vcd2fst \"$@\"");
    expect_refusal_with_converter("vcd2fst \"$@\"; truncate -s -1 \"$4\"");
    expect_refusal_with_converter("vcd2fst \"$@\"; truncate -s 330 \"$4\"");
}

Test(wave_errors, a_trace_past_its_limit_stops_the_run_and_names_the_options)
{
    for (const char *const *file = (const char *const[]){"w.vcd", "w.fst", NULL}; *file; file++) {
        expect_failure(
            3,
            scratch_format("rastrum run small.yaml --frames 99999 --wave-limit 1M --wave %s",
                           *file),
            "1.0", "MiB", "--wave-cycles", "--wave-draw", "--wave-units", "--wave-trigger");
        dump *d = dump_open(*file);
        while (dump_step(d))
            continue;
        cr_expect_gt(d->cycle, 100);
        cr_expect(json_is_true(member(read_json("out/stats.json"), "partial")));
    }
    const long size = strtol(succeed("stat -c %s w.vcd"), NULL, 10);
    cr_expect(size >= 1 << 20 && size < (1 << 20) + 20000, "%ld", size);
}

Test(wave_errors, links_and_pipes_are_written_through)
{
    succeed("rastrum run small.yaml --wave w.vcd && mkdir far && echo old > far/old.vcd &&"
            "ln -s far/old.vcd link.vcd && rastrum run small.yaml --wave link.vcd &&"
            "test -L link.vcd && cmp w.vcd far/old.vcd &&"
            "ln -s far/new.vcd dangling.vcd && rastrum run small.yaml --wave dangling.vcd &&"
            "cmp w.vcd far/new.vcd");
    succeed(
        "mkfifo pipe.vcd; rastrum run small.yaml --wave pipe.vcd & cmp w.vcd pipe.vcd && wait $!");
}
