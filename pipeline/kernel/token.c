#include "pipeline/kernel/token.h"

uint32_t packed_bits(const token_format *format)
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
           (type->kind == FORMAT_STRUCT ? packed_bits(type) : type->count * field->bits);
}
