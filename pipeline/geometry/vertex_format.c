#include "pipeline/geometry/vertex_format.h"

#include "pipeline/kernel/simd.h"

typedef struct {
    const uint8_t *base;
    uint32_t stride;
    const uint32_t *indices;
    uint32_t count;
} vertex_list;

typedef union {
    float f32;
    uint8_t u8;
    int8_t i8;
    uint16_t u16;
    int16_t i16;
    uint32_t u32;
    int32_t i32;
} raw_component;

ALWAYS_INLINE float read_component(component_type type, const uint8_t *bytes)
{
    raw_component raw = {0};
    memcpy(&raw, bytes, component_bytes(type));
    switch (type) {
    default:
        break;
    case COMPONENT_U8:
        return raw.u8;
    case COMPONENT_I8:
        return raw.i8;
    case COMPONENT_U16:
        return raw.u16;
    case COMPONENT_I16:
        return raw.i16;
    case COMPONENT_U32:
        return (float)raw.u32;
    case COMPONENT_I32:
        return (float)raw.i32;
    }
    return raw.f32;
}

ALWAYS_INLINE float decode_component(vertex_format format, const uint8_t *vertex, size_t component)
{
    static const float largest[] = {
        [COMPONENT_U8] = UINT8_MAX,          [COMPONENT_I8] = INT8_MAX,
        [COMPONENT_U16] = UINT16_MAX,        [COMPONENT_I16] = INT16_MAX,
        [COMPONENT_U32] = (float)UINT32_MAX, [COMPONENT_I32] = (float)INT32_MAX,
    };
    if (component >= format.components)
        return component == 3 ? 1.0f : 0.0f;
    const float value =
        read_component(format.type, vertex + component * component_bytes(format.type));
    if (format.type == COMPONENT_F32 || !format.normalized)
        return value;
    const float fraction = value / largest[format.type];
    return fraction > -1 ? fraction : -1;
}

/* Whatever is constant in `format` folds away. */
ALWAYS_INLINE void decode_list(vertex_format format, vertex_list list, float *const rows[4])
{
    float *x = rows[0], *y = rows[1], *z = rows[2], *w = rows[3];
    for (uint32_t i = 0; i < list.count; i++) {
        const uint8_t *vertex = list.base + (size_t)list.indices[i] * list.stride;
        x[i] = decode_component(format, vertex, 0);
        y[i] = decode_component(format, vertex, 1);
        z[i] = decode_component(format, vertex, 2);
        w[i] = decode_component(format, vertex, 3);
    }
}

void vertex_decode(vertex_format format, const uint8_t *base, uint32_t stride,
                   const uint32_t *indices, uint32_t count, float *const rows[4])
{
    const vertex_list list = {base, stride, indices, count};
#define DECODE_AS(constant_type)                                                                \
    case constant_type:                                                                         \
        decode_list(                                                                            \
            (vertex_format){constant_type, format.components, .normalized = format.normalized}, \
            list, rows);                                                                        \
        break
    switch (format.type) {
        DECODE_AS(COMPONENT_F32);
        DECODE_AS(COMPONENT_U8);
        DECODE_AS(COMPONENT_I8);
        DECODE_AS(COMPONENT_U16);
        DECODE_AS(COMPONENT_I16);
        DECODE_AS(COMPONENT_U32);
        DECODE_AS(COMPONENT_I32);
    default:
        break;
    }
#undef DECODE_AS
}
