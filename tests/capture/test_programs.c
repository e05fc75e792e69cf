/* capture from the outside, with Mesa and the programs in programs/. */
#include "tests/cli/harness.h"
#include "tests/cli/png_files.h"

CLI_SUITE(capture);

#define UNTIL_READY "while [ ! -e ready ] && kill -0 $!; do sleep 0.02; done"

/* The command must end with the status. Returns its stderr. */
static const char *expect_status(int status, const char *command)
{
    const outcome result = shell("mkdir -p tmp; export TMPDIR=$PWD/tmp; %s", command);
    cr_assert_eq(result.status, status, "`%s` gave %d: %s", command, result.status, result.err);
    cr_expect_str_empty(succeed("find tmp -name 'rastrum-*'"), "`%s` left its folder", command);
    return result.err;
}

static size_t frames_in(const char *folder)
{
    return json_array_size(member(read_json(scratch_format("%s/stats.json", folder)), "frames"));
}

static void expect_picture(const char *folder, int frame, uint8_t bottom_alpha)
{
    const test_image picture = load_png(scratch_format("%s/frame_%04d.png", folder, frame));
    cr_assert(picture.width == 32 && picture.height == 16);
    const uint8_t top[] = {255 - frame, 0, 0, 255}, bottom[] = {0, 0, 255, bottom_alpha};
    for (uint32_t i = 0; i < 32 * 16; i++)
        cr_assert(!memcmp(image_pixel(picture, i % 32, i / 32), i < 32 * 8 ? top : bottom, 4),
                  "%s: frame %d, pixel %u", folder, frame, i);
}

