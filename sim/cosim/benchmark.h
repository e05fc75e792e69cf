/* Lockstep's cost, beside that of the Verilated RTL alone and of the C model alone. */
#pragma once

#include <stdio.h>

#include "sim/cosim/c_model.h"
#include "sim/cosim/design.h"

typedef struct benchmark benchmark;

benchmark *benchmark_new(const design *d, power_on how);
void benchmark_free(benchmark *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(benchmark, benchmark_free)

/* Adds a probe that records these inputs of a model in each cycle. Every so often it times another
 * instance on them, so that both meet the same noise. */
void benchmark_watch(benchmark *b, const board *c_board, const uint32_t *inputs);

/* `seconds` are those of the whole run that it watched. It plays the input on the C model too. */
void benchmark_print(const benchmark *b, cosim_input source, cycle cycles, double seconds,
                     FILE *out);
