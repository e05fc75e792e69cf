/* The command stream: the one way into the GPU.
 *
 * A command's pointers need to last only until it has been submitted. */
#pragma once

#include <stddef.h>

#include "pipeline/command/state.h"

typedef enum {
    COMMAND_CREATE_BUFFER,
    COMMAND_CREATE_IMAGE,
    COMMAND_CREATE_SHADER,
    COMMAND_DESTROY,
    COMMAND_WRITE_BUFFER,
    COMMAND_WRITE_IMAGE,
    COMMAND_READ_IMAGE,
    COMMAND_CLEAR,
    COMMAND_DRAW,
    COMMAND_END_FRAME,
} command_kind;

/* Four bytes a pixel. Z24S8 has depth in the low 24 bits. */
typedef enum { FORMAT_RGBA8, FORMAT_Z24S8 } image_format;

/* New buffers and images hold zeros. */
typedef struct {
    resource_id id;
    uint32_t bytes;
} create_buffer_command;

/* Level n measures max(1, width >> n) by max(1, height >> n). */
typedef struct {
    resource_id id;
    image_format format;
    uint32_t width, height, levels;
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

/* Both image transfers move one whole level, with rows packed from row 0 on. */
typedef struct {
    resource_id id;
    uint32_t level;
    const void *pixels;
} write_image_command;

typedef struct {
    resource_id id;
    uint32_t level;
    void *pixels;
} read_image_command;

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
} draw_command;

typedef struct {
    command_kind kind;
    union {
        create_buffer_command create_buffer;
        create_image_command create_image;
        create_shader_command create_shader;
        resource_id destroy;
        write_buffer_command write_buffer;
        write_image_command write_image;
        read_image_command read_image;
        clear_command clear;
        draw_command draw;
        resource_id end_frame; /* the image that holds the picture */
    };
} command;