/* Replays t.rtrace, which must give what `live` holds. */
static void expect_same_replay(void)
{
    succeed("rm -rf again; rastrum run t.rtrace -o again && diff -r -x stats.json live again");
    const json_t *live = read_json("live/stats.json"), *again = read_json("again/stats.json");
    cr_expect_gt(number(live, "cycles"), 0);
    const char *const keys[] = {"cycles", "pipeline", "units", "memory", "frames", "draws"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        cr_expect(json_equal(member(live, keys[i]), member(again, keys[i])), "%s", keys[i]);
}

Test(capture, has_programs_that_softpipe_passes_too)
{
    succeed("for c in contexts features textures samplers; do "
            "LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe gl_cases $c 2 || exit; done");
    succeed("LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=softpipe xvfb-run -a front_buffer");
}

Test(capture, gives_upright_pictures_that_a_replay_repeats)
{
    const struct {
        const char *before, *name;
        uint8_t alpha;
    } cases[] = {{"", "texture", 128}, {"", "pbuffer", 255}, {"xvfb-run -a", "window", 255}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect_status(0,
                      scratch_format("%s rastrum capture -o t.rtrace --results live gl_cases %s 3",
                                     cases[i].before, cases[i].name));
        cr_expect_eq(frames_in("live"), 3, "%s", cases[i].name);
        for (int frame = 0; frame < 3; frame++)
            expect_picture("live", frame, cases[i].alpha);
        expect_same_replay();
    }
}

Test(capture, replays_contexts_blits_queries_and_an_open_frame)
{
    const char *const cases[] = {"contexts", "features", "textures", "samplers", "open"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect_status(0,
                      scratch_format("rastrum capture -o t.rtrace --results live -- gl_cases %s 2",
                                     cases[i]));
        expect_same_replay();
    }
    expect_picture("live", 2, 128);
}

Test(capture, keeps_the_front_buffer_as_the_window_shows_it)
{
    expect_status(0, "xvfb-run -a rastrum capture -o t.rtrace --results live front_buffer");
    expect_same_replay();
}

Test(capture, mends_mesa_s_reads_and_writes)
{
    expect_status(0, CLUSTER_MEMORY "rastrum capture gl_cases timer 100");
    expect_status(0, "timeout 60 rastrum capture gl_cases corner");
}

Test(capture, offers_opengl_2_1_and_es_2_and_keeps_the_user_s_override)
{
    const char *strings =
        shell("MESA_EXTENSION_OVERRIDE=-GL_ARB_sync rastrum capture -- gl_cases strings").out;
    expect_text(strings, "Rastrum)\n2.1 Mesa");
    expect_text(strings, "OpenGL ES 2.0 Mesa");
    expect_text(strings, "GL_ARB_framebuffer_object");
    cr_expect(!strstr(strings, "GL_ARB_sync") && !strstr(strings, "instanced"), "%s", strings);
}

Test(capture, serves_children_in_turn_at_once_and_after_the_program)
{
    expect_status(5, "rastrum capture -o t.rtrace --results live -- sh -c 'gl_cases texture 1 && "
                     "{ gl_cases texture 20 & gl_cases pbuffer 20 && wait $!; } || exit; "
                     "(sleep 0.3; gl_cases texture 2) & exit 5'");
    cr_expect_eq(frames_in("live"), 43);
    expect_same_replay();
}

Test(capture, runs_beside_another)
{
    expect_status(0, "rastrum capture --results a -- gl_cases texture 30 & "
                     "rastrum capture --results b -- gl_cases pbuffer 20 && wait $!");
    cr_expect(frames_in("a") == 30 && frames_in("b") == 20);
    expect_picture("a", 29, 128);
    expect_picture("b", 19, 255);
}

Test(capture, leaves_the_streams_and_the_status_to_the_program)
{
    const outcome result =
        shell("echo in | rastrum capture sh -c 'gl_cases texture; cat; echo err >&2; exit 7' -o x");
    cr_expect_eq(result.status, 7);
    cr_expect_str_eq(result.out, "in\n");
    cr_expect(g_str_has_prefix(result.err, "err\n"), "%s", result.err);
    expect_text(result.err, "1 frame");
    cr_expect_str_eq(succeed("ls -A"), "small.yaml\n", "it writes no files unless asked");
    expect_status(128 + 15, "rastrum capture -- sh -c 'kill $$'");
}

Test(capture, neither_awaits_nor_ends_the_children_that_it_had_before)
{
    const char *const commands[] = {"gl_cases texture", "--frames 1 gl_cases hang"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *err =
            expect_status(0, scratch_format("(sleep 60 >/dev/null 2>&1 & echo $! >pid; "
                                            "exec rastrum capture %s) && kill $(cat pid)",
                                            commands[i]));
        cr_expect_not(strstr(err, "still running"), "%s", err);
    }
}

Test(capture, stops_waiting_for_a_daemon)
{
    expect_text(expect_status(0, "rastrum capture sh -c 'gl_cases texture; "
                                 "sleep 60 >/dev/null 2>&1 & echo $! >pid' && kill $(cat pid)"),
                "still running");
}

Test(capture, says_why_a_program_may_never_have_connected)
{
    succeed("echo earlier >t.rtrace");
    const char *err =
        expect_status(3, "env -u DISPLAY -u WAYLAND_DISPLAY "
                         "rastrum capture -o t.rtrace --results live -- sh -c 'exit 3'");
    expect_text(err, "never connected");
    expect_text(err, "DISPLAY is not set");
    cr_expect_str_eq(succeed("cat t.rtrace; ls"), "earlier\nsmall.yaml\nt.rtrace\ntmp\n");
    expect_text(expect_status(0, "cp /bin/true t; chmod u+s t; rastrum capture ./t"), "setuid");
    expect_text(expect_status(0, "rastrum capture /sbin/ldconfig --version"), "statically");
    expect_text(expect_status(2, "rastrum capture -- ./missing"), "./missing: cannot run it");
    expect_text(expect_status(2, "rastrum capture -o t.rtrace"), "needs a program");
}

Test(capture, chooses_virpipe_only_where_it_can_redirect_it)
{
    const outcome result = shell("rastrum capture -- env -u LD_PRELOAD gl_cases strings");
    cr_expect_eq(result.status, 0, "%s", result.err);
    cr_expect_not(strstr(result.out, "virgl"));
    expect_text(result.err, "dropped LD_PRELOAD");
}

Test(capture, has_a_private_folder_whatever_the_paths)
{
    expect_status(0, "rastrum capture sh -c 'stat -c \"%a %n\" ${VTEST_SOCKET_NAME%/*}' >folder");
    succeed("grep -q \"^700 $PWD/tmp/rastrum-\" folder");
    succeed("mkdir 'a b:c'; build=$(dirname $(which rastrum)); "
            "cp $build/rastrum 'a b:c'; mkdir 'a b:c/lib'; cp $build/lib/*.so 'a b:c/lib'; "
            "cp -RL $build/share 'a b:c'");
    expect_text(expect_status(0, "LD_LIBRARY_PATH=$(dirname $(which rastrum))/lib "
                                 "'a b:c/rastrum' capture gl_cases texture"),
                "1 frame");
    expect_text(expect_status(0, "TMPDIR=$TMPDIR/$(printf %0120d 0); mkdir $TMPDIR; "
                                 "rastrum capture gl_cases texture"),
                "1 frame");
    expect_status(0, "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=libm.so.6 "
                     "rastrum capture printenv LD_PRELOAD | grep 'preload.so:libm.so.6$'");
}

Test(capture, ends_the_program_after_so_many_frames)
{
    expect_status(0, "rastrum capture --frames 2 -o t.rtrace --results live -- "
                     "sh -c 'gl_cases hang 200 & echo $! >pid; wait'");
    succeed("! kill -0 $(cat pid) 2>/dev/null");
    cr_expect_eq(frames_in("live"), 2);
    expect_same_replay();
}

Test(capture, ends_the_program_when_the_simulation_fails)
{
    const char *err = expect_status(3, "rastrum capture --max-cycles 100 -- gl_cases texture");
    expect_text(err, "limit of 100 cycles");
    cr_expect_not(strstr(err, "lost connection"), "%s", err);
}

Test(capture, keeps_the_whole_frames_of_a_killed_program)
{
    const char *const programs[] = {"gl_cases killed 3", "sh -c 'gl_cases killed 3; exit $?'"};
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        expect_status(128 + 9, scratch_format("rastrum capture -o t.rtrace --results live -- %s",
                                              programs[i]));
        cr_expect_eq(frames_in("live"), 3, "%s", programs[i]);
        expect_same_replay();
    }
}

