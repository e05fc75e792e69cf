/* Random numbers that are the same on every host.
 *
 * C leaves the order of operands, arguments and initializers open, so no expression rolls twice,
 * except across && || and ?:. */
#pragma once

#include <math.h>

#include "pipeline/kernel/token.h"

typedef struct {
    uint64_t state;
} dice;

/* SplitMix64 */
static inline uint64_t roll(dice *d)
{
    uint64_t z = d->state += 0x9E3779B97F4A7C15ULL;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBULL;
    return z ^ z >> 31;
}

static inline uint32_t roll_below(dice *d, uint32_t count)
{
    return (uint32_t)((roll(d) >> 32) * count >> 32);
}

/* Both ends included. */
static inline int32_t roll_between(dice *d, int32_t low, int32_t high)
{
    return low + (int32_t)roll_below(d, (uint32_t)(high - low + 1));
}

static inline bool one_in(dice *d, uint32_t count)
{
    return roll_below(d, count) == 0;
}

static inline double roll_real(dice *d, double low, double high)
{
    return low + (high - low) * (double)(roll(d) >> 11) * 0x1p-53;
}

/* From 2^low to under 2^(high + 1), with each exponent as likely. */
static inline double roll_magnitude(dice *d, int low, int high)
{
    const double fraction = roll_real(d, 1, 2);
    return ldexp(fraction, roll_between(d, low, high));
}

static inline double either_sign(dice *d, double value)
{
    return one_in(d, 2) ? value : -value;
}

static inline double roll_signed(dice *d, int low, int high)
{
    const double magnitude = roll_magnitude(d, low, high);
    return either_sign(d, magnitude);
}

/* The float itself, or one up to `steps` floats away. */
static inline float nudged(dice *d, float value, int steps)
{
    const int chosen = roll_between(d, -steps, steps);
    for (int i = 0; i < __builtin_abs(chosen); i++)
        value = nextafterf(value, chosen < 0 ? -INFINITY : INFINITY);
    return value;
}

#define PICK_FROM(d, choices) ((choices)[roll_below(d, COUNT_OF(choices))])
