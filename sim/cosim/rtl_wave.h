/* cosim's --wave: every signal of the RTL, as Verilator dumps them. */
#pragma once

#include <stdio.h>

#include "rtl_model/lockstep.h"
#include "sim/cli/trace_options.h"
#include "sim/cosim/c_model.h"

typedef struct rtl_wave rtl_wave;

/* The options must outlive it, and it the model. */
rtl_wave *rtl_wave_open(const trace_options *asked, GError **error);
void rtl_wave_free(rtl_wave *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rtl_wave, rtl_wave_free)

/* The model must have been built for tracing, and step before this probe in each cycle. */
void rtl_wave_watch(rtl_wave *w, const c_model *c, verilated_model *model);

/* Commits the files and tells of them. A waveform that ran out of room is kept, but is an error.
 * `failed` may be NULL. */
bool rtl_wave_finish(rtl_wave *w, const bench *b, const lockstep *failed, FILE *out,
                     GError **error);
