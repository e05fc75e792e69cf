/* A run that cannot finish keeps what it has, and says that it is partial. */
#include <signal.h>

#include "sim/cli/simulation.h"
#include "sim/wave/waveform.h"
#include "tests/cli/busy_scene.h"
#include "tests/cli/dump.h"
#include "tests/support/jam.h"

CLI_SUITE(partial_results);

static const json_t *read_partial(const char *path, const char *cause)
{
    const json_t *stats = read_json(path);
    cr_expect(json_is_true(member(stats, "partial")));
    cr_expect_str_eq(json_string_value(member(stats, "stopped_by")), cause);
    const json_t *frames = member(stats, "frames");
    json_int_t cycles = 0, fragments = 0;
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const json_t *frame = json_array_get(frames, i);
        cycles += number(frame, "cycles");
        fragments += number(frame, "pipeline.fragments");
        cr_expect_eq(json_is_true(json_object_get(frame, "partial")),
                     i + 1 == json_array_size(frames));
    }
    cr_expect_eq(cycles, number(stats, "cycles"));
    cr_expect_eq(fragments, number(stats, "units.scan_converter.fragments"));
    return stats;
}

static void expect_whole_waveform(const char *path, const json_t *stats)
{
    dump *d = dump_open(path);
    while (dump_step(d))
        continue;
    cr_expect_eq(d->cycle + 1, number(stats, "cycles"));
}

Test(partial_results, a_cycle_limit_gives_the_statistics_that_a_probe_would_see)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    for (int limit = 1; limit < 9000; limit += 1111) {
        const char *run =
            scratch_format("rastrum run busy.yaml --max-cycles %d " CRAMPED_GPU, limit);
        expect_failure(3, run, "limit");
        expect_failure(3, scratch_format("%s -o traced --wave w.vcd --wave-units culler", run),
                       "limit");
        succeed("diff -r out traced");
        cr_expect_eq(number(read_partial("out/stats.json", "cycle_limit"), "cycles"), limit);
    }
}

Test(partial_results, whole_frames_are_kept_and_whole_runs_are_not_replaced)
{
    succeed("rastrum run small.yaml --frames 3 --wave out/w.fst --timeline out/t.json && cp -r out "
            "whole");
    const json_t *whole = read_json("whole/stats.json");
    cr_expect(json_is_false(member(whole, "partial")));
    const outcome stopped = shell("rastrum run small.yaml --frames 3 --max-cycles %lld "
                                  "--wave ./out/w.fst --timeline out/t.json",
                                  number(whole, "cycles") - 1);
    expect_text(stopped.out, "out/partial/stats.json");
    expect_text(stopped.out, "gtkwave ./out/partial/w.gtkw");
    read_partial("out/partial/stats.json", "cycle_limit");
    cr_expect_str_eq(
        succeed("diff -r -x partial whole out && echo $(ls -A out/partial) &&"
                "cmp whole/frame_0001.png out/partial/frame_0001.png"),
        "frame_0000.png frame_0001.png stats.json t.json w.fst w.gtkw w.gtkw-colors\n");
}

Test(partial_results, nor_is_a_whole_run_in_a_folder_named_partial)
{
    succeed("rastrum run small.yaml && rastrum run small.yaml -o out/partial && cp -r out old");
    expect_failure(3, "rastrum run small.yaml --max-cycles 9", "limit");
    succeed("rm -r out/partial/partial && diff -r old out");
}

Test(partial_results, an_endless_shader_leaves_its_loop_in_the_waveform)
{
    scratch_write_text("loop.yaml",
                       "size: [8, 8]\ndraws:\n  - shape: cube\n    fragment_shader: |\n"
                       "      FRAG\n      BGNLOOP\n      ENDLOOP\n      END\n");
    const char *run = "rastrum run loop.yaml --set shader.max_instructions=5000";
    expect_failure(
        3,
        scratch_format("%s --wave w.vcd --wave-trigger deadlock --wave-before 9 --timeline t.json",
                       run),
        "loop forever");
    expect_failure(3, scratch_format("%s --wave all.vcd --wave-units culler -o watched", run),
                   "loop forever");
    expect_whole_waveform("w.vcd", read_partial("out/stats.json", "endless_shader"));
    succeed("diff -r out watched && grep -q ^sendloop w.vcd && grep -q ^sendless w.vcd");
    read_json("t.json");
}

static gpu *broken_gpu(const gpu_config *config)
{
    gpu *g = gpu_create(config);
    jam_stage(gpu_get_clock(g), "exporter", "quad_runs");
    return g;
}

