#include <stdlib.h>

#include "sim/cli/commands.h"
#include "sim/cli/pixel_hint.h"
#include "sim/cli/terminal.h"
#include "sim/report/png_file.h"

/* The folder is opened on demand, so equal pictures need no place to write. */
typedef struct {
    const char *folder;
    output *output;
} picture_store;

static bool open_store(picture_store *store, GError **error)
{
    if (!store->output)
        store->output = output_open(store->folder, error);
    return store->output != NULL;
}

static bool store_picture(void *context, uint32_t frame, const picture *p, GError **error)
{
    picture_store *store = context;
    return open_store(store, error) &&
           add_png_file(store->output, DIFF_FILE_FORMAT, frame, p, error);
}

static bool is_difference_picture(const char *path)
{
    return has_numbered_name(path, DIFF_FILE_FORMAT, NULL) && has_png_mark(path);
}

static bool holds_difference_pictures(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_difference_picture(path))
            return true;
    }
    return false;
}

static bool commit_store(picture_store *store, GError **error)
{
    if (!store->output && !holds_difference_pictures(store->folder))
        return true;
    return open_store(store, error) && output_commit(store->output, is_difference_picture, error);
}

static bool check_out_of_the_way(const char *path, const char *folder, GError **error)
{
    g_autofree char *real_path = realpath(path, NULL), *real_folder = realpath(folder, NULL);
    if (!real_path || !real_folder || !has_numbered_name(real_path, DIFF_FILE_FORMAT, NULL))
        return true;
    g_autofree char *parent = g_path_get_dirname(real_path);
    return !g_str_equal(parent, real_folder) ||
           input_error(error, path, 0,
                       "the new difference pictures would replace it; give -o another folder");
}

static bool check_usage(const options *given, const char *folder, GError **error)
{
    if (!given->second_operand)
        return input_error(error, NULL, 0,
                           "expected two runs or pictures, as in 'rastrum diff before after'");
    if (given->tolerance > UINT8_MAX)
        return input_error(error, "--tolerance", 0,
                           "expected a whole number from 0 to 255, found '%u'", given->tolerance);
    return check_out_of_the_way(given->input, folder, error) &&
           check_out_of_the_way(given->second_operand, folder, error);
}

static bool print_report(const comparison *c, const char *folder, bool as_json, GError **error)
{
    diff_report report = {.comparison = c, .folder = folder};
    const frame_comparison *first = first_differing_frame(c);
    for (int side = 0; first && side < SIDES; side++)
        if (c->sides[side].run)
            report.hints[side] =
                pixel_hint_for(c->sides[side].run, first->frame, first->difference.first);
    (as_json ? print_diff_json : print_diff_text)(stdout, &report);
    for (int side = 0; side < SIDES; side++) {
        g_free(report.hints[side].line);
        g_free(report.hints[side].caveat);
    }
    return flush_stdout(error);
}

/* Pictures that were never compared must not pass for equal ones. */
static bool pass_verdict(const comparison *c, GError **error)
{
    static const char *const failures[] = {
        [PIXELS_DIFFER] = "the pictures differ",
        [SIZES_DIFFER] = "the pictures differ in size",
        [FRAME_COUNTS_DIFFER] = "the runs differ in how many frames they drew",
    };
    if (c->verdict == PICTURES_EQUAL || c->verdict == PICTURES_IGNORED)
        return true;
    if (c->verdict == PICTURES_MISSING)
        return input_error(error, c->sides[lacks_pictures(c, SIDE_A) ? SIDE_A : SIDE_B].path, 0,
                           "no picture to compare%s",
                           c->changes ? "; --no-images asks for the counters alone" : "");
    g_set_error_literal(error, CHECK_ERROR, 0, failures[c->verdict]);
    return false;
}

static bool diff(const options *given, GError **error)
{
    picture_store store = {.folder = given->output_folder ? given->output_folder : "diff"};
    if (!check_usage(given, store.folder, error))
        return false;
    const comparison_request request = {
        .paths = {given->input, given->second_operand},
        .frame = given->frame == NOT_GIVEN ? EVERY_FRAME : given->frame,
        .tolerance = given->tolerance,
        .counters_only = given->no_images,
        .take_picture = store_picture,
        .context = &store,
    };
    g_autoptr(comparison) c = compare(&request, error);
    const bool passed = c && print_report(c, store.folder, given->json, error) &&
                        commit_store(&store, error) && pass_verdict(c, error);
    output_free(store.output);
    return passed;
}

static const struct argp_option diff_options[] = {
    OPTION("frame", OPTION_FRAME, "N",
           "Compare only this frame (default: all that both runs have; against a PNG, the one in "
           "its name, or 0)"),
    OPTION("tolerance", OPTION_TOLERANCE, "N", "Let each channel be up to N off (default: 0)"),
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the difference pictures in DIR (default: diff)"),
    OPTION("no-images", OPTION_NO_IMAGES, NULL, "Compare only settings and counters"),
    OPTION("json", OPTION_JSON, NULL, "Print JSON, with every change"),
    HELP_OPTION,
    {0},
};

const cli_command diff_command = {
    .name = "diff",
    .summary = "Compare two runs or pictures: pixels, settings and counters",
    .operands = "A B",
    .most_operands = 2,
    .description =
        "Compare A with B, each a run's folder, its stats.json or a PNG. Prints the settings and "
        "counters that changed, the pixels that differ, and the `pixel` command for the first of "
        "them. Each frame that differs gets a picture: diff_0000.png, ..."
        "\vExamples:\n"
        "  rastrum diff before after\n"
        "  rastrum diff out reference.png --frame 3 --tolerance 2\n\n"
        "Exit status: 0 the pictures are equal, whatever the counters; 1 they differ; 2 bad input, "
        "or no pictures to compare.",
    .options = diff_options,
    .run = diff,
};
