/* Tokens as the RTL holds them: the packed structs of raster_pkg.sv, in words from the lowest. */
#pragma once

#include <glib.h>
#include <string.h>

#include "pipeline/kernel/token.h"

/* One lane of one element of a field. */
typedef struct {
    char *name; /* as in the RTL: extras.weight1[2] */
    token_format_kind kind;
    uint32_t offset, size;   /* bytes, in the C struct */
    uint32_t position, bits; /* in the packed struct */
    uint32_t level;          /* it counts in tokens of this level or higher */
} packed_number;

typedef struct {
    const token_format *format;
    uint32_t bits, words; /* with zeros up to a whole u32x4 */
    uint32_t count;
    packed_number *numbers; /* in the order of their declarations */
    bool has_tag, has_pixels, has_distances;
    uint32_t *masks; /* for each level, the bits that count */
    uint32_t piece_count;
    struct packed_piece *pieces;
} token_layout;

token_layout *token_layout_new(const token_format *format);
void token_layout_free(token_layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(token_layout, token_layout_free)

/* It reads whole words, as a link's slot allows whatever its token's size. */
void token_pack(const token_layout *layout, const void *token, uint32_t *words);
uint64_t packed_value(const packed_number *number, const uint32_t *words);

/* How much of a link's token counts: of a marker or a dead token only the tag, of a fragment_bundle
 * no pixels past its count, and of a classified_primitive no distances unless it needs a cut. */
uint32_t token_level(const token_layout *layout, const void *token);

static inline const uint32_t *token_mask(const token_layout *layout, uint32_t level)
{
    return layout->masks + level * layout->words;
}

ALWAYS_INLINE u32x4 four_words_at(const uint32_t *words)
{
    u32x4 four;
    memcpy(&four, words, sizeof four);
    return four;
}

/* Of a link's token. What does not count becomes 0, and signed numbers keep only their bits. */
void token_unpack(const token_layout *layout, const uint32_t *words, void *token);
