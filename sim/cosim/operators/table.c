#include "sim/cosim/operators/table.h"

#include "pipeline/raster/tokens.h"

#define DIVIDER(cycles) DIVIDE, "float_div", ".Cycles(" cycles ")", cycles, 0, 0
#define FROM_INTEGER(width) \
    TO_FLOAT, "int_to_float", ".Width(" #width ")", "ToFloatCycles", width, 0
#define TO_FIXED_POINT(width, fraction)                                                        \
    TO_INTEGER, "float_to_int", ".Width(" #width "), .Fraction(" #fraction ")", "ToIntCycles", \
        width, fraction

const float_operator float_operators[] = {
    {ADD, "float_add", NULL, "AddCycles", 0, 0},
    {SUBTRACT, "float_add", ".Subtract(1)", "AddCycles", 0, 0},
    {MULTIPLY, "float_mul", NULL, "MulCycles", 0, 0},
    {DIVIDER("MinDivCycles")},
    {DIVIDER("DivCycles")},
    {DIVIDER("MaxDivCycles")},
    {FROM_INTEGER(25)},
    {FROM_INTEGER(49)},
    {TO_FIXED_POINT(24, 8)},
    {TO_FIXED_POINT(24, 7)},
    {TO_FIXED_POINT(26, 0)},
};

static double addend_for(double a, double sum)
{
    return sum - a;
}

static double subtrahend_for(double a, double difference)
{
    return a - difference;
}

static double factor_for(double a, double product)
{
    return product / a;
}

static double divisor_for(double a, double quotient)
{
    return a / quotient;
}

operands roll_operands(const float_operator *op, dice *d, uint64_t index)
{
    static operand_solver *const solvers[] = {[ADD] = addend_for,
                                              [SUBTRACT] = subtrahend_for,
                                              [MULTIPLY] = factor_for,
                                              [DIVIDE] = divisor_for};
    if (op->operation == TO_FLOAT)
        return roll_integer(d, index, op->width);
    if (op->operation == TO_INTEGER)
        return roll_float_near_integers(d, index, op->width, op->fraction);
    return roll_two_floats(d, index, solvers[op->operation]);
}

static uint32_t canonical_bits(float value)
{
    return isnan(value) ? CANONICAL_NAN : bits_of_float(value);
}

static int32_t to_fixed_point(float value, int width, int fraction)
{
    const double limit = ldexp(1, width - 2);
    return isnan(value) ? 0 : (int32_t)rint(fmax(-limit, fmin(ldexp(value, fraction), limit)));
}

uint32_t host_result(const float_operator *op, operands x)
{
    const float a = float_from_bits(x.a), b = float_from_bits(x.b);
    switch (op->operation) {
    case ADD:
        return canonical_bits(a + b);
    case SUBTRACT:
        return canonical_bits(a - b);
    case MULTIPLY:
        return canonical_bits(a * b);
    case DIVIDE:
        return canonical_bits(a / b);
    case TO_FLOAT:
        return bits_of_float((float)x.a);
    default:
        return (uint32_t)to_fixed_point(a, op->width, op->fraction);
    }
}
