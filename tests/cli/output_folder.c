/* The output folder changes all at once or not at all, and only in files of our own. */
#include <signal.h>

#include "tests/cli/harness.h"

CLI_SUITE(output_folder);

#define ENDLESS_RUN "rastrum run small.yaml --size 2000x2000 --frames 100000"

static void make_earlier_results(void)
{
    succeed("rastrum run small.yaml --frames 3 --size 9x9 && cp -r out old");
}

Test(output_folder, a_shorter_run_removes_stale_frames_and_nothing_else)
{
    succeed("rastrum run small.yaml --frames 4 && cd out && cp frame_0003.png frame_0003_best.png"
            "&& cp frame_0003.png frame_3.png && echo mine | tee frame_0002.png notes.txt"
            "&& ln -s frame_3.png frame_0008.png && mkdir frame_0009.png");
    succeed("rastrum run small.yaml");
    cr_expect_str_eq(succeed("echo $(ls -A out)"),
                     "frame_0000.png frame_0002.png frame_0003_best.png frame_0008.png "
                     "frame_0009.png frame_3.png notes.txt stats.json\n");
    succeed("rastrum run small.yaml --no-images && test ! -e out/frame_0000.png");
}

Test(output_folder, missing_folders_are_made_but_only_for_results)
{
    expect_failure(2, "rastrum run missing.yaml -o a/b/c/", "missing.yaml");
    cr_expect_str_eq(succeed("ls -A"), "small.yaml\n");
    succeed("umask 022 && rastrum run small.yaml -o a/b/c/");
    cr_expect_str_eq(succeed("stat -c %a a/b/c a/b/c/*"), "755\n644\n644\n");
}

Test(output_folder, an_unwritable_folder_is_found_before_the_simulation)
{
    expect_failure(2, "rastrum run --max-cycles 1 -o small.yaml", "small.yaml: cannot write");
    expect_failure(2, "rastrum run --max-cycles 1 -o small.yaml/out", "Not a directory");
}

Test(output_folder, a_folder_in_the_way_spoils_nothing)
{
    succeed("rastrum run small.yaml --size 9x9 && mkdir out/frame_0001.png && cp -r out old");
    expect_failure(2, "rastrum run small.yaml --frames 2", "out/frame_0001.png", "folder");
    succeed("diff -r old out");
}

Test(output_folder, a_failed_write_spoils_nothing)
{
    make_earlier_results();
    expect_failure(2, "ulimit -f 1; rastrum run small.yaml --size 600x600", "out/frame_0000.png",
                   "File too large");
    expect_failure(2, "ulimit -f 1; rastrum run small.yaml --no-images", "out/stats.json",
                   "File too large");
    expect_failure(2, "ulimit -f 16; rastrum run small.yaml --no-images --frames 50",
                   "out/stats.json", "File too large");
    succeed("diff -r old out");
}

Test(output_folder, a_closed_or_full_stdout_is_an_error)
{
    make_earlier_results();
    expect_failure(2, "rastrum run small.yaml >/dev/full", "standard output", "No space");
    expect_failure(2, "rastrum run small.yaml >&-", "standard output");
    expect_failure(2, "rastrum config >/dev/full", "standard output", "No space");
    expect_failure(2, "rastrum --help >/dev/full", "standard output");
    succeed("diff -r old out");
}

Test(output_folder, a_signal_spoils_nothing)
{
    make_earlier_results();
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        const outcome result =
            shell("env --default-signal " ENDLESS_RUN " &"
                  "while kill -0 $! && ! compgen -G 'out/.*/frame_0000.png'; do sleep 0.01; done;"
                  "kill -%d $!; wait $!",
                  signals[i]);
        cr_expect_eq(result.status, 128 + signals[i], "%s", result.err);
        succeed("rm -rf out/partial && diff -r old out");
    }
}
