/* The arithmetic of the opcodes, on eight lanes at a time. It uses only operations that IEEE 754
 * defines exactly, so every host gives the same bits. */
#pragma once

#include <math.h>

#include "pipeline/kernel/simd.h"
#include "pipeline/shader/opcodes.h"

enum { GROUP_LANES = 8 };

/* Registers have no type: each opcode reads them its own way. */
typedef union {
    f32x8 f;
    i32x8 i;
    u32x8 u;
} lane_group;

typedef double f64x8 VECTOR(double, 8);

#define LEAST_NORMAL_EXPONENT (-126.0f)
/* Powers end here, so that scaling a dim highlight gives no subnormal, which slows the host. */
#define LEAST_POWER_EXPONENT (-100.0f)

ALWAYS_INLINE i32x8 is_nan(f32x8 x)
{
    return x != x; /* NOLINT(misc-redundant-expression) */
}

ALWAYS_INLINE f32x8 magnitude(f32x8 x)
{
    return (f32x8)((i32x8)x & INT32_MAX);
}

/* Flips the sign of `x` where `sign` is negative. */
ALWAYS_INLINE f32x8 with_sign_of(f32x8 x, f32x8 sign)
{
    return (f32x8)((i32x8)x ^ ((i32x8)sign & INT32_MIN));
}

ALWAYS_INLINE f32x8 one_where(i32x8 mask)
{
    return (f32x8)(mask & (i32x8)f32x8_splat(1));
}

/* NaN gives `low`. */
ALWAYS_INLINE f32x8 clamp_between(f32x8 x, float low, float high)
{
    return f32x8_min(f32x8_max(x, f32x8_splat(low)), f32x8_splat(high));
}

ALWAYS_INLINE f32x8 round_to_even(f32x8 x)
{
    const float whole = 0x1p23f; /* floats from here on have no fraction */
    const f32x8 size = magnitude(x);
    return f32x8_select(size < whole, with_sign_of((size + whole) - whole, x), x);
}

/* Conversions truncate and saturate; NaN gives 0. */
ALWAYS_INLINE i32x8 to_signed(f32x8 x)
{
    const i32x8 whole = __builtin_convertvector(clamp_between(x, -0x1p31f, 0x1.fffffep30f), i32x8);
    return i32x8_select(x >= 0x1p31f, i32x8_splat(INT32_MAX), whole) & ~is_nan(x);
}

ALWAYS_INLINE i32x8 to_unsigned(f32x8 x)
{
    const i32x8 high = to_signed(x - 0x1p31f) | INT32_MIN;
    return i32x8_select(x >= 0x1p31f, high, to_signed(x) & (x > 0));
}

ALWAYS_INLINE u32x8 signed_quotient(i32x8 a, i32x8 b)
{
    u32x8 quotient = {0};
    for (int i = 0; i < GROUP_LANES; i++)
        quotient[i] = b[i] ? (uint32_t)((int64_t)a[i] / b[i]) : 0;
    return quotient;
}

ALWAYS_INLINE u32x8 unsigned_quotient(u32x8 a, u32x8 b)
{
    u32x8 quotient = {0};
    for (int i = 0; i < GROUP_LANES; i++)
        quotient[i] = b[i] ? a[i] / b[i] : UINT32_MAX;
    return quotient;
}

ALWAYS_INLINE u32x8 remainder_of(u32x8 a, u32x8 b, u32x8 quotient)
{
    return (a - quotient * b) | (u32x8)(b == 0);
}

ALWAYS_INLINE f32x8 difference_across(f32x8 x)
{
    return __builtin_shufflevector(x, x, 1, 1, 3, 3, 5, 5, 7, 7) -
           __builtin_shufflevector(x, x, 0, 0, 2, 2, 4, 4, 6, 6);
}

ALWAYS_INLINE f32x8 difference_down(f32x8 x)
{
    return __builtin_shufflevector(x, x, 2, 3, 2, 3, 6, 7, 6, 7) -
           __builtin_shufflevector(x, x, 0, 1, 0, 1, 4, 5, 4, 5);
}

ALWAYS_INLINE f32x8 square_root(f32x8 x)
{
    RETURN_LANES(f32x8, _mm256_sqrt_ps(x), __builtin_sqrtf(x[lane]));
}

