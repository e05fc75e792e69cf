/* The state that travels with a draw. It is shaped like Gallium's.
 *
 * Window coordinates have x to the right and y down: row 0 is the first row of an image, in
 * uploads, read-backs and textures (v = 0) alike. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Buffers, images and shaders share one range of ids, chosen by the sender. 0 means none. */
typedef uint32_t resource_id;

enum {
    MAX_RESOURCE_ID = (1 << 22) - 1,
    MAX_IMAGE_SIZE = 8192,
    MAX_IMAGE_LEVELS = 14,
    MAX_VERTEX_ELEMENTS = 16,
    MAX_TEXTURES = 16,
    MAX_CONSTANTS = 4096, /* vec4s for each shader stage */
    MAX_POINT_SIZE = 256, /* pixels; also the widest line */
    MAX_VIEWPORT_EXTENT = 16000,
};

typedef enum {
    TOPOLOGY_POINTS,
    TOPOLOGY_LINES,
    TOPOLOGY_LINE_LOOP,
    TOPOLOGY_LINE_STRIP,
    TOPOLOGY_TRIANGLES,
    TOPOLOGY_TRIANGLE_STRIP,
    TOPOLOGY_TRIANGLE_FAN,
} topology;

typedef enum {
    COMPONENT_F32,
    COMPONENT_U8,
    COMPONENT_I8,
    COMPONENT_U16,
    COMPONENT_I16,
    COMPONENT_U32,
    COMPONENT_I32,
} component_type;

static inline uint32_t component_bytes(component_type type)
{
    static const uint8_t bytes[] = {4, 1, 1, 2, 2, 4, 4};
    return bytes[type];
}

/* The shader sees floats. Missing components read as 0, 0, 0, 1. */
typedef struct {
    component_type type;
    uint8_t components; /* 1 to 4 */
    bool normalized;    /* integers map to 0..1, or -1..1 if signed */
} vertex_format;

/* Element i feeds the vertex shader's IN[i]. Without a buffer it reads as 0, 0, 0, 1. */
typedef struct {
    resource_id buffer;
    uint32_t offset, stride; /* bytes; a stride of 0 repeats one value */
    vertex_format format;
} vertex_element;

/* window = ndc * scale + translate */
typedef struct {
    float scale[3], translate[3];
} viewport_state;

/* Pixels with x0 <= x < x1 and y0 <= y < y1. */
typedef struct {
    int32_t x0, y0, x1, y1;
} rectangle;

typedef enum { CULL_NONE, CULL_FRONT, CULL_BACK, CULL_BOTH } cull_mode;
typedef enum { FILL_SOLID, FILL_WIREFRAME, FILL_POINTS } fill_mode;

typedef struct {
    cull_mode cull;
    fill_mode fill_front, fill_back;
    bool front_ccw;        /* front faces wind counter-clockwise, seen with row 0 at the top */
    bool clip_half_z;      /* clip z runs 0..w, not -w..w */
    bool bottom_edge_rule; /* bottom-left ties, not top-left */
    bool provoking_first;  /* flat attributes come from the first vertex, not the last */
    bool scissor_enabled;
    rectangle scissor;
    float line_width;
    float point_size;                 /* where the vertex shader has no PSIZE output */
    float offset_scale, offset_units; /* polygon offset: depth slopes, and steps of 2^-24 */
} rasterizer_state;

/* Bit 0 passes less, bit 1 equal, bit 2 greater. */
typedef enum {
    COMPARE_NEVER,
    COMPARE_LESS,
    COMPARE_EQUAL,
    COMPARE_LEQUAL,
    COMPARE_GREATER,
    COMPARE_NOTEQUAL,
    COMPARE_GEQUAL,
    COMPARE_ALWAYS,
} compare_function;

typedef enum {
    STENCIL_KEEP,
    STENCIL_ZERO,
    STENCIL_REPLACE,
    STENCIL_INCREMENT,
    STENCIL_DECREMENT,
    STENCIL_INCREMENT_WRAP,
    STENCIL_DECREMENT_WRAP,
    STENCIL_INVERT,
} stencil_operation;

typedef struct {
    compare_function function;
    stencil_operation fail, depth_fail, pass;
    uint8_t reference, read_mask, write_mask;
} stencil_face;

typedef struct {
    bool depth_test; /* false: no test and no write */
    bool depth_write;
    compare_function depth_function;
    bool stencil_test;
    stencil_face front, back;
} depth_stencil_state;

typedef enum {
    BLEND_ZERO,
    BLEND_ONE,
    BLEND_SRC_COLOR,
    BLEND_ONE_MINUS_SRC_COLOR,
    BLEND_SRC_ALPHA,
    BLEND_ONE_MINUS_SRC_ALPHA,
    BLEND_DST_COLOR,
    BLEND_ONE_MINUS_DST_COLOR,
    BLEND_DST_ALPHA,
    BLEND_ONE_MINUS_DST_ALPHA,
    BLEND_CONSTANT_COLOR,
    BLEND_ONE_MINUS_CONSTANT_COLOR,
    BLEND_CONSTANT_ALPHA,
    BLEND_ONE_MINUS_CONSTANT_ALPHA,
    BLEND_SRC_ALPHA_SATURATE,
} blend_factor;

typedef enum {
    BLEND_ADD,
    BLEND_SUBTRACT,
    BLEND_REVERSE_SUBTRACT,
    BLEND_MIN,
    BLEND_MAX,
} blend_operation;

typedef struct {
    blend_operation operation;
    blend_factor source, destination;
} blend_equation;

enum { CHANNEL_R = 1, CHANNEL_G = 2, CHANNEL_B = 4, CHANNEL_A = 8, CHANNELS_ALL = 15 };

typedef struct {
    bool enabled;
    blend_equation rgb, alpha;
    float constant[4];
    uint8_t write_mask; /* CHANNEL_ bits; applies with or without blending */
} blend_state;

typedef enum { WRAP_REPEAT, WRAP_CLAMP_TO_EDGE, WRAP_MIRRORED_REPEAT } wrap_mode;
typedef enum { FILTER_NEAREST, FILTER_LINEAR } texel_filter;
typedef enum { MIP_NONE, MIP_NEAREST, MIP_LINEAR } mip_filter;

typedef struct {
    wrap_mode wrap_u, wrap_v;
    texel_filter minify, magnify;
    mip_filter mip;
} sampler_state;

/* Binding i is SAMP[i] in both shader stages. */
typedef struct {
    resource_id image;
    sampler_state sampler;
} texture_binding;

/* Level 0 of each image. Either may be 0; if both are given, their sizes match. */
typedef struct {
    resource_id color, depth;
} framebuffer_state;

typedef struct {
    framebuffer_state framebuffer;
    resource_id vertex_shader, fragment_shader;
    vertex_element elements[MAX_VERTEX_ELEMENTS];
    texture_binding textures[MAX_TEXTURES];
    viewport_state viewport;
    rasterizer_state rasterizer;
    depth_stencil_state depth_stencil;
    blend_state blend;
} draw_state;
