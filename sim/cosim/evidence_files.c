#include "sim/cosim/evidence_files.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "sim/cli/command_line.h"
#include "sim/report/png_file.h"
#include "sim/util/file.h"
#include "sim/wave/waveform.h"

#define SCRIPT_NAME "mismatch.sh"
#define FST_NAME "mismatch.fst"
#define VCD_NAME "mismatch.vcd"

static bool is_named(const char *path, const char *const *names)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strv_contains(names, name);
}

static bool is_view(const char *path)
{
    return is_named(path, (const char *const[]){FST_NAME, VCD_NAME, MISMATCH_LAYOUT, NULL}) ||
           (is_named(path, (const char *const[]){MISMATCH_PICTURE, NULL}) && has_png_mark(path));
}

static bool is_evidence(const char *path)
{
    return is_view(path) || is_named(path, (const char *const[]){MISMATCH_CASE, MISMATCH_TRIANGLES,
                                                                 SCRIPT_NAME, NULL});
}

char *evidence_path(const output *o, const char *name)
{
    return g_build_filename(output_folder(o), name, NULL);
}

bool replays_own_case(const output *o, const options *given)
{
    g_autofree char *path = evidence_path(o, given->cosim.dut ? MISMATCH_TRIANGLES : MISMATCH_CASE);
    return given->input && is_same_file(path, given->input);
}

bool clear_evidence(output *o, const options *given, GError **error)
{
    return output_commit(o, replays_own_case(o, given) ? is_view : is_evidence, error);
}

/* All but the output folder. Without `of_case`, it plays the input as it was given. */
static GString *replay_command(const options *given, bool of_case)
{
    const options bare = {.config = given->config};
    const cosim_options *cosim = &given->cosim;
    GString *line = command_line_for("cosim", of_case ? &bare : given);
    if (!of_case && cosim->random)
        g_string_append_printf(line, " --random %" PRIu64, cosim->random);
    if (cosim->seed != DEFAULT_SEED)
        g_string_append_printf(line, " --seed %" PRIu64, cosim->seed);
    if (cosim->unit)
        g_string_append_printf(line, " --unit %s", cosim->unit);
    if (cosim->rtl_folder)
        append_shell_path(g_string_append(line, " --rtl"), cosim->rtl_folder);
    if (cosim->dut)
        append_shell_path(g_string_append(line, " --dut"), cosim->dut);
    return line;
}

static char *absolute(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    return !path || g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
}

/* It works from any folder, and finds its case beside it even once that has moved. */
static GString *replay_script(const options *given, const char *case_name)
{
    g_autofree char *path = absolute(given->input);
    g_autofree char *rtl_folder = absolute(given->cosim.rtl_folder);
    g_autofree char *dut = absolute(given->cosim.dut);
    options anywhere = *given;
    anywhere.cosim.dut = dut;
    anywhere.input = path;
    anywhere.cosim.rtl_folder = rtl_folder;
    g_autoptr(GString) line = replay_command(&anywhere, case_name);

    GString *script = g_string_new("#!/usr/bin/env bash\n"
                                   "folder=$(dirname -- \"$(realpath -- \"$0\")\")\nexec");
    g_autofree char *here = absolute("./");
    const char *program = program_invocation_name;
    if (strchr(program, '/') && !g_path_is_absolute(program))
        append_shell_path(script, here); /* the line's first word goes on from it */
    else
        g_string_append_c(script, ' ');
    if (case_name)
        g_string_append_printf(line, " \"$folder/%s\"", case_name);
    g_string_append_printf(script, "%s -o \"$folder\" \"$@\"\n", line->str);
    return script;
}

static bool write_script(FILE *file, void *text)
{
    fputs(text, file);
    struct stat status;
    if (fstat(fileno(file), &status) == 0) /* whoever may read it may run it */
        fchmod(fileno(file), status.st_mode | (status.st_mode & 0444) >> 2);
    return true;
}

bool add_replay(output *o, const options *given, const char *case_name, GString *report,
                GError **error)
{
    g_autofree char *case_path = evidence_path(o, case_name);
    g_autofree char *script_path = evidence_path(o, SCRIPT_NAME);
    g_autoptr(GString) line = replay_command(given, case_name);
    if (case_name)
        append_shell_path(line, case_path);
    if (given->output_folder)
        append_shell_path(g_string_append(line, " -o"), given->output_folder);
    g_string_append_printf(report, "Replay    %s\n          or", line->str);
    append_shell_path(report, script_path);
    g_string_append_c(report, '\n');
    g_autoptr(GString) script = replay_script(given, case_name);
    return output_add(o, SCRIPT_NAME, write_script, script->str, error);
}

const char *report_mismatch_wave(const output *o, GString *report)
{
    g_autofree char *converter = g_find_program_in_path("vcd2fst");
    g_autofree char *path = evidence_path(o, MISMATCH_LAYOUT);
    append_shell_path(g_string_append(report, "Waveform  gtkwave"), path);
    g_string_append(report, converter ? "\n"
                                      : "\n          It is " VCD_NAME ", since FST needs vcd2fst "
                                        "(apt-get install gtkwave).\n");
    return converter ? FST_NAME : VCD_NAME;
}

waveform *open_asked_wave(const trace_options *asked, GError **error)
{
    waveform *wave = waveform_open(asked->wave, asked->limit, false, error);
    g_autofree char *layout_name = wave ? g_path_get_basename(waveform_layout_path(wave)) : NULL;
    if (wave && g_str_equal(layout_name, MISMATCH_LAYOUT)) {
        input_error(error, asked->wave, 0, "is the name of a failure's own waveform");
        g_clear_pointer(&wave, waveform_free);
    }
    return wave;
}
