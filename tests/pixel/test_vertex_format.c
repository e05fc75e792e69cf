#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

#include "pipeline/geometry/vertex_format.h"
#include "tests/pixel/random.h"

TestSuite(vertex_format, .init = seed_random);

static double reference_half(uint32_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double sign = bits >> 15 ? -1 : 1;
    if (exponent == 31)
        return fraction ? NAN : sign * INFINITY;
    return sign * (exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24));
}

/* From little-endian bytes, by OpenGL's conversions. */
static double reference_component(vertex_format format, const uint8_t *vertex, uint32_t component)
{
    if (format.bgra && component % 2 == 0)
        component = 2 - component;
    if (component >= format.components)
        return component == 3;
    const uint32_t size = component_bytes(format.type);
    const uint8_t *bytes = vertex + component * size;
    if (format.type == COMPONENT_F32) {
        float value;
        memcpy(&value, bytes, sizeof value);
        return value;
    }
    double value = 0, range = 1;
    if (format.type == COMPONENT_F64)
        return (float)*(double *)memcpy(&value, bytes, sizeof value);
    for (uint32_t i = 0; i < size; i++, range *= 256)
        value += bytes[i] * range;
    if (format.type == COMPONENT_F16)
        return reference_half((uint32_t)value);
    if (format.type == COMPONENT_FIXED)
        return (value - (value >= range / 2) * range) / 65536;
    if (format.type != COMPONENT_I8 && format.type != COMPONENT_I16 && format.type != COMPONENT_I32)
        return format.normalized ? value / (range - 1) : value;
    if (value >= range / 2)
        value -= range;
    return format.normalized ? fmax(value / (range / 2 - 1), -1) : value;
}

/* The buffer is misaligned and ends with its last vertex, so a sanitizer sees any excess read. */
static void check_format(vertex_format format, uint32_t stride)
{
    enum { COUNT = 61 };
    const size_t size = 1 + (COUNT - 1) * stride + format.components * component_bytes(format.type);
    g_autofree uint8_t *buffer = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        buffer[i] = random_byte();
    uint32_t indices[COUNT] = {COUNT - 1};
    for (int i = 1; i < COUNT; i++)
        indices[i] = random_below(COUNT);

    float rows[4][COUNT];
    vertex_decode(format, buffer + 1, stride, indices, COUNT,
                  (float *[]){rows[0], rows[1], rows[2], rows[3]});
    for (uint32_t i = 0; i < COUNT * 4; i++) {
        const double expected =
            reference_component(format, buffer + 1 + indices[i / 4] * stride, i % 4);
        const double value = rows[i % 4][i / 4];
        cr_assert(value == expected || fabs(value - expected) <= fabs(expected) * FLT_EPSILON ||
                      (isnan(value) && isnan(expected)),
                  "type %d: %g, not %g", format.type, value, expected);
    }
}

Test(vertex_format, every_format_at_any_stride)
{
    for (component_type type = COMPONENT_F32; type <= COMPONENT_FIXED; type++)
        for (uint8_t components = 1; components <= 4; components++)
            for (uint32_t stride = 0; stride < 20; stride++) {
                check_format((vertex_format){type, components, .normalized = false}, stride);
                check_format((vertex_format){type, components, .normalized = true}, stride);
                check_format((vertex_format){type, components, true, .bgra = true}, stride);
            }
}

Test(vertex_format, signed_extremes_are_exactly_one)
{
    const int16_t vertex[] = {INT16_MIN, -INT16_MAX, 0, INT16_MAX};
    float out[4];
    vertex_decode((vertex_format){COMPONENT_I16, 4, .normalized = true}, (const uint8_t *)vertex, 0,
                  (uint32_t[]){0}, 1, (float *[]){&out[0], &out[1], &out[2], &out[3]});
    cr_expect(out[0] == -1 && out[1] == -1 && out[2] == 0 && out[3] == 1);
}

Test(vertex_format, unwanted_components_share_a_row)
{
    const uint8_t vertices[] = {1, 2, 3, 4, 5, 6};
    float y[2], sink[2];
    vertex_decode((vertex_format){COMPONENT_U8, 3, .normalized = false}, vertices, 3,
                  (uint32_t[]){1, 0}, 2, (float *[]){sink, y, sink, sink});
    cr_expect(y[0] == 5 && y[1] == 2);
}
