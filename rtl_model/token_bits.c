#include "rtl_model/token_bits.h"

#include "pipeline/raster/tokens.h"

enum { LEVEL_TAG, LEVEL_LIVE, LEVEL_FIRST_QUAD, LEVELS = LEVEL_FIRST_QUAD + MAX_BUNDLE_QUADS };

static bool is_format(const token_format *format, const token_format *other)
{
    return g_str_equal(format->name, other->name);
}

static uint32_t struct_bits(const token_format *format)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < format->count; i++)
        bits += packed_field_bits(&format->fields[i]);
    return bits;
}

uint32_t packed_field_bits(const token_field *field)
{
    const token_format *type = field->format();
    return field->elements *
           (type->kind == FORMAT_STRUCT ? struct_bits(type) : type->count * field->bits);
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
            .level = is_format(type, token_tag_format())     ? LEVEL_TAG
                     : is_format(type, quad_pixels_format()) ? LEVEL_FIRST_QUAD + i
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

/* Into bits that are still 0. */
ALWAYS_INLINE void put_value(const packed_number *number, uint64_t value, uint32_t *words)
{
    const uint32_t shift = number->position % 32;
    uint32_t *word = words + number->position / 32;
    value &= low_bits(number->bits);
    *word |= (uint32_t)(value << shift);
    for (uint32_t done = 32 - shift; done < number->bits; done += 32)
        *++word |= (uint32_t)(value >> done);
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

token_layout *token_layout_new(const token_format *format)
{
    token_layout *layout = g_new0(token_layout, 1);
    layout->format = format;
    layout->bits = struct_bits(format);
    layout->words = divide_up(layout->bits, 32);
    layout->has_pixels = is_format(format, fragment_bundle_format());

    GArray *numbers = g_array_new(false, false, sizeof(packed_number));
    list_struct(numbers, format, (packed_number){.bits = layout->bits, .level = LEVEL_LIVE});
    layout->count = numbers->len;
    layout->numbers = (packed_number *)g_array_free(numbers, false);

    layout->masks = g_new0(uint32_t, LEVELS * layout->words);
    for (const packed_number *n = layout->numbers; n < layout->numbers + layout->count; n++)
        for (uint32_t level = n->level; level < LEVELS; level++)
            put_value(n, UINT64_MAX, layout->masks + level * layout->words);
    return layout;
}

void token_layout_free(token_layout *layout)
{
    for (uint32_t i = 0; i < layout->count; i++)
        g_free(layout->numbers[i].name);
    g_free(layout->numbers);
    g_free(layout->masks);
    g_free(layout);
}

/* The host is little-endian. Constant sizes make each copy one load. */
ALWAYS_INLINE uint64_t load_number(const char *at, uint32_t size)
{
    uint64_t value = 0;
    if (size == 4)
        memcpy(&value, at, 4);
    else if (size == 1)
        memcpy(&value, at, 1);
    else if (size == 2)
        memcpy(&value, at, 2);
    else
        memcpy(&value, at, 8);
    return value;
}

void token_pack(const token_layout *layout, const void *token, uint32_t *words)
{
    memset(words, 0, layout->words * sizeof *words);
    const packed_number *end = layout->numbers + layout->count;
    for (const packed_number *n = layout->numbers; n < end; n++)
        put_value(n, load_number((const char *)token + n->offset, n->size), words);
}

uint32_t token_level(const token_layout *layout, const void *token)
{
    const token_tag *tag = token;
    if (tag->kind != TOKEN_DATA || tag->dead)
        return LEVEL_TAG;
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
