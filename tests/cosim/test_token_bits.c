#include <criterion/criterion.h>

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"
#include "rtl_model/token_bits.h"

enum { MOST_WORDS = 128 };

/* {kind, dead, slot, vertices, edges, back_facing, stipple, primitive_id, attributes} */
Test(token_bits, the_first_field_has_the_highest_bits)
{
    g_autoptr(token_layout) layout = token_layout_new(token_tag_format());
    const token_tag tag = {.kind = 2, .slot = 0x21, .primitive_id = 0x80000001, .attributes = 5};
    uint32_t words[MOST_WORDS];
    token_pack(layout, &tag, words);
    cr_expect_eq(layout->bits, 2 + 1 + 6 + 2 + 3 + 1 + 15 + 32 + 22);
    cr_expect_eq(words[0], 5 | 1U << 22);
    cr_expect_eq(words[1], 1U << (53 - 32));
    cr_expect_eq(words[2], 1U << (75 - 64) | 1U << (80 - 64) | 1U << (83 - 64));
}

/* Packing is against a copy of one bit at a time. */
Test(token_bits, every_bit_of_random_tokens_lands_in_its_place)
{
    const token_format *formats[] = {assembled_primitive_format(), window_primitive_format(),
                                     triangle_tile_format(), fragment_bundle_format(),
                                     state_load_format()};
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (size_t round = 0; round < 20 * COUNT_OF(formats); round++) {
        g_autoptr(token_layout) layout = token_layout_new(formats[round % COUNT_OF(formats)]);
        uint32_t token[MOST_WORDS], packed[MOST_WORDS], expected[MOST_WORDS] = {0};
        for (size_t i = 0; i < MOST_WORDS; i++)
            token[i] = packed[i] = g_rand_int(dice);
        for (const packed_number *n = layout->numbers; n < layout->numbers + layout->count; n++)
            for (uint32_t bit = 0; bit < n->bits; bit++) {
                const uint32_t from = 8 * n->offset + bit, to = n->position + bit;
                expected[to / 32] |= (token[from / 32] >> from % 32 & 1) << to % 32;
            }
        token_pack(layout, token, packed);
        cr_assert_arr_eq(packed, expected, layout->words * sizeof *packed);
    }
}

static uint32_t bits_that_count(const token_layout *layout, fragment_bundle token)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->words; i++)
        count += (uint32_t)__builtin_popcount(token_mask(layout, token_level(layout, &token))[i]);
    return count;
}

Test(token_bits, only_what_has_a_meaning_counts)
{
    enum { TAG = 84, GROUP = 10 + 10 + 3 + 2 * 4 * 4, QUAD = 4 * (24 + 32 + 32) };
    g_autoptr(token_layout) layout = token_layout_new(fragment_bundle_format());
    cr_expect_eq(bits_that_count(layout, (fragment_bundle){.tag.kind = MARKER_END}), TAG);
    cr_expect_eq(bits_that_count(layout, (fragment_bundle){.tag.dead = 1, .group.count = 2}), TAG);
    for (uint32_t quads = 0; quads <= MAX_BUNDLE_QUADS; quads++)
        cr_expect_eq(bits_that_count(layout, (fragment_bundle){.group.count = quads}),
                     TAG + GROUP + quads * QUAD);
}
