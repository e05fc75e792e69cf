/* The waveform of a failure: the C model's links and the RTL's, side by side. */
#pragma once

#include "rtl_model/lockstep.h"
#include "sim/cosim/evidence_files.h"

/* Adds a .fst or .vcd file of this name, and its layout. */
bool add_mismatch_wave(output *o, const char *name, const bench *b, const lockstep *failed,
                       GError **error);
