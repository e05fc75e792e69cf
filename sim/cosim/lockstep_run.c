#include "sim/cosim/lockstep_run.h"

static void add_probe(lockstep_run *run, const run_plan *plan, const c_model *c, power_on how,
                      uint64_t most_outputs)
{
    verilated_model *model = design_start(plan->design, how);
    run->model = run->model ? run->model : model;
    run->power_ons[run->probe_count] = how;
    /* These two follow the step, as the clock calls the newest probe first. */
    if (plan->wave && model == run->model)
        rtl_wave_watch(plan->wave, c, model);
    if (plan->benchmark)
        benchmark_watch(plan->benchmark, c->board, verilated_model_inputs(model));
    run->probes[run->probe_count++] = lockstep_watch(
        (lockstep_setup){plan->design->bench, model, c->board, c->gpu, most_outputs});
}

static void add_probes(lockstep_run *run, const run_plan *plan, const c_model *c)
{
    add_probe(run, plan, c, plan->only ? *plan->only : random_power_on(plan->seed, plan->is_trial),
              UINT64_MAX);
    if (!plan->only) {
        add_probe(run, plan, c, (power_on){POWER_ON_ZEROS, true}, EXTRA_POWER_ON_OUTPUTS);
        add_probe(run, plan, c, (power_on){POWER_ON_ONES, true}, EXTRA_POWER_ON_OUTPUTS);
    }
    if (!plan->is_trial) {
        run->recorder = stimulus_recorder_watch(c->board);
        run->hard_cases = hard_cases_watch(c->board);
    }
}

static cycle first_failure(const lockstep *l)
{
    return lockstep_failed(l) ? lockstep_failed(l)->at : NEVER;
}

static void find_failure(lockstep_run *run)
{
    uint32_t first = 0;
    for (uint32_t i = 1; i < run->probe_count; i++)
        if (first_failure(run->probes[i]) < first_failure(run->probes[first]))
            first = i;
    const cycle at = first_failure(run->probes[first]);
    if (at == NEVER)
        return;
    run->failed = run->probes[first];
    run->failed_power_on = run->power_ons[first];
    for (uint32_t i = 0; i < run->probe_count; i++)
        run->depends_on_power_on |=
            first_failure(run->probes[i]) > at && lockstep_cycles(run->probes[i]) > at + 1;
}

lockstep_run *lockstep_run_play(const run_plan *plan)
{
    lockstep_run *run = g_new0(lockstep_run, 1);
    g_auto(c_model) c = c_model_new(plan->design->config, plan->input);
    gpu_clock *clock = c.board->clock;
    add_probes(run, plan, &c);

    const double start = cpu_seconds();
    const bool whole = c_model_play(&c, "Lockstep", plan->max_cycles, &run->stop);
    run->seconds = cpu_seconds() - start;
    run->cycles = clock->now;
    if (whole) /* the RTL must fall silent too */
        clock_run(clock, clock->now + TAIL_CYCLES);
    lockstep_finish(run->probes[0], whole);
    find_failure(run);
    return run;
}

void lockstep_run_free(lockstep_run *run)
{
    for (uint32_t i = 0; i < run->probe_count; i++)
        lockstep_free(run->probes[i]);
    g_clear_pointer(&run->recorder, stimulus_recorder_free);
    g_clear_pointer(&run->hard_cases, hard_cases_free);
    g_clear_error(&run->stop);
    g_free(run);
}
