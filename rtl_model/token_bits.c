#include "rtl_model/token_bits.h"

#include "pipeline/raster/tokens.h"

enum { LEVEL_TAG, LEVEL_LIVE, LEVEL_FIRST_QUAD, LEVELS = LEVEL_FIRST_QUAD + MAX_BUNDLE_QUADS };
enum { LEVEL_CUT = LEVEL_LIVE + 1 };

/* Up to 32 bits of a number, within one word of the C struct. */
typedef struct packed_piece {
    uint32_t mask;
    uint8_t from_word, to_word, to_bit;
    uint8_t rotation; /* to the left, in 64 bits */
    uint8_t carry;    /* 32 if it fills its word */
} packed_piece;

static bool is_format(const token_format *format, const token_format *other)
{
    return g_str_equal(format->name, other->name);
}

static void list_struct(GArray *numbers, const token_format *format, packed_number place);

/* `place` is that of the field, whose element 0 has the lowest bits. */
static void list_field(GArray *numbers, const token_field *field, packed_number place)
{
    const token_format *type = field->format();
    const uint32_t lanes = type->kind == FORMAT_STRUCT ? 1 : type->count;
    const uint32_t count = field->elements * lanes;
    for (uint32_t i = 0; i < count; i++) {
        packed_number part = {
            .name = count > 1 ? g_strdup_printf("%s[%u]", place.name, i) : g_strdup(place.name),
            .kind = type->kind,
            .offset = place.offset + i / lanes * type->size + i % lanes * type->lane_size,
            .size = type->lane_size,
            .position = place.position + i * (place.bits / count),
            .bits = place.bits / count,
            .level = is_format(type, token_tag_format())       ? LEVEL_TAG
                     : is_format(type, quad_pixels_format())   ? LEVEL_FIRST_QUAD + i
                     : is_format(type, cut_distances_format()) ? LEVEL_CUT
                                                               : place.level,
        };
        if (type->kind == FORMAT_STRUCT) {
            list_struct(numbers, type, part);
            g_free(part.name);
        } else {
            g_array_append_val(numbers, part);
        }
    }
}

/* The first field has the highest bits. */
static void list_struct(GArray *numbers, const token_format *format, packed_number place)
{
    packed_number part = place;
    part.position += place.bits;
    for (const token_field *f = format->fields; f < format->fields + format->count; f++) {
        part.name = place.name ? g_strjoin(".", place.name, f->name, NULL) : g_strdup(f->name);
        part.offset = place.offset + f->offset;
        part.bits = packed_field_bits(f);
        part.position -= part.bits;
        list_field(numbers, f, part);
        g_free(part.name);
    }
}

static uint64_t low_bits(uint32_t count)
{
    return UINT64_MAX >> (64 - count);
}

uint64_t packed_value(const packed_number *number, const uint32_t *words)
{
    const uint32_t shift = number->position % 32;
    const uint32_t *word = words + number->position / 32;
    uint64_t value = *word >> shift;
    for (uint32_t done = 32 - shift; done < number->bits; done += 32)
        value |= (uint64_t) * ++word << done;
    return value & low_bits(number->bits);
}

static int by_position(const void *a, const void *b)
{
    const packed_piece *x = a, *y = b;
    return 32 * (x->to_word - y->to_word) + x->to_bit - y->to_bit;
}

/* The host is little-endian. */
static void list_pieces(token_layout *layout)
{
    GArray *pieces = g_array_new(false, false, sizeof(packed_piece));
    for (const packed_number *n = layout->numbers; n < layout->numbers + layout->count; n++)
        for (uint32_t done = 0; done < n->bits; done += 32) {
            const uint32_t bits = MIN(n->bits - done, 32), from = 8 * n->offset + done;
            const uint32_t to = n->position + done;
            const packed_piece piece = {.mask = (uint32_t)low_bits(bits) << from % 32,
                                        .from_word = from / 32,
                                        .to_word = to / 32,
                                        .to_bit = to % 32,
                                        .rotation = (to % 32 - from % 32) % 64,
                                        .carry = to % 32 + bits >= 32 ? 32 : 0};
            g_array_append_val(pieces, piece);
        }
    g_array_sort(pieces, by_position);
    layout->piece_count = pieces->len;
    layout->pieces = (packed_piece *)g_array_free(pieces, false);
}

