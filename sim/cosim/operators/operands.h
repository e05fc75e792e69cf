/* Operands for the float operators: special values, then random ones weighted to the hard cases. */
#pragma once

#include <string.h>

#include "sim/cosim/random/dice.h"

/* A float's bits, or a signed integer, in `a`. */
typedef struct {
    int64_t a;
    uint32_t b;
} operands;

static inline float float_from_bits(int64_t bits)
{
    float value;
    memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
    return value;
}

static inline uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The b that gives this result with this a. */
typedef double operand_solver(double a, double result);

/* Each returns the set numbered `index`. The first sets are the same for any dice. */
operands roll_two_floats(dice *d, uint64_t index, operand_solver *solve);
operands roll_integer(dice *d, uint64_t index, int width);
operands roll_float_near_integers(dice *d, uint64_t index, int width, int fraction);