Test(capture, keeps_the_whole_frames_when_it_is_ended_itself)
{
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        expect_status(128 + signals[i],
                      scratch_format("rm -f ready t.rtrace; set -m; "
                                     "rastrum capture -o t.rtrace -- gl_cases hang 3 & " UNTIL_READY
                                     "; kill -%d $!; wait $!",
                                     signals[i]));
        succeed("! kill -0 $(cat ready) 2>/dev/null && rastrum run t.rtrace -o again");
        cr_expect_eq(frames_in("again"), 3);
    }
}

Test(capture, sums_up_whole_frames_and_keeps_finished_results_wherever_a_signal_finds_it)
{
    expect_status(0, "rastrum capture --results done gl_cases texture 5 && cp -r done before");
    const char *const cases[] = {"hang", "toil"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect_text(
            expect_status(
                128 + SIGTERM,
                scratch_format("rm -rf ready live; rastrum capture -o t.rtrace --results done "
                               "gl_cases %s 3 & " UNTIL_READY "; kill $!; wait $!",
                               cases[i])),
            "gl_cases: 3 frames of 32 x 16");
        succeed("mv done/partial live && diff -r before done");
        cr_expect(json_is_true(member(read_json("live/stats.json"), "partial")));
        expect_same_replay();
    }
}

Test(capture, records_the_program_s_name_without_its_path_and_arguments)
{
    expect_status(0, "rastrum capture -o t.rtrace $(which gl_cases) texture 1 --password=secret");
    expect_text(succeed("rastrum trace t.rtrace"), "\nMade by: gl_cases\n");
}

Test(capture, writes_its_files_though_nobody_reads_the_summary)
{
    expect_status(0, "rastrum capture -o t.rtrace --results live -- sh -c "
                     "'while [ ! -e gone ]; do sleep 0.02; done; gl_cases texture 2' 2>&1 | "
                     "{ exec <&-; touch gone; }");
    cr_expect_eq(frames_in("live"), 2);
    expect_same_replay();
}

Test(capture, completes_its_trace_when_the_disk_fills)
{
    expect_status(0, "rastrum capture -o t.rtrace gl_cases texture 200 && "
                     "rastrum trace t.rtrace --frames 100 -o half.rtrace");
    expect_text(expect_status(
                    2,
                    "prlimit --fsize=$(stat -c %s half.rtrace) env MESA_SHADER_CACHE_DISABLE=true "
                    "rastrum capture -o t.rtrace gl_cases texture 200 2>&1 | cat >&2; "
                    "exit ${PIPESTATUS[0]}"),
                "t.rtrace: cannot write");
    succeed("cmp t.rtrace half.rtrace");
}

Test(capture, gives_its_trace_no_name_that_another_output_would_replace)
{
    const char *const clashes[] = {"-o t.json --timeline ./t.json", "-o w.vcd --wave w.vcd",
                                   "-o stats.json --results ."};
    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++)
        expect_text(
            expect_status(2, scratch_format("rastrum capture %s gl_cases texture", clashes[i])),
            "a name of its own");
}

Test(capture, has_results_that_diff_explains)
{
    expect_status(0, "rastrum capture --results a gl_cases texture 2 && "
                     "rastrum capture --results b --set l2.latency=500 gl_cases contexts 1");
    const char *told = shell("rastrum diff a b").out;
    expect_text(told, "frame 0, draw 0  ");
    expect_text(told, "needs this capture's trace");
    cr_expect_not(strstr(told, "pixel gl_cases"), "%s", told);
}

Test(capture, leaves_no_folder_when_a_signal_kills_it)
{
    const int signals[] = {SIGUSR1, SIGXCPU};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        expect_status(128 + signals[i],
                      scratch_format("rm -f ready; ulimit -c 0; rastrum capture --results live -- "
                                     "gl_cases hang & " UNTIL_READY
                                     "; kill -%d $!; kill -KILL $(cat ready); wait $!",
                                     signals[i]));
        succeed("test ! -e live");
    }
}

Test(capture, writes_a_waveform_and_a_timeline)
{
    expect_status(0, "rastrum capture --wave w.vcd --wave-cycles 0:200 --timeline t.json "
                     "gl_cases texture 2");
    succeed("grep -q scan_converter w.vcd && grep -q traceEvents t.json");
    expect_text(expect_status(0, "rastrum capture --results live --wave late.vcd "
                                 "--wave-cycles 9000000:9000100 gl_cases texture 2"),
                "Nothing was recorded");
    cr_expect_eq(frames_in("live"), 2, "a program's run cannot be made again");
}
