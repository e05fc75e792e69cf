/* A Verilated module `bench`, loaded from a shared library. Its ports are
 *
 *     input logic clk_i, rst_ni;  input logic [32 I - 1:0] in_i;  output logic [32 O - 1:0] out_o;
 *
 * with I and O at least 3. It registers in_i before use, so a cycle needs one evaluation. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "rtl_model/bridge/bridge.h"

typedef struct verilated_model verilated_model;

/* What registers hold before the reset. Any other seed gives random bits of its own. */
enum { POWER_ON_ZEROS, POWER_ON_ONES, POWER_ON_RANDOM };

typedef struct {
    uint64_t seed;
    bool quiet; /* drop what the RTL displays, which otherwise goes to stdout */
} power_on;

/* For any seed of the user's. */
static inline power_on random_power_on(uint64_t seed, bool quiet)
{
    return (power_on){POWER_ON_RANDOM + seed % (UINT64_MAX - POWER_ON_RANDOM), quiet};
}

/* A new instance, just out of reset. If the reset failed, the first step says so. */
verilated_model *verilated_model_start(const char *library, power_on how, GError **error);

void verilated_model_close(verilated_model *m);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(verilated_model, verilated_model_close)

/* The words of in_i and out_o, lowest first. They stay in place. */
uint32_t *verilated_model_inputs(verilated_model *m);
const uint32_t *verilated_model_outputs(const verilated_model *m);

/* A rising edge, which ends one cycle and starts the next with the inputs as they are. Returns
 * NULL, or why the model can go no further: a failed assertion, a $finish, logic that never
 * settles, a loop that never ends. */
const char *verilated_model_step(verilated_model *m);

/* Runs the RTL's `final` blocks. Returns as a step does. */
const char *verilated_model_finish(verilated_model *m);

/* Verilator's coverage data, of a model that was built to count. Returns NULL, or why not. */
const char *verilated_model_write_coverage(verilated_model *m, const char *path);

/* Gives the tracer every signal in the present cycle, of a model that was built to trace and can go
 * on. Returns whether it did. The tracer must be the same each time. */
bool verilated_model_dump(verilated_model *m, const bridge_tracer *tracer);
