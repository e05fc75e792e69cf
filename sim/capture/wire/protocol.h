/* The numbers of Mesa's virpipe driver: version 0 of the vtest protocol, and the virgl commands
 * that its SUBMIT messages carry. Words have 32 bits, in the host's order. */
#pragma once

#include <stdint.h>
#include <string.h>

/* A message starts with two words: its length, and one of these. */
enum {
    MESSAGE_GET_CAPS = 1,
    MESSAGE_CREATE_RESOURCE = 2,
    MESSAGE_DESTROY_RESOURCE = 3,
    MESSAGE_GET = 4,
    MESSAGE_PUT = 5,
    MESSAGE_SUBMIT = 6,
    MESSAGE_WAIT = 7,
    MESSAGE_HELLO = 8,
    MESSAGE_GET_CAPS2 = 9,
    MESSAGE_PING = 10,
    MESSAGE_VERSION = 11,
};

/* In a SUBMIT, a packet starts with a word of command | object type << 8 | length << 16. */
enum {
    PACKET_NOP = 0,
    PACKET_CREATE_OBJECT = 1,
    PACKET_BIND_OBJECT = 2,
    PACKET_DESTROY_OBJECT = 3,
    PACKET_SET_VIEWPORT = 4,
    PACKET_SET_FRAMEBUFFER = 5,
    PACKET_SET_VERTEX_BUFFERS = 6,
    PACKET_CLEAR = 7,
    PACKET_DRAW = 8,
    PACKET_SET_VIEWS = 10,
    PACKET_SET_INDEX_BUFFER = 11,
    PACKET_SET_CONSTANTS = 12,
    PACKET_SET_STENCIL_REFERENCE = 13,
    PACKET_SET_BLEND_COLOR = 14,
    PACKET_SET_SCISSOR = 15,
    PACKET_BLIT = 16,
    PACKET_COPY_REGION = 17,
    PACKET_BIND_SAMPLERS = 18,
    PACKET_BEGIN_QUERY = 19,
    PACKET_END_QUERY = 20,
    PACKET_GET_QUERY_RESULT = 21,
    PACKET_SET_STIPPLE = 22,
    PACKET_SET_CLIP_PLANES = 23,
    PACKET_SET_SAMPLE_MASK = 24,
    PACKET_SET_CONTEXT = 28,
    PACKET_CREATE_CONTEXT = 29,
    PACKET_DESTROY_CONTEXT = 30,
    PACKET_BIND_SHADER = 31,
};

typedef enum {
    OBJECT_BLEND = 1,
    OBJECT_RASTERIZER,
    OBJECT_TESTS, /* depth, stencil and alpha */
    OBJECT_SHADER,
    OBJECT_ELEMENTS,
    OBJECT_VIEW,
    OBJECT_SAMPLER,
    OBJECT_SURFACE,
    OBJECT_QUERY,
} object_type;

enum { TARGET_BUFFER, TARGET_1D, TARGET_2D, TARGET_3D, TARGET_CUBE, TARGET_RECTANGLE };
enum { BIND_DISPLAY = 1 << 7, BIND_CUSTOM = 1 << 17 };
enum { FENCE_BYTES = 8 }; /* a fence is a custom buffer of this size */
enum { STAGE_VERTEX, STAGE_FRAGMENT, STAGE_COUNT };

enum {
    WIRE_BGRA = 1,
    WIRE_BGRX = 2,
    WIRE_Z24S8 = 19,
    WIRE_Z24X8 = 21,
    WIRE_R8 = 64,
    WIRE_RGBA = 67,
    WIRE_BGRA_SRGB = 100,
    WIRE_RGBA_SRGB = 104,
    WIRE_RGBX = 134,
};

/* What follows a packet's first word. */
typedef struct {
    const uint32_t *word;
    uint32_t count;
    uint32_t object_type;
} packet;

static inline uint32_t bit_field(uint32_t word, int first, int count)
{
    return word >> first & ((1U << count) - 1);
}

static inline float word_float(uint32_t word)
{
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}
