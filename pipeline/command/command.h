/* The command stream: the one way into the GPU.
 *
 * A command's pointers need to last only until it has been submitted. A read with NULL for
 * its results only waits for them. */
#pragma once

#include <stddef.h>

#include "pipeline/command/state.h"

typedef enum {
    COMMAND_CREATE_BUFFER,
    COMMAND_CREATE_IMAGE,
    COMMAND_CREATE_SHADER,
    COMMAND_CREATE_QUERY,
    COMMAND_DESTROY,
    COMMAND_WRITE_BUFFER,
    COMMAND_WRITE_IMAGE,
    COMMAND_READ_BUFFER,
    COMMAND_READ_IMAGE,
    COMMAND_READ_QUERY,
    COMMAND_CLEAR,
    COMMAND_DRAW,
    COMMAND_END_FRAME,
} command_kind;

/* Four bytes a pixel. Z24S8 has depth in the low 24 bits. */
typedef enum { FORMAT_RGBA8, FORMAT_Z24S8 } image_format;

/* A 1D or rectangle texture is a 2D image. A cube's layers are +x, -x, +y, -y, +z and -z. */
typedef enum { IMAGE_2D, IMAGE_3D, IMAGE_CUBE } image_shape;

/* New buffers, images and queries hold zeros. */
typedef struct {
    resource_id id;
    uint32_t bytes;
} create_buffer_command;

/* Level n measures max(1, width >> n) by max(1, height >> n). */
typedef struct {
    resource_id id;
    image_format format;
    uint32_t width, height, levels;
    image_shape shape;
    uint32_t depth; /* of a 3D image, which halves like the others; otherwise 0 */
} create_image_command;

typedef struct {
    resource_id id;
    const char *text; /* TGSI, ending in a NUL */
} create_shader_command;

typedef struct {
    resource_id id;
    uint32_t offset, bytes;
    const void *data;
} write_buffer_command;

typedef struct {
    resource_id id;
    uint32_t offset, bytes;
    void *data;
} read_buffer_command;

typedef struct {
    uint32_t x, y, layer, width, height, layers;
} image_box;

/* Both image transfers move a box of one level, with rows and then layers packed. A box of zeros
 * stands for the whole level. */
typedef struct {
    resource_id id;
    uint32_t level;
    image_box box;
    const void *pixels;
} write_image_command;

typedef struct {
    resource_id id;
    uint32_t level;
    image_box box;
    void *pixels;
} read_image_command;

typedef struct {
    resource_id id;
    uint64_t *samples;
} read_query_command;

enum { CLEAR_COLOR = 1, CLEAR_DEPTH = 2, CLEAR_STENCIL = 4 };

typedef struct {
    framebuffer_state framebuffer;
    uint32_t planes; /* CLEAR_ bits */
    float color[4], depth;
    uint8_t stencil;
} clear_command;

/* CONST[0] onwards. Constants past `count` read as zero. */
typedef struct {
    const float (*values)[4];
    uint32_t count;
} constant_block;

typedef struct {
    const char *label; /* names the draw in statistics and errors; may be NULL */
    const draw_state *state;
    constant_block vertex_constants, fragment_constants;
    topology topology;
    uint32_t first, count;    /* in indices, or in vertices without an index buffer */
    resource_id index_buffer; /* may be 0 */
    uint32_t index_offset;    /* bytes */
    uint32_t index_bytes;     /* 1, 2 or 4 */
    int32_t index_bias;       /* added to each index of that buffer */
} draw_command;

/* Says where the frame's picture is. */
typedef struct {
    resource_id image; /* RGBA8, or 0 for a frame without a picture */
    image_slice slice;
    bool bottom_up; /* row 0 is the picture's last */
    bool opaque;    /* its alpha means nothing */
} end_frame_command;

typedef struct {
    command_kind kind;
    union {
        create_buffer_command create_buffer;
        create_image_command create_image;
        create_shader_command create_shader;
        resource_id create_query;
        resource_id destroy;
        write_buffer_command write_buffer;
        write_image_command write_image;
        read_buffer_command read_buffer;
        read_image_command read_image;
        read_query_command read_query;
        clear_command clear;
        draw_command draw;
        end_frame_command end_frame;
    };
} command;
