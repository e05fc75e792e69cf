/* One input played on the C model and the RTL in lockstep. */
#pragma once

#include "rtl_model/lockstep.h"
#include "sim/cosim/benchmark.h"
#include "sim/cosim/hard_cases.h"
#include "sim/cosim/rtl_wave.h"
#include "sim/cosim/stimulus_recorder.h"

/* Registers start with random bits. As one bit without a reset could be right by luck, two more
 * instances start with all zeros and all ones, and run for the first outputs. */
enum { POWER_ONS = 3, EXTRA_POWER_ON_OUTPUTS = 4096 };

typedef struct {
    const design *design;
    cosim_input input;
    uint64_t seed;        /* of the registers' random bits */
    const power_on *only; /* or NULL for all three */
    cycle max_cycles;
    bool is_trial;        /* quiet, without the recorder and the table of hard cases */
    benchmark *benchmark; /* may be NULL */
    rtl_wave *wave;       /* may be NULL */
} run_plan;

typedef struct {
    cycle cycles; /* that the C model took */
    double seconds;
    GError *stop; /* why the C model did not get to the end, or NULL */
    stimulus_recorder *recorder;
    hard_cases *hard_cases;
    verilated_model *model; /* of the first probe */
    uint32_t probe_count;
    lockstep *probes[POWER_ONS];
    power_on power_ons[POWER_ONS];

    const lockstep *failed; /* the probe that failed first, or NULL */
    power_on failed_power_on;
    bool depends_on_power_on; /* another probe passed that cycle */
} lockstep_run;

lockstep_run *lockstep_run_play(const run_plan *plan);
void lockstep_run_free(lockstep_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lockstep_run, lockstep_run_free)
