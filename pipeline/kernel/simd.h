/* Vector types, and the few operations that the compiler's vector extensions cannot spell.
 * Every branch of an operation gives the same bits. */
#pragma once

#include <stdint.h>
#include <string.h>

#if defined(__AVX2__) || defined(__FMA__)
#include <immintrin.h> /* which takes longer to compile than most files do */
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#ifdef __SANITIZE_ADDRESS__ /* whose checks, copied to every call, take minutes to compile */
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Vectors may point into any array of their elements. */
#define VECTOR(element, count) \
    __attribute__((vector_size(sizeof(element) * (count)), aligned(sizeof(element)), may_alias))
typedef float f32x4 VECTOR(float, 4);
typedef float f32x8 VECTOR(float, 8);
typedef double f64x4 VECTOR(double, 4);
typedef int32_t i32x4 VECTOR(int32_t, 4);
typedef int32_t i32x8 VECTOR(int32_t, 8);
typedef int64_t i64x4 VECTOR(int64_t, 4);
typedef uint32_t u32x4 VECTOR(uint32_t, 4);
typedef uint32_t u32x8 VECTOR(uint32_t, 8);
typedef uint64_t u64x4 VECTOR(uint64_t, 4);
typedef uint16_t u16x16 VECTOR(uint16_t, 16);
typedef uint8_t u8x16 VECTOR(uint8_t, 16);
typedef uint8_t u8x32 VECTOR(uint8_t, 32);

#define LOW_HALF(v) __builtin_shufflevector(v, v, 0, 1, 2, 3)
#define HIGH_HALF(v) __builtin_shufflevector(v, v, 4, 5, 6, 7)
#define JOIN_HALVES(low, high) __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7)

ALWAYS_INLINE f32x8 f32x8_splat(float x)
{
    return (f32x8){x, x, x, x, x, x, x, x};
}

ALWAYS_INLINE i32x8 i32x8_splat(int32_t x)
{
    return (i32x8){x, x, x, x, x, x, x, x};
}

/* GCC spends three instructions on JOIN_HALVES where the halves come from conversions. */
ALWAYS_INLINE f32x8 f32x8_from_doubles(f64x4 low, f64x4 high)
{
#ifdef __AVX2__
    return _mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low));
#else
    return JOIN_HALVES(__builtin_convertvector(low, f32x4), __builtin_convertvector(high, f32x4));
#endif
}

/* These two work within each half. */
ALWAYS_INLINE f32x8 interleave_low(f32x8 a, f32x8 b)
{
    return __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
}

ALWAYS_INLINE f32x8 interleave_high(f32x8 a, f32x8 b)
{
    return __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
}

