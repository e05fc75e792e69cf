/* The state that travels with a draw. It is shaped like Gallium's.
 *
 * Window coordinates have x to the right and y down: row 0 is the first row of an image, in
 * uploads, read-backs and textures (v = 0) alike. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Buffers, images, shaders and queries share one range of ids, the sender's. 0 means none. */
typedef uint32_t resource_id;

enum {
    MAX_RESOURCE_ID = (1 << 22) - 1,
    MAX_IMAGE_SIZE = 8192,
    MAX_IMAGE_DEPTH = 2048, /* also the width and height of a 3D image */
    MAX_IMAGE_LEVELS = 14,
    MAX_VERTEX_ELEMENTS = 16,
    MAX_TEXTURES = 16, /* for each shader stage */
    MAX_USER_PLANES = 8,
    STIPPLE_SIZE = 32,
    MAX_LINE_REPEAT = 256,
    MAX_CONSTANTS = 4096, /* vec4s for each shader stage */
    MAX_POINT_SIZE = 256, /* pixels; also the widest line */
    MAX_SMOOTH_LINE_WIDTH = 128,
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
    TOPOLOGY_QUADS,
    TOPOLOGY_QUAD_STRIP,
    TOPOLOGY_POLYGON,
} topology;

typedef enum {
    COMPONENT_F32,
    COMPONENT_U8,
    COMPONENT_I8,
    COMPONENT_U16,
    COMPONENT_I16,
    COMPONENT_U32,
    COMPONENT_I32,
    COMPONENT_F16,
    COMPONENT_F64,
    COMPONENT_FIXED, /* 16.16 */
} component_type;

static inline uint32_t component_bytes(component_type type)
{
    static const uint8_t bytes[] = {4, 1, 1, 2, 2, 4, 4, 2, 8, 4};
    return bytes[type];
}

/* The shader sees floats. Missing components read as 0, 0, 0, 1. */
typedef struct {
    component_type type;
    uint8_t components; /* 1 to 4 */
    bool normalized;    /* integers map to 0..1, or -1..1 if signed */
    bool bgra;          /* the first and third components change places */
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
    /* A line has the pixel at its start, not its end, whichever way it runs. */
    bool half_open_lines;
    bool whole_points;  /* OpenGL's points that are no sprites: sizes round to whole pixels */
    float point_size;   /* where the vertex shader has no PSIZE output */
    bool ignores_psize; /* point_size applies even where it has one */
    float offset_scale, offset_units; /* polygon offset: depth slopes, and steps of 2^-24 */
    uint8_t modes_without_offset;     /* bit m: triangles drawn in fill_mode m get none */

    /* Bit m: what is drawn in fill_mode m is antialiased. Lines count as a wireframe. The share of
     * a pixel that is covered scales its alpha, after shading and before the alpha test. */
    uint8_t smooth_modes;

    /* Bit i keeps what has user_planes[i] . v >= 0, where v is the vertex shader's CLIPVERTEX, or
     * else its POSITION. */
    uint8_t user_plane_mask;
    float user_planes[MAX_USER_PLANES][4];
} rasterizer_state;

/* Where a fragment shader's inputs come from. */
typedef struct {
    bool flat_colors; /* inputs of the mode COLOR take the provoking vertex's value */
    bool two_sided;   /* on back faces, COLOR[0] and [1] are the vertex shader's BCOLOR, if any */
    uint32_t sprite_inputs; /* bit n: on points, GENERIC[n] is (s, t, 0, 1) across the point */
    bool sprite_t_up;       /* t is 0 at the point's last row, not its first */
} varying_state;

/* A pixel whose bit is 0 is not drawn. */
typedef struct {
    bool polygons; /* filled triangles: (x, y) has bit 31 - x % 32 of rows[y % 32] */
    uint32_t rows[STIPPLE_SIZE];
    bool lines; /* a line's nth pixel has bit n / line_repeat % 16 of line_pattern, as in OpenGL */
    uint16_t line_pattern;
    uint16_t line_repeat; /* 1 to 256 */
} stipple_state;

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

/* Keeps the fragments for which `alpha function reference` holds. */
typedef struct {
    bool enabled;
    compare_function function;
    float reference;
} alpha_test_state;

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
    uint8_t write_mask;  /* CHANNEL_ bits; applies with or without blending */
    bool logic_enabled;  /* takes the place of blending */
    uint8_t logic_table; /* bit 2 s + d is the result for source bit s and destination bit d */
} blend_state;

typedef enum {
    WRAP_REPEAT,
    WRAP_CLAMP_TO_EDGE,
    WRAP_MIRRORED_REPEAT,
    WRAP_CLAMP_TO_BORDER,
    WRAP_CLAMP, /* OpenGL's GL_CLAMP: to 0..1, where a linear filter is half border */
} wrap_mode;

typedef enum { FILTER_NEAREST, FILTER_LINEAR } texel_filter;
typedef enum { MIP_NONE, MIP_NEAREST, MIP_LINEAR } mip_filter;

typedef struct {
    wrap_mode wrap_u, wrap_v, wrap_w;
    texel_filter minify, magnify;
    mip_filter mip;
    float lod_bias;
    bool clamps_lod;
    float min_lod, max_lod;
    float border[4];          /* as a decoded texel, before the swizzle */
    bool compares;            /* with a SHADOW target, `reference compare texel` gives 1 or 0 */
    compare_function compare; /* which is then filtered */
} sampler_state;

/* What a texel's four bytes mean, whatever the image's format. */
typedef enum {
    TEXEL_UNORM, /* four channels */
    TEXEL_SRGB,  /* the first three become linear before filtering */
    TEXEL_DEPTH, /* the low 24 bits, in every channel */
} texel_encoding;

typedef enum {
    SWIZZLE_SAME,
    SWIZZLE_R,
    SWIZZLE_G,
    SWIZZLE_B,
    SWIZZLE_A,
    SWIZZLE_ZERO,
    SWIZZLE_ONE,
} channel_source;

/* Without an image, it reads as 0, 0, 0, 1. */
typedef struct {
    resource_id image;
    uint8_t first_level, level_count; /* a count of 0 takes all the rest */
    texel_encoding encoding;
    uint8_t swizzle[4]; /* channel_source */
    sampler_state sampler;
} texture_binding;

/* One two-dimensional part of an image. The layer is a 3D image's slice or a cube's face. */
typedef struct {
    uint32_t level, layer;
} image_slice;

/* Either image may be 0. Drawing keeps to the pixels that both slices have. As a colour target, a
 * Z24S8 image has its depth in R, G and B and its stencil in A. */
typedef struct {
    resource_id color, depth;
    image_slice color_slice, depth_slice;
} framebuffer_state;

typedef struct {
    framebuffer_state framebuffer;
    resource_id vertex_shader, fragment_shader;
    vertex_element elements[MAX_VERTEX_ELEMENTS];
    texture_binding textures[MAX_TEXTURES]; /* the fragment shader's SAMP[i] */
    texture_binding vertex_textures[MAX_TEXTURES];
    viewport_state viewport;
    rasterizer_state rasterizer;
    varying_state varyings;
    stipple_state stipple;
    alpha_test_state alpha_test;
    depth_stencil_state depth_stencil;
    blend_state blend;
    resource_id query; /* may be 0; it adds up the samples that pass */
} draw_state;
