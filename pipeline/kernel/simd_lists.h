/* Moving scattered values into a vector, and chosen lanes out to a list. */
#pragma once

#include "pipeline/kernel/simd.h"

/* Plain loads: AVX2's own gather made the whole sampler 14% slower on Zen 4. */
ALWAYS_INLINE u32x8 u32x8_gather(const uint32_t *base, const uint32_t *at)
{
    RETURN_LANES(u32x8,
                 ((u32x8){base[at[0]], base[at[1]], base[at[2]], base[at[3]], base[at[4]],
                          base[at[5]], base[at[6]], base[at[7]]}),
                 base[at[lane]]);
}

#ifdef __AVX2__
/* Byte i of PACKED_LANES[bits] is the number of the i-th set bit. */
#define PLACE(bits, lane)                    \
    ((uint64_t)((bits) >> (lane)&1) * (lane) \
     << 8 * __builtin_popcount((bits) & ((1 << (lane)) - 1)))
#define PACK_1(b)                                                                        \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | \
     PLACE(b, 7))
#define PACK_4(b) PACK_1(b), PACK_1((b) + 1), PACK_1((b) + 2), PACK_1((b) + 3)
#define PACK_16(b) PACK_4(b), PACK_4((b) + 4), PACK_4((b) + 8), PACK_4((b) + 12)
#define PACK_64(b) PACK_16(b), PACK_16((b) + 16), PACK_16((b) + 32), PACK_16((b) + 48)
static const uint64_t PACKED_LANES[256] = {PACK_64(0), PACK_64(64), PACK_64(128), PACK_64(192)};
#endif

/* Appends the lanes whose bits are `chosen` to a list, and returns its new end. It may write a
 * whole vector. */
ALWAYS_INLINE int32_t *i32x8_append(int32_t *end, i32x8 values, uint32_t chosen)
{
#ifdef __AVX2__
    const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(PACKED_LANES[chosen]));
    *(i32x8 *)end = i32x8_permute(values, (i32x8)lanes);
    return end + __builtin_popcount(chosen);
#else
    for (; chosen; chosen &= chosen - 1)
        *end++ = values[__builtin_ctz(chosen)];
    return end;
#endif
}