ALWAYS_INLINE void f32x4_transpose(f32x4 v[4])
{
    const f32x4 low01 = __builtin_shufflevector(v[0], v[1], 0, 4, 1, 5);
    const f32x4 high01 = __builtin_shufflevector(v[0], v[1], 2, 6, 3, 7);
    const f32x4 low23 = __builtin_shufflevector(v[2], v[3], 0, 4, 1, 5);
    const f32x4 high23 = __builtin_shufflevector(v[2], v[3], 2, 6, 3, 7);
    v[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
    v[1] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
    v[2] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
    v[3] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
}

/* In every select, each lane of `mask` is all ones or all zeros. */
ALWAYS_INLINE i32x4 i32x4_select(i32x4 mask, i32x4 yes, i32x4 no)
{
    return (mask & yes) | (~mask & no);
}

ALWAYS_INLINE f32x4 f32x4_abs(f32x4 x)
{
    return (f32x4)((i32x4)x & INT32_MAX);
}

ALWAYS_INLINE f32x8 f32x8_abs(f32x8 x)
{
    return (f32x8)((i32x8)x & INT32_MAX);
}

ALWAYS_INLINE i32x8 i32x8_select(i32x8 mask, i32x8 yes, i32x8 no)
{
    return (mask & yes) | (~mask & no);
}

ALWAYS_INLINE f32x8 f32x8_select(i32x8 mask, f32x8 yes, f32x8 no)
{
    return (f32x8)i32x8_select(mask, (i32x8)yes, (i32x8)no);
}

/* Clang needs telling for 16 lanes, or else moves the whole vector through memory for each. */
#ifdef __clang__
#define UNROLL_FOR_CLANG _Pragma("unroll")
#else
#define UNROLL_FOR_CLANG
#endif

/* The body of an operation: one AVX2 instruction, or else a loop over `lane`. Compilers vectorize
 * such a loop, whereas GCC takes apart a comparison of vectors wider than the host's. */
#ifdef __AVX2__
#define RETURN_LANES(type, avx2, each_lane) return (type)(avx2)
#else
#define RETURN_LANES(type, avx2, each_lane)                                  \
    type result;                                                             \
    UNROLL_FOR_CLANG                                                         \
    for (unsigned lane = 0; lane < sizeof result / sizeof result[0]; lane++) \
        result[lane] = (each_lane);                                          \
    return result
#endif

/* min and max give `b` where either operand is NaN. */
ALWAYS_INLINE f32x8 f32x8_min(f32x8 a, f32x8 b)
{
    RETURN_LANES(f32x8, _mm256_min_ps(a, b), a[lane] < b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE f32x8 f32x8_max(f32x8 a, f32x8 b)
{
    RETURN_LANES(f32x8, _mm256_max_ps(a, b), a[lane] > b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE i32x8 i32x8_min(i32x8 a, i32x8 b)
{
    RETURN_LANES(i32x8, _mm256_min_epi32((__m256i)a, (__m256i)b),
                 a[lane] < b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE i32x8 i32x8_max(i32x8 a, i32x8 b)
{
    RETURN_LANES(i32x8, _mm256_max_epi32((__m256i)a, (__m256i)b),
                 a[lane] > b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE u8x32 u8x32_min(u8x32 a, u8x32 b)
{
    RETURN_LANES(u8x32, _mm256_min_epu8((__m256i)a, (__m256i)b),
                 a[lane] < b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE u8x32 u8x32_max(u8x32 a, u8x32 b)
{
    RETURN_LANES(u8x32, _mm256_max_epu8((__m256i)a, (__m256i)b),
                 a[lane] > b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE i32x4 i32x4_min(i32x4 a, i32x4 b)
{
    RETURN_LANES(i32x4, _mm_min_epi32((__m128i)a, (__m128i)b),
                 a[lane] < b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE i32x4 i32x4_max(i32x4 a, i32x4 b)
{
    RETURN_LANES(i32x4, _mm_max_epi32((__m128i)a, (__m128i)b),
                 a[lane] > b[lane] ? a[lane] : b[lane]);
}

ALWAYS_INLINE i32x8 i32x8_equal(i32x8 a, i32x8 b)
{
    RETURN_LANES(i32x8, a == b, -(a[lane] == b[lane]));
}

ALWAYS_INLINE i32x8 i32x8_greater(i32x8 a, i32x8 b)
{
    RETURN_LANES(i32x8, a > b, -(a[lane] > b[lane]));
}

/* Each lane takes the lane of `table` that the low three bits of its `index` name. */
ALWAYS_INLINE i32x8 i32x8_permute(i32x8 table, i32x8 index)
{
    RETURN_LANES(i32x8, _mm256_permutevar8x32_epi32((__m256i)table, (__m256i)index),
                 table[index[lane] & 7]);
}

ALWAYS_INLINE f32x4 f32x4_replace_nan(f32x4 x, f32x4 other)
{
    RETURN_LANES(f32x4, _mm_blendv_ps(x, other, _mm_cmpunord_ps(x, x)),
                 __builtin_isnan(x[lane]) ? other[lane] : x[lane]);
}

ALWAYS_INLINE f32x8 f32x8_replace_nan(f32x8 x, f32x8 other)
{
    RETURN_LANES(f32x8, _mm256_blendv_ps(x, other, _mm256_cmp_ps(x, x, _CMP_UNORD_Q)),
                 __builtin_isnan(x[lane]) ? other[lane] : x[lane]);
}

/* Each is a load alone. For a splat of (*x)[i], GCC goes through registers and shuffles. */
ALWAYS_INLINE i32x8 i32x8_splat_lane(const i32x4 *x, int i)
{
    RETURN_LANES(i32x8, _mm256_broadcast_ss((const float *)x + i), (*x)[i]);
}

ALWAYS_INLINE f64x4 f64x4_splat_lane(const f64x4 *x, int i)
{
    RETURN_LANES(f64x4, _mm256_broadcast_sd((const double *)x + i), (*x)[i]);
}

ALWAYS_INLINE i64x4 i32x4_widen(i32x4 x)
{
    RETURN_LANES(i64x4, _mm256_cvtepi32_epi64((__m128i)x), x[lane]);
}

ALWAYS_INLINE i64x4 i32x4_multiply_wide(i32x4 a, i32x4 b)
{
    RETURN_LANES(i64x4, _mm256_mul_epi32((__m256i)i32x4_widen(a), (__m256i)i32x4_widen(b)),
                 (int64_t)a[lane] * b[lane]);
}

/* Whole numbers within 2^51 of zero fit in the fraction of this. */
#define WIDE_INT_OFFSET ((f64x4){0} + 0x1.8p52)

ALWAYS_INLINE f64x4 f64x4_from_wide_ints(i64x4 x)
{
    return (f64x4)(x + (i64x4)WIDE_INT_OFFSET) - WIDE_INT_OFFSET;
}

ALWAYS_INLINE i64x4 f64x4_to_wide_ints(f64x4 x)
{
    return (i64x4)(x + WIDE_INT_OFFSET) - (i64x4)WIDE_INT_OFFSET;
}

ALWAYS_INLINE f64x4 f64x4_from_ints(i32x4 x)
{
    RETURN_LANES(f64x4, _mm256_cvtepi32_pd((__m128i)x), x[lane]);
}

/* To -limit..limit. No lane may be NaN. */
ALWAYS_INLINE f64x4 f64x4_clamp(f64x4 x, double limit)
{
    RETURN_LANES(f64x4,
                 _mm256_max_pd(_mm256_min_pd(x, _mm256_set1_pd(limit)), _mm256_set1_pd(-limit)),
                 x[lane] > limit    ? limit
                 : x[lane] < -limit ? -limit
                                    : x[lane]);
}

/* a b + c, only for operands that leave nothing to round: fused or not, the bits are the same. */
ALWAYS_INLINE f64x4 f64x4_exact_multiply_add(f64x4 a, f64x4 b, f64x4 c)
{
#ifdef __FMA__
    return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

/* Clamps to 0..1; NaN gives 0. */
ALWAYS_INLINE f32x8 f32x8_saturate(f32x8 x)
{
    return f32x8_min(f32x8_max(x, f32x8_splat(0)), f32x8_splat(1));
}

/* The nearest integers, ties to even. Every lane must fit. */
ALWAYS_INLINE i32x4 f32x4_round(f32x4 x)
{
#ifdef __SSE2__
    return (i32x4)_mm_cvtps_epi32(x);
#else
    i32x4 rounded;
    for (int i = 0; i < 4; i++)
        rounded[i] = (int32_t)__builtin_rintf(x[i]);
    return rounded;
#endif
}

ALWAYS_INLINE i32x8 f32x8_round(f32x8 x)
{
#ifdef __AVX2__
    return (i32x8)_mm256_cvtps_epi32(x);
#else
    return JOIN_HALVES(f32x4_round(LOW_HALF(x)), f32x4_round(HIGH_HALF(x)));
#endif
}

ALWAYS_INLINE f32x8 f32x8_floor(f32x8 x)
{
#ifdef __AVX2__
    return _mm256_floor_ps(x);
#else
    const i32x8 sign = (i32x8)x & INT32_MIN;
    const i32x8 has_fraction = i32x8_greater((i32x8)f32x8_splat(0x1p23f), (i32x8)x ^ sign);
    const f32x8 small = (f32x8)((i32x8)x & has_fraction);
    i32x8 whole = __builtin_convertvector(small, i32x8);
    whole += (i32x8)(small + 0.0f - __builtin_convertvector(whole, f32x8)) >> 31;
    return f32x8_select(has_fraction, (f32x8)((i32x8) __builtin_convertvector(whole, f32x8) | sign),
                        x);
#endif
}

/* Bit i is the sign of lane i. */
ALWAYS_INLINE uint32_t i32x4_signs(i32x4 x)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_ps((__m128)x);
#else
    return (x[0] < 0) | (x[1] < 0) << 1 | (x[2] < 0) << 2 | (x[3] < 0) << 3;
#endif
}

ALWAYS_INLINE uint32_t i32x8_signs(i32x8 x)
{
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_ps((__m256)x);
#else
    return i32x4_signs(LOW_HALF(x)) | i32x4_signs(HIGH_HALF(x)) << 4;
#endif
}

/* The signs of the four low halves, and then of the four high ones. */
ALWAYS_INLINE uint32_t i32x8_signs_by_halves(const i32x8 x[4])
{
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_packs_epi16(_mm256_packs_epi32((__m256i)x[0], (__m256i)x[1]),
                           _mm256_packs_epi32((__m256i)x[2], (__m256i)x[3])));
#else
    uint32_t signs = 0;
    for (int i = 0; i < 4; i++)
        signs |= (i32x4_signs(LOW_HALF(x[i])) | i32x4_signs(HIGH_HALF(x[i])) << 16) << 4 * i;
    return signs;
#endif
}

/* Lane i is all ones where bit i is set. */
ALWAYS_INLINE i32x4 i32x4_from_bits(uint32_t bits)
{
    const i32x4 lanes = {1, 2, 4, 8};
    return (lanes & (int32_t)bits) == lanes;
}

ALWAYS_INLINE i32x8 i32x8_from_bits(uint32_t bits)
{
    const i32x8 lanes = {1, 2, 4, 8, 16, 32, 64, 128};
    return i32x8_equal(lanes & (int32_t)bits, lanes);
}
