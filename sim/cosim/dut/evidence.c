#include "sim/cosim/dut/evidence.h"

#include <inttypes.h>

#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cosim/dut/diagnosis.h"
#include "sim/cosim/dut/failure_picture.h"
#include "sim/cosim/dut/failure_text.h"
#include "sim/cosim/dut/shrink.h"
#include "sim/cosim/dut/triangle_file.h"
#include "sim/cosim/dut/wave.h"
#include "sim/cosim/evidence_files.h"
#include "sim/report/png_file.h"
#include "sim/util/shell.h"
#include "sim/util/text.h"

enum { PLAIN_SIDE = 64 };

static void print_failure(const dut_play *p, FILE *out)
{
    g_autofree char *headline = dut_failure_headline(p);
    g_autofree char *printable = printable_text(headline, false);
    g_autofree char *pixels = dut_failure_pixels(p);
    fprintf(out, "  %s\n%s", printable, pixels);
}

static bool add_picture(output *o, const dut_play *p, GString *report, GError **error)
{
    const account *a = dut_failed_account(p);
    if (!a)
        return true;
    rectangle shown;
    g_autoptr(picture) image = dut_failure_picture(p, a, &shown);
    g_autofree char *path = evidence_path(o, MISMATCH_PICTURE);
    append_shell_path(g_string_append(report, "Picture  "), path);
    g_string_append_printf(report, "   (x %d to %d, y %d to %d)\n          " PICTURE_KEY "\n",
                           shown.x0, shown.x1 - 1, shown.y0, shown.y1 - 1);
    return add_png_file(o, MISMATCH_PICTURE, 0, image, error);
}

static bool add_waveform(output *o, const dut_play *p, GString *report, GError **error)
{
    g_autofree char *draft = output_reserve(o, report_mismatch_wave(o, report));
    g_free(output_reserve(o, MISMATCH_LAYOUT));
    wave_window window = dut_failure_window(p);
    g_string_append_printf(report, "          Its marker is on cycle %s.\n",
                           grouped(window.marker).text);
    waveform *wave = waveform_open(draft, (uint64_t)DEFAULT_WAVE_LIMIT_GB << 30, false, error);
    const bool written = wave && dut_record_wave(p->plan, wave, &window, error);
    g_clear_pointer(&wave, waveform_free);
    return written;
}

/* A run that has no pixel to compare never passes, but a case must once its fault is mended. So
 * such a case ends with a plain triangle, in both windings. */
static bool add_case(output *o, const dut_play *shrunk, GError **error)
{
    const dut_map *map = shrunk->plan.map;
    g_auto(dut_stimulus) s = dut_stimulus_part(map, shrunk->plan.stimulus, 0, UINT64_MAX);
    const int32_t side = (int32_t)MIN(map->limits.max_size, PLAIN_SIDE) * SUBPIXELS;
    for (int i = 1; !shrunk->score.has_required && !s.spans && i <= 2; i++) {
        dut_triangle plain = {.starts_burst = true, .ready = ALWAYS_READY};
        plain.x[i] = plain.y[3 - i] = side;
        if (dut_admit(map, &plain))
            dut_stimulus_add(&s, &plain);
    }
    return output_add(o, MISMATCH_TRIANGLES, triangle_file_write, &s, error);
}

static bool add_files(const options *given, const dut_play *p, bool is_shrunk, output *o,
                      GString *report, GError **error)
{
    const bool keeps_case = replays_own_case(o, given);
    return add_picture(o, p, report, error) && add_waveform(o, p, report, error) &&
           (keeps_case || !is_shrunk || add_case(o, p, error)) &&
           (keeps_case ||
            add_replay(o, given, is_shrunk ? MISMATCH_TRIANGLES : NULL, report, error)) &&
           clear_evidence(o, given, error);
}

static void print_case(const dut_play *shrunk, FILE *out)
{
    const dut_stimulus *s = shrunk->plan.stimulus;
    g_autofree char *triangles = dut_case_text(shrunk->plan.map, s);
    fprintf(out, "\nShrunk to %s triangle%s:\n%s", grouped(s->count).text, plural(s->count),
            triangles);
    print_failure(shrunk, out);
}

bool dut_report_failure(const options *given, const dut_play *failed, output *o, FILE *out,
                        GError **error)
{
    const account *blamed = dut_failed_account(failed);
    if (blamed)
        fprintf(out, "\nFailed at triangle %s:\n", grouped(blamed->number).text);
    else
        fputs("\nFailed:\n", out);
    const bool can_replay = blamed && !failed->is_in_endless_loop;
    print_failure(failed, out);
    fflush(out); /* shrinking takes a while */

    g_auto(dut_stimulus) smallest = {0};
    g_autoptr(dut_play) shrunk = can_replay ? dut_shrink(failed, &smallest) : NULL;
    if (shrunk)
        print_case(shrunk, out);
    else if (can_replay)
        fprintf(out, "\nNot shrunk: %s.\n",
                is_interrupted() ? "interrupted" : "the last triangles alone do not fail");
    fflush(out);
    g_autofree char *diagnosis = can_replay ? dut_diagnose(failed, shrunk) : NULL;
    if (diagnosis)
        fprintf(out, "\n%s", diagnosis);

    g_autoptr(GString) report = g_string_new("\n");
    g_autoptr(GError) unwritten = NULL;
    if (add_files(given, shrunk ? shrunk : failed, shrunk, o, report, &unwritten))
        fputs(report->str, out);
    g_autofree char *headline = dut_failure_headline(failed);
    g_set_error(error, CHECK_ERROR, 0, "%s%s%.*s%s%s", headline, diagnosis ? ". " : "",
                diagnosis ? (int)strcspn(diagnosis, "\n") - 1 : 0, diagnosis ? diagnosis : "",
                unwritten ? "; and " : "", unwritten ? unwritten->message : "");
    return false;
}