/* Returns the trigger's cycle. */
static cycle record_deadlock(void)
{
    const options given = {.config = config_default(), .max_cycles = NEVER};
    g_autoptr(input) s = scene_as_input(scene_load("busy.yaml", given.extent, true, NULL));
    g_autoptr(output) o = output_open("out", NULL);
    g_autoptr(gpu) g = broken_gpu(&given.config);
    g_autoptr(GError) stop = NULL;
    scout *search = scout_new((trigger){.kind = TRIGGER_DEADLOCK}, g, (frame_picture){0});
    player p = {.gpu = g, .input = s};
    run_record record;
    g_autoptr(coefficients) prices = coefficients_load(NULL, NULL);
    cr_assert(simulate((simulation_setup){&given, &p, o, search, prices}, &record, &stop, NULL));
    tally_free(record.tally);
    const cycle found = scout_event(search).first;
    scout_free(search);
    expect_text(stop->message, scratch_format("deadlock in cycle %lu:", found));

    g_autoptr(gpu) again = broken_gpu(&given.config);
    waveform *w = waveform_open("w.fst", UINT64_MAX, true, NULL);
    unit_choice units;
    choose_units(gpu_get_clock(again), NULL, &units, NULL);
    waveform_record(w, again, &units, found - 200, NEVER, found);
    replay((player){.gpu = again, .input = s}, gpu_get_clock(g)->now);
    cr_assert(waveform_finish(w, &(recording){0}, NULL) && waveform_commit(w, NULL) &&
              output_commit(o, NULL, NULL));
    waveform_free(w);
    return found;
}

Test(partial_results, a_deadlock_triggers_soon_after_the_last_busy_cycle)
{
    scratch_write_text("busy.yaml", BUSY_SCENE);
    const cycle triggered = record_deadlock();
    expect_whole_waveform("w.fst", read_partial("out/stats.json", "deadlock"));
    dump *d = dump_open("w.fst");
    cycle last_busy = 0;
    while (dump_step(d))
        for (guint i = 0; d->cycle < triggered + 50 && i < d->signals->len; i++)
            if (g_str_equal(((dump_signal *)d->signals->pdata[i])->value->str, "busy"))
                last_busy = d->cycle;
    cr_expect(last_busy < triggered && last_busy + 100 > triggered, "%lu, %lu", last_busy,
              triggered);
    cr_expect_str_eq(as_text(dump_get(d, "gpu.early_z.state")), "stalled");
    cr_expect_str_eq(as_text(dump_get(d, "gpu.rop0.state")), "starved");
}

/* A terminal signals the whole process group, and `timeout` signals twice. */
static outcome interrupt(int signal_number, const char *arguments)
{
    const outcome result =
        shell("setsid env --default-signal rastrum run small.yaml --frames 100000 %s &"
              "while kill -0 $! && ! compgen -G 'out/.*/frame_0001.png'; do sleep 0.01; done;"
              "kill -%d -- -$! $!; wait $!",
              arguments, signal_number);
    cr_assert_eq(result.status, 128 + signal_number, "%s", result.err);
    expect_text(result.err, "interrupted after");
    cr_expect_str_eq(succeed("find . -name '.rastrum*'"), "");
    return result;
}

Test(partial_results, ctrl_c_leaves_a_readable_waveform_and_timeline)
{
    static const struct {
        int signal;
        const char *file;
    } cases[] = {{SIGINT, "w.fst"}, {SIGTERM, "w.vcd"}, {SIGHUP, "hung_up.fst"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        interrupt(
            cases[i].signal,
            scratch_format("--wave %s --wave-units divider --timeline t.json", cases[i].file));
        expect_whole_waveform(cases[i].file, read_partial("out/stats.json", "interrupt"));
        read_json("t.json");
    }
}

Test(partial_results, ctrl_c_keeps_a_trigger_that_has_fired_and_says_so_of_one_that_has_not)
{
    interrupt(SIGINT, "--wave w.vcd --wave-draw 0:1");
    succeed(
        "rastrum run small.yaml --wave whole.vcd --wave-draw 0:1 -o whole && cmp w.vcd whole.vcd");
    const char *said = interrupt(SIGINT, "--wave w.vcd --wave-trigger deadlock").out;
    const json_t *stats = read_partial("out/stats.json", "interrupt");
    expect_text(said, scratch_format("--max-cycles %lld", number(stats, "cycles")));
    expect_text(said, "An earlier run left w.vcd");
    expect_text(interrupt(SIGINT, "--wave w.vcd --wave-draw 99999:0").out, "stopped before");
}

Test(partial_results, an_interrupted_run_has_the_statistics_of_one_limited_to_its_cycles)
{
    scratch_write_text("small.yaml", BUSY_SCENE);
    for (int i = 0; i < 3; i++) {
        interrupt(SIGINT, "--size 300x200");
        shell("rastrum run small.yaml --frames 100000 --size 300x200 --no-images -o limited "
              "--max-cycles %lld",
              number(read_json("out/stats.json"), "cycles"));
        succeed("diff -I stopped_by out/stats.json limited/stats.json");
    }
}

/* The pipe's reader never reads, so the run cannot get to its end. */
Test(partial_results, a_second_ctrl_c_gives_up)
{
    const outcome result =
        shell("mkfifo w.vcd; exec 3<> w.vcd;"
              "env --default-signal rastrum run small.yaml --frames 99 --wave w.vcd &"
              "head -c 1 <&3; kill -INT $!; sleep 1.3; kill -INT $!; wait $!");
    cr_expect_eq(result.status, 128 + SIGINT);
    cr_expect_str_eq(succeed("echo $(ls -A)"), "small.yaml w.vcd\n");
}