static void make_masks(token_layout *layout)
{
    layout->masks = g_new0(uint32_t, LEVELS * layout->words);
    for (const packed_number *n = layout->numbers; n < layout->numbers + layout->count; n++)
        for (uint32_t level = n->level; level < LEVELS; level++)
            for (uint32_t bit = n->position; bit < n->position + n->bits; bit++)
                layout->masks[level * layout->words + bit / 32] |= 1U << bit % 32;
}

token_layout *token_layout_new(const token_format *format)
{
    token_layout *layout = g_new0(token_layout, 1);
    g_assert(format->size / 4 <= UINT8_MAX);
    layout->format = format;
    layout->bits = packed_bits(format);
    layout->words = 4 * divide_up(layout->bits + 1, 4 * 32); /* token_pack needs a spare bit */
    layout->has_tag = starts_with_tag(format);
    layout->has_pixels = is_format(format, fragment_bundle_format());
    layout->has_distances = is_format(format, classified_primitive_format());

    GArray *numbers = g_array_new(false, false, sizeof(packed_number));
    list_struct(numbers, format, (packed_number){.bits = layout->bits, .level = LEVEL_LIVE});
    layout->count = numbers->len;
    layout->numbers = (packed_number *)g_array_free(numbers, false);
    list_pieces(layout);
    make_masks(layout);
    return layout;
}

void token_layout_free(token_layout *layout)
{
    for (uint32_t i = 0; i < layout->count; i++)
        g_free(layout->numbers[i].name);
    g_free(layout->numbers);
    g_free(layout->masks);
    g_free(layout->pieces);
    g_free(layout);
}

/* Lockstep's inner loop. It has no branch but its own: a word is stored again with each piece. */
void token_pack(const token_layout *layout, const void *token, uint32_t *words)
{
    memset(words + layout->words - 4, 0, 4 * sizeof *words);
    uint64_t pending = 0;
    const packed_piece *end = layout->pieces + layout->piece_count;
    for (const packed_piece *p = layout->pieces; p < end; p++) {
        uint32_t source;
        memcpy(&source, (const char *)token + p->from_word * sizeof source, sizeof source);
        const uint64_t bits = source & p->mask;
        pending |= bits << p->rotation | bits >> (-p->rotation & 63);
        words[p->to_word] = (uint32_t)pending;
        pending >>= p->carry;
    }
    words[layout->bits / 32] = (uint32_t)pending;
}

uint32_t token_level(const token_layout *layout, const void *token)
{
    const token_tag *tag = token;
    if (layout->has_tag && (tag->kind != TOKEN_DATA || tag->dead))
        return LEVEL_TAG;
    if (layout->has_distances)
        return ((const classified_primitive *)token)->needs_cut ? LEVEL_CUT : LEVEL_LIVE;
    const fragment_bundle *bundle = token;
    return LEVEL_LIVE + (layout->has_pixels ? MIN(bundle->group.count, MAX_BUNDLE_QUADS) : 0);
}

static void unpack_up_to(uint32_t level, const token_layout *layout, const uint32_t *words,
                         void *token)
{
    memset(token, 0, layout->format->size);
    for (const packed_number *n = layout->numbers; n < layout->numbers + layout->count; n++)
        if (n->level <= level)
            memcpy((char *)token + n->offset, &(uint64_t){packed_value(n, words)}, n->size);
}

void token_unpack(const token_layout *layout, const uint32_t *words, void *token)
{
    unpack_up_to(LEVEL_LIVE, layout, words, token);
    unpack_up_to(token_level(layout, token), layout, words, token);
}
