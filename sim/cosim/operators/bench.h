/* The bench around the float operators. They all take operands in the same cycles. */
#pragma once

#include "sim/cosim/operators/table.h"

enum { OPERATOR_LANES = 2, MOST_OPERATOR_CYCLES = 63 };

/* The words of in_i. */
typedef struct {
    struct {
        uint32_t a_low, a_high, b;
    } lanes[FLOAT_OPERATORS][OPERATOR_LANES];
    uint32_t enable;
} operator_inputs;

/* The words of out_o. */
typedef struct {
    uint32_t y[FLOAT_OPERATORS][OPERATOR_LANES];
    uint32_t cycles[FLOAT_OPERATORS]; /* from operands to their result, as float_pkg has them */
} operator_outputs;

/* In SystemVerilog. The caller frees it. */
char *operator_bench_text(void);
