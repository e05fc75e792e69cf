#include "sim/cli/commands.h"
#include "sim/cli/report_replay.h"
#include "sim/cli/saved_options.h"
#include "sim/cli/terminal.h"
#include "sim/input/player.h"
#include "sim/page/contents.h"
#include "sim/report/output.h"
#include "sim/report/stats_file.h"
#include "sim/report/summary.h"
#include "sim/sweep/folder.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

static void tell(const char *label, const char *text)
{
    g_autofree char *printable = printable_text(text, false);
    print_row(stdout, LABEL_WIDTH, label, "%s", printable);
}

static bool choose_frame(const options *given, const saved_run *run, uint32_t *frame,
                         GError **error)
{
    *frame = given->frame == NOT_GIVEN ? slowest_frame(run) : given->frame;
    return given->frame == NOT_GIVEN || has_finished(run, *frame) ||
           input_error(error, "--frame", 0,
                       "there is no frame %u: the run finished %u frame%s, counted from %u", *frame,
                       run->finished_frames, plural(run->finished_frames), run->first_frame);
}

static void put_gpu(page *p, const saved_run *run)
{
    options same;
    saved_options(run, NULL, &same);
    g_autoptr(gpu) g = gpu_create(&same.config);
    put_wiring(p, g);
}

/* Without a replay, the page still has all that the folder holds. */
static bool put_replay(page *p, const options *given, diff_side *side, uint32_t frame,
                       GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (given->no_replay)
        input_error(&refusal, NULL, 0, "the report was made with --no-replay");
    else if (replay_for_report(p, side->run, frame, given->moved_input, &refusal))
        return true;
    json_put_text(page_data(p), "no_replay", refusal->message);
    g_autofree char *note =
        g_strdup_printf("No charts over time and no heat maps: %s.", refusal->message);
    tell("Note", note);
    put_saved_picture(p, "picture", side, frame, NULL);
    return flush_stdout(error);
}

static bool report_run(page *p, const options *given, GError **error)
{
    diff_side side;
    uint32_t frame;
    bool done = side_open(&side, given->input, error) &&
                (!given->moved_input || file_check_exists(given->moved_input, error)) &&
                choose_frame(given, side.run, &frame, error);
    if (done) {
        json_put_number(page_data(p), "frame", frame);
        put_run(p, side.run);
        put_gpu(p, side.run);
        done = put_replay(p, given, &side, frame, error);
    }
    side_close(&side);
    return done;
}

static bool refuse_option(bool is_given, const char *option, const char *kind, GError **error)
{
    return !is_given || input_error(error, option, 0, "does not apply to the report of %s", kind);
}

static bool refuse_replay_options(const options *given, const char *kind, GError **error)
{
    return refuse_option(given->moved_input, "--input", kind, error) &&
           refuse_option(given->no_replay, "--no-replay", kind, error);
}

static bool report_comparison(page *p, const options *given, GError **error)
{
    const comparison_request request = {.paths = {given->input, given->second_operand},
                                        .frame =
                                            given->frame == NOT_GIVEN ? EVERY_FRAME : given->frame};
    return refuse_replay_options(given, "two runs", error) && put_comparison(p, request, error);
}

static bool report_folder(page *p, const options *given, GError **error)
{
    g_autofree char *listing = g_build_filename(given->input, SWEEP_FILE_NAME, NULL);
    g_autofree char *stats = g_build_filename(given->input, STATS_FILE_NAME, NULL);
    const bool is_sweep = g_file_test(listing, G_FILE_TEST_EXISTS);
    const bool is_run = g_file_test(stats, G_FILE_TEST_EXISTS);
    if (!is_sweep && !is_run)
        return input_error(error, given->input, 0,
                           "not the folder of a run or a sweep: it has no %s or %s",
                           STATS_FILE_NAME, SWEEP_FILE_NAME);
    if (!is_sweep || (is_run && is_newer_file(stats, listing)))
        return report_run(p, given, error);
    return refuse_replay_options(given, "a sweep", error) &&
           refuse_option(given->frame != NOT_GIVEN, "--frame", "a sweep", error) &&
           put_sweep(p, listing, error);
}

static bool check_folder(const char *path, GError **error)
{
    if (!path)
        return input_error(error, NULL, 0,
                           "expected the folder of a run or a sweep, as in 'rastrum report out'");
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           (file_check_exists(path, error) &&
            input_error(error, path, 0,
                        "expected a folder; 'rastrum run INPUT -o DIR' makes one to report on"));
}

static bool report(const options *given, GError **error)
{
    const bool compares = given->second_operand;
    if (!compares && !check_folder(given->input, error))
        return false;
    const char *folder = given->output_folder ? given->output_folder
                         : compares           ? "diff"
                                              : given->input;
    g_autoptr(page) p = page_new(error);
    g_autoptr(output) o = p ? output_open(folder, error) : NULL;
    if (!o || !(compares ? report_comparison : report_folder)(p, given, error))
        return false;
    put_glossary(p);
    if (!output_add(o, REPORT_FILE_NAME, page_write, p, error) || !output_commit(o, NULL, error))
        return false;
    g_autofree char *path = g_build_filename(folder, REPORT_FILE_NAME, NULL);
    tell("Report", path);
    return true;
}

static const struct argp_option report_options[] = {
    OPTION("frame", OPTION_FRAME, "N",
           "The frame to show, with its heat maps (default: the slowest); of two runs, the one to "
           "compare (default: all)"),
    OPTION("input", OPTION_INPUT, "FILE", "Where the run's input is now, if it has moved"),
    OPTION("no-replay", OPTION_NO_REPLAY, NULL, "Do without charts over time and heat maps"),
    OPTION("output", OPTION_OUTPUT, "DIR",
           "Put report.html in DIR (default: the folder itself; for two runs, diff)"),
    HELP_OPTION,
    {0},
};

const cli_command report_command = {
    .name = "report",
    .summary = "Write one offline HTML page on a run, a sweep or two runs",
    .operands = "DIR [OTHER_DIR]",
    .most_operands = 2,
    .description =
        "Write DIR/report.html for the run or the sweep in DIR, or a page that sets two runs side "
        "by side. The page holds all that it needs, and loads nothing. A run is replayed, for its "
        "charts over time and its heat maps."
        "\vExamples:\n"
        "  rastrum report out\n"
        "  rastrum report out --frame 12\n"
        "  rastrum report before after -o review",
    .options = report_options,
    .run = report,
};
