/* The files that any failed check leaves in the output folder, and the command that replays it. */
#pragma once

#include "sim/cli/options.h"
#include "sim/report/output.h"

struct waveform;

#define MISMATCH_CASE "mismatch.rcase"
#define MISMATCH_TRIANGLES "mismatch.triangles"
#define MISMATCH_PICTURE "mismatch.png"
#define MISMATCH_LAYOUT "mismatch.gtkw"

/* Where a file will be after the commit. The caller frees it. */
char *evidence_path(const output *o, const char *name);

/* Whether the input is the folder's own case, which then stays, with its script. */
bool replays_own_case(const output *o, const options *given);

/* Adds the script, and tells of it. With no `case_name`, it plays the input as it was given. */
bool add_replay(output *o, const options *given, const char *case_name, GString *report,
                GError **error);

/* Tells of the waveform, and returns its name: an .fst, or without vcd2fst a .vcd. */
const char *report_mismatch_wave(const output *o, GString *report);

/* Commits the folder, without what an earlier failure left. */
bool clear_evidence(output *o, const options *given, GError **error);

/* For --wave, which must not take the name of a failure's own. */
struct waveform *open_asked_wave(const trace_options *asked, GError **error);
