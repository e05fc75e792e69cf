/* Vector arithmetic on the 8-bit channels of packed pixels, widened to 16 bits.
 * As in simd.h, every branch of an operation gives the same bits. */
#pragma once

#include "pipeline/kernel/simd.h"

ALWAYS_INLINE u8x16 u8x16_add_saturated(u8x16 a, u8x16 b)
{
#ifdef __SSE2__
    return (u8x16)_mm_adds_epu8((__m128i)a, (__m128i)b);
#else
    return (a + b) | (u8x16)(a + b < a);
#endif
}

ALWAYS_INLINE u16x16 u16x16_widen(u8x16 x)
{
    RETURN_LANES(u16x16, _mm256_cvtepu8_epi16((__m128i)x), x[lane]);
}

/* Every lane must fit. */
ALWAYS_INLINE u8x16 u16x16_narrow(u16x16 x)
{
#ifdef __AVX2__
    return (u8x16)_mm_packus_epi16((__m128i)LOW_HALF((i32x8)x), (__m128i)HIGH_HALF((i32x8)x));
#else
    return __builtin_convertvector(x, u8x16);
#endif
}

ALWAYS_INLINE u16x16 u16x16_min(u16x16 a, u16x16 b)
{
    RETURN_LANES(u16x16, _mm256_min_epu16((__m256i)a, (__m256i)b),
                 a[lane] < b[lane] ? a[lane] : b[lane]);
}

/* The high 16 bits of each product. */
ALWAYS_INLINE u16x16 u16x16_multiply_high(u16x16 a, u16x16 b)
{
    RETURN_LANES(u16x16, _mm256_mulhi_epu16((__m256i)a, (__m256i)b),
                 (uint32_t)a[lane] * b[lane] >> 16);
}
