#include "sim/cosim/operators/operands.h"

enum { FRACTION_BITS = 23, BIAS = 127, TOP_EXPONENT = 255 };
#define SIGN_BIT 0x80000000U

/* Each comes with either sign. */
static const uint32_t special_magnitudes[] = {
    0x00000000, 0x00000001, 0x00000002, 0x00000003, 0x00400000, 0x007FFFFF, /* zero, subnormals */
    0x00800000, 0x00800001, 0x00FFFFFF, 0x01000000,                         /* the least normals */
    0x33000000, 0x33800000, 0x33800001, 0x34000000,                         /* 1's last digit */
    0x3F000000, 0x3F7FFFFF, 0x3F800000, 0x3F800001, 0x3FC00000, 0x3FFFFFFF,
    0x40000000, 0x72FFFFFF, 0x73000000,             /* half of the greatest float's last digit */
    0x7E800000, 0x7F000000, 0x7F7FFFFE, 0x7F7FFFFF, /* the greatest */
    0x7F800000, 0x7F800001, 0x7FC00000, 0x7FFFFFFF, /* infinity, and NaNs of both kinds */
};
#define SPECIALS (2 * (uint64_t)COUNT_OF(special_magnitudes))

static uint32_t special(uint64_t index)
{
    return special_magnitudes[index / 2] | (index % 2 ? SIGN_BIT : 0);
}

static uint64_t low_bits(uint32_t count)
{
    return (UINT64_C(1) << count) - 1;
}

/* Uniform bits almost never make a tie, a long carry or a lone sticky bit. These often do. */
static uint64_t roll_digits(dice *d, uint32_t count)
{
    uint64_t digits = one_in(d, 3) ? 0 : roll(d);
    if (one_in(d, 2))
        digits &= ~low_bits(roll_below(d, count + 1));
    while (one_in(d, 3))
        digits ^= UINT64_C(1) << roll_below(d, count);
    if (one_in(d, 3))
        digits ^= low_bits(roll_below(d, count + 1));
    return digits & low_bits(count);
}

/* With a biased exponent from `low` to `high`. Those below 1 make subnormals. */
static uint32_t roll_float(dice *d, int low, int high)
{
    const int exponent = roll_between(d, low, high);
    uint32_t bits = (uint32_t)roll_digits(d, FRACTION_BITS);
    if (exponent < 1)
        bits >>= -exponent < FRACTION_BITS ? -exponent : FRACTION_BITS;
    else
        bits |= (uint32_t)(exponent < TOP_EXPONENT ? exponent : TOP_EXPONENT) << FRACTION_BITS;
    return bits | (one_in(d, 2) ? SIGN_BIT : 0);
}

static uint32_t roll_any_float(dice *d)
{
    switch (roll_below(d, 8)) {
    case 0:
        return special(roll_below(d, SPECIALS));
    case 1:
        return roll_float(d, -FRACTION_BITS, 3);
    case 2:
        return roll_float(d, TOP_EXPONENT - 3, TOP_EXPONENT);
    case 3:
        return roll_float(d, BIAS - 3, BIAS + 3);
    default:
        return roll_float(d, 0, TOP_EXPONENT);
    }
}

/* A float, or the tie between it and the next one away from zero. Often where a range ends. */
static double roll_result(dice *d)
{
    static const uint32_t ends[] = {0x00000000, 0x007FFFFF, 0x7F7FFFFF,
                                    0x80000000, 0x807FFFFF, 0xFF7FFFFF};
    const uint32_t bits = one_in(d, 4) ? PICK_FROM(d, ends) : roll_any_float(d);
    const double value = float_from_bits(bits);
    const double step = fabs(value - float_from_bits(bits ^ 1));
    return one_in(d, 2) ? value : value + copysign(step / 2, value);
}

static uint32_t roll_partner(dice *d, uint32_t a, operand_solver *solve)
{
    const int exponent = (int)((a & ~SIGN_BIT) >> FRACTION_BITS);
    switch (roll_below(d, 6)) {
    case 0:
        return roll_any_float(d);
    case 1: /* their digits overlap, or only just miss */
        return roll_float(d, exponent - 34, exponent + 34);
    case 2:
        return roll_float(d, exponent - 2, exponent + 2);
    case 3: { /* their first digits cancel */
        const uint32_t change = (uint32_t)roll_digits(d, 1 + roll_below(d, FRACTION_BITS));
        return (a - change) ^ (one_in(d, 2) ? SIGN_BIT : 0);
    }
    default: {
        const float b = (float)solve(float_from_bits(a), roll_result(d));
        /* Hosts differ in the NaNs that they make. */
        return isnan(b) ? a : bits_of_float(nudged(d, b, 1));
    }
    }
}

operands roll_two_floats(dice *d, uint64_t index, operand_solver *solve)
{
    if (index < SPECIALS * SPECIALS)
        return (operands){special(index / SPECIALS), special(index % SPECIALS)};
    if (one_in(d, 8)) {
        const uint64_t bits = roll(d);
        return (operands){(uint32_t)bits, (uint32_t)(bits >> 32)};
    }
    const uint32_t a = roll_any_float(d);
    return (operands){a, roll_partner(d, a, solve)};
}

/* The first are the powers of two, the numbers just below them, and the complements of both. */
operands roll_integer(dice *d, uint64_t index, int width)
{
    uint64_t bits;
    if (index < 4 * (uint64_t)width) {
        bits = ((UINT64_C(1) << index / 4) - index % 2) ^ (index & 2 ? UINT64_MAX : 0);
    } else {
        const uint32_t length = one_in(d, 3) ? (uint32_t)width : 1 + roll_below(d, (uint32_t)width);
        bits = roll_digits(d, length);
        bits = one_in(d, 2) ? bits : -bits;
    }
    return (operands){.a = (int64_t)(bits << (64 - width)) >> (64 - width)};
}

operands roll_float_near_integers(dice *d, uint64_t index, int width, int fraction)
{
    if (index < SPECIALS)
        return (operands){.a = special(index)};
    const int one = BIAS - fraction;
    return (operands){.a = one_in(d, 4) ? roll_any_float(d) : roll_float(d, one - 4, one + width)};
}
