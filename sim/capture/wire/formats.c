#include "sim/capture/wire/formats.h"

#include <glib.h>

#include "sim/capture/wire/protocol.h"

const wire_format wire_formats[] = {
    {WIRE_RGBA, 4, TEXEL_UNORM, .renders = true},
    {WIRE_RGBX, 4, TEXEL_UNORM, .opaque = true, .renders = true},
    {WIRE_BGRA, 4, TEXEL_UNORM, .bgra = true, .renders = true},
    {WIRE_BGRX, 4, TEXEL_UNORM, .bgra = true, .opaque = true, .renders = true},
    {WIRE_RGBA_SRGB, 4, TEXEL_SRGB, .renders = false},
    {WIRE_BGRA_SRGB, 4, TEXEL_SRGB, .bgra = true},
    {WIRE_R8, 1, TEXEL_UNORM, .opaque = true},
    {WIRE_Z24S8, 4, TEXEL_DEPTH, .renders = false},
    {WIRE_Z24X8, 4, TEXEL_DEPTH, .renders = false},
};
const size_t wire_format_count = G_N_ELEMENTS(wire_formats);

const wire_format *find_format(uint32_t number)
{
    for (size_t i = 0; i < wire_format_count; i++)
        if (wire_formats[i].number == number)
            return &wire_formats[i];
    return NULL;
}

typedef uint32_t four_texels __attribute__((vector_size(16)));

static inline void swap_red_and_blue(uint8_t *to, const uint8_t *from, size_t bytes)
{
    four_texels t = {0};
    memcpy(&t, from, bytes);
    t = (t & 0xFF00FF00) | (t >> 16 & 0xFF) | (t & 0xFF) << 16;
    memcpy(to, &t, bytes);
}

static void copy_texels(const wire_format *f, uint8_t *to, const uint8_t *from, size_t count)
{
    if (!f->bgra) {
        memcpy(to, from, 4 * count);
        return;
    }
    size_t done = 0;
    for (; done + sizeof(four_texels) <= 4 * count; done += sizeof(four_texels))
        swap_red_and_blue(to + done, from + done, sizeof(four_texels));
    swap_red_and_blue(to + done, from + done, 4 * count - done);
}

void texels_from_wire(const wire_format *f, uint8_t *ours, const uint8_t *theirs, size_t count)
{
    if (f->bytes == 4)
        copy_texels(f, ours, theirs, count);
    else
        for (size_t i = 0; i < count; i++)
            memcpy(ours + 4 * i, (uint8_t[]){theirs[i], 0, 0, UINT8_MAX}, 4);
}

void texels_to_wire(const wire_format *f, uint8_t *theirs, const uint8_t *ours, size_t count)
{
    if (f->bytes == 4)
        copy_texels(f, theirs, ours, count);
    else
        for (size_t i = 0; i < count; i++)
            theirs[i] = ours[4 * i];
}

/* Each family has four numbers in a row, for one to four components. */
static const struct {
    uint32_t first;
    component_type type;
    bool normalized;
} vertex_families[] = {
    {24, COMPONENT_F64, false}, {28, COMPONENT_F32, false}, {32, COMPONENT_U32, true},
    {36, COMPONENT_U32, false}, {40, COMPONENT_I32, true},  {44, COMPONENT_I32, false},
    {48, COMPONENT_U16, true},  {52, COMPONENT_U16, false}, {56, COMPONENT_I16, true},
    {60, COMPONENT_I16, false}, {64, COMPONENT_U8, true},   {69, COMPONENT_U8, false},
    {74, COMPONENT_I8, true},   {82, COMPONENT_I8, false},  {87, COMPONENT_FIXED, false},
    {91, COMPONENT_F16, false},
};

bool find_vertex_format(uint32_t number, vertex_format *format)
{
    const bool bgra = number == WIRE_BGRA;
    for (size_t i = 0; i < G_N_ELEMENTS(vertex_families); i++) {
        const uint32_t place = (bgra ? WIRE_RGBA : number) - vertex_families[i].first;
        if (place < 4) {
            *format = (vertex_format){vertex_families[i].type, place + 1,
                                      vertex_families[i].normalized, bgra};
            return true;
        }
    }
    return false;
}
