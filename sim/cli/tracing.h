/* The waveform and the timeline of a run. Without either, every step does nothing. */
#pragma once

#include "sim/cli/options.h"

typedef struct tracing tracing;

/* Checks the paths and the units, before any time is spent. The GPU must outlive it. */
tracing *tracing_open(const options *given, gpu *g, GError **error);
void tracing_free(tracing *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tracing, tracing_free)

/* Checks the trigger against the input, which must be at its start. */
bool tracing_check(tracing *t, input *in, GError **error);

/* Call before the first timed frame. Attaches the probes, or else a scout for the trigger. */
bool tracing_start(tracing *t, GError **error);
scout *tracing_scout(const tracing *t);

/* Call after the run. It replays the input for the cycles that the scout has found. Fails if a file
 * could not be written, or a whole run had no cycle of its window. */
bool tracing_finish(tracing *t, input *in, bool partial, GError **error);

/* Call when the results move from `folder` into one inside it. If the waveform or the timeline
 * would replace a file in `folder`, it moves with them. */
bool tracing_descend(tracing *t, const char *folder, const char *name, GError **error);

/* Why the waveform stopped the run, in words for the user; or NULL. The caller frees it. */
char *tracing_overflow(const tracing *t);

void tracing_print(const tracing *t, FILE *out);
bool tracing_commit(tracing *t, GError **error);

/* Whether results or a waveform may take this name. */
bool is_name_of_other_output(const char *path);
