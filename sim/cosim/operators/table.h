/* The float operators in each shape that the rasterizer uses, and what the host makes of them. */
#pragma once

#include "sim/cosim/operators/operands.h"

typedef enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, TO_FLOAT, TO_INTEGER } operation;

typedef struct {
    operation operation;
    const char *module;
    const char *parameters; /* besides Lanes, in SystemVerilog; may be NULL */
    const char *cycles;     /* a constant of float_pkg */
    int width, fraction;    /* of a conversion's integer */
} float_operator;

enum { FLOAT_OPERATORS = 11 };
extern const float_operator float_operators[FLOAT_OPERATORS];

static inline bool takes_two(const float_operator *op)
{
    return op->operation != TO_FLOAT && op->operation != TO_INTEGER;
}

operands roll_operands(const float_operator *op, dice *d, uint64_t index);

/* A float's bits, or an integer's with its sign extended. */
uint32_t host_result(const float_operator *op, operands x);