/* 2^x, or 0 where x < least. The nearest integer goes into the exponent, and the rest through the
 * Taylor series of e^t, grouped in pairs to shorten its chain of dependent steps. */
ALWAYS_INLINE f32x8 power_of_two(f32x8 x, float least)
{
    const f32x8 bounded = clamp_between(x, least, 128);
    const i32x8 whole = f32x8_round(bounded);
    const f32x8 t = (bounded - __builtin_convertvector(whole, f32x8)) * (float)M_LN2;
    const f32x8 t2 = t * t;
    const f32x8 high_terms = (1.0f / 24 + t * (1.0f / 120)) + t2 * (1.0f / 720);
    const f32x8 series = 1 + (t + t2 * ((0.5f + t * (1.0f / 6)) + t2 * high_terms));
    const i32x8 scaled = (i32x8)((u32x8)series + ((u32x8)whole << 23));
    return (f32x8)((scaled & (x >= least)) | is_nan(x));
}

/* log2(x); subnormals count as 0. With x = 2^e m and m within a factor of sqrt 2 of 1,
 * ln m = 2 atanh s = 2 (s + s^3/3 + ...), where s = (m - 1) / (m + 1). */
ALWAYS_INLINE f32x8 logarithm(f32x8 x)
{
    const i32x8 exponent = ((i32x8)magnitude(x) - (i32x8)f32x8_splat((float)M_SQRT1_2)) >> 23;
    const f32x8 m = (f32x8)((u32x8)magnitude(x) - ((u32x8)exponent << 23));
    const f32x8 s = (m - 1) / (m + 1);
    const f32x8 s2 = s * s;
    const float scale = (float)(2 / M_LN2);
    const f32x8 series = (scale + s2 * (scale / 3)) + s2 * s2 * (scale / 5 + s2 * (scale / 7));
    const f32x8 finite = __builtin_convertvector(exponent, f32x8) + s * series;
    const f32x8 positive = f32x8_select(x < INFINITY, finite, x);
    const f32x8 result = f32x8_select(x < 0x1p-126f, f32x8_splat(-INFINITY), positive);
    return (f32x8)((i32x8)result | (x < 0));
}

ALWAYS_INLINE f32x8 power(f32x8 base, f32x8 exponent)
{
    const f32x8 product = exponent * logarithm(base);
    return power_of_two((f32x8)((i32x8)product & (exponent != 0)), LEAST_POWER_EXPONENT);
}

/* sin(x + 2 pi phase). Whole turns are taken off in double precision, and the rest is folded into
 * t quarter turns, from 0 to 1. The Taylor series of sin(t pi / 2), rewritten as
 * t + t (1 - t^2) q(t^2), is exact at both ends. */
ALWAYS_INLINE f32x8 sine(f32x8 x, double phase)
{
    const double whole = 0x1.8p52;
    const f64x8 turns = __builtin_convertvector(x, f64x8) * (0.5 / M_PI) + phase;
    const f32x8 rest = __builtin_convertvector(turns - ((turns + whole) - whole), f32x8);
    const f32x8 half = f32x8_min(f32x8_splat(0.5f), magnitude(rest));
    const f32x8 t = f32x8_min(0.5f - half, half) * 4;
    const f32x8 t2 = t * t;
    const f32x8 high_terms = 4.5248555e-3f + t2 * (-1.568986e-4f + t2 * 3.5426e-6f);
    const f32x8 q = 0.57079633f + t2 * (-0.07516777f + t2 * high_terms);
    const f32x8 series = t + t * (1 - t2) * q;
    return with_sign_of(f32x8_min(f32x8_splat(1), series), rest);
}

/* compute_ADD(a, b, c) and so on. */
#define DEFINE_ARITHMETIC(name, sources, kind, pipe, expression)                 \
    ALWAYS_INLINE f32x8 compute_##name(lane_group a, lane_group b, lane_group c) \
    {                                                                            \
        (void)b;                                                                 \
        (void)c;                                                                 \
        return (f32x8)(expression);                                              \
    }
ARITHMETIC_OPCODES(DEFINE_ARITHMETIC)
