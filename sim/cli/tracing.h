/* The waveform and the timeline of a run. Without either, every step does nothing. */
#pragma once

#include "sim/cli/options.h"

typedef struct tracing tracing;

/* Checks the paths and the units, before any time is spent. The GPU must outlive it. */
tracing *tracing_open(const options *given, gpu *g, GError **error);
void tracing_free(tracing *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tracing, tracing_free)

/* Finds the cycles to record, and attaches the probes. */
bool tracing_start(tracing *t, scene *s, GError **error);

/* Call after the run. Fails if a file could not be written, or a whole run had no cycle to record.
 */
bool tracing_finish(tracing *t, bool partial, GError **error);

/* Why the waveform stopped the run, in words for the user; or NULL. The caller frees it. */
char *tracing_overflow(const tracing *t);

void tracing_print(const tracing *t, FILE *out);
bool tracing_commit(tracing *t, GError **error);
