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
    double f64;
} raw_component;

/* Once in a float's places, the exponent is only biased differently, even for subnormals. */
ALWAYS_INLINE float widen_half(uint16_t half)
{
    const raw_component magnitude = {.u32 = (half & 0x7FFFU) << 13};
    raw_component wide = {.f32 = magnitude.f32 * 0x1p112F};
    if ((half & 0x7C00) == 0x7C00)
        wide.u32 |= 0x7F800000;
    wide.u32 |= (half & 0x8000U) << 16;
    return wide.f32;
}

ALWAYS_INLINE float read_component(component_type type, const uint8_t *bytes)
{
    raw_component raw = {.f64 = 0};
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
    case COMPONENT_F16:
        return widen_half(raw.u16);
    case COMPONENT_F64:
        return (float)raw.f64;
    case COMPONENT_FIXED:
        return (float)raw.i32 * 0x1p-16F;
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
    if (format.type < COMPONENT_U8 || format.type > COMPONENT_I32 || !format.normalized)
        return value;
    const float fraction = value / largest[format.type];
    return fraction > -1 ? fraction : -1;
}

/* Whatever is constant in `format` folds away. */
ALWAYS_INLINE void decode_list(vertex_format format, vertex_list list, float *const rows[4])
{
    float *x = rows[format.bgra ? 2 : 0], *y = rows[1], *z = rows[format.bgra ? 0 : 2],
          *w = rows[3];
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
#define DECODE_AS(constant_type)                                                               \
    case constant_type:                                                                        \
        decode_list(                                                                           \
            (vertex_format){constant_type, format.components, format.normalized, format.bgra}, \
            list, rows);                                                                       \
        break
    /* By far the commonest format. */
    if (format.type == COMPONENT_F32 && format.components == 3 && !format.bgra) {
        decode_list((vertex_format){COMPONENT_F32, 3, false, false}, list, rows);
        return;
    }
    switch (format.type) {
        DECODE_AS(COMPONENT_F32);
        DECODE_AS(COMPONENT_U8);
        DECODE_AS(COMPONENT_I8);
        DECODE_AS(COMPONENT_U16);
        DECODE_AS(COMPONENT_I16);
        DECODE_AS(COMPONENT_U32);
        DECODE_AS(COMPONENT_I32);
        DECODE_AS(COMPONENT_F16);
        DECODE_AS(COMPONENT_F64);
        DECODE_AS(COMPONENT_FIXED);
    }
#undef DECODE_AS
}
