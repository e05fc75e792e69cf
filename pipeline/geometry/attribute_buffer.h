/* The varyings of primitives in flight: a ring of blocks, which one stage fills. A MARKER_RELEASE
 * follows the primitives of each full block, and whoever pops `blocks` frees the oldest. */
#pragma once

#include "pipeline/flow.h"

enum { ATTRIBUTE_BLOCKS = 8 };

typedef struct {
    float *varyings;
    uint32_t block_floats;
    uint32_t next_float, block_end; /* in the block being filled; equal if there is none */
    bool holds_block;
    fifo blocks;
} attribute_buffer;

void attribute_buffer_init(attribute_buffer *buffer, board *b, const stage *filler);

ALWAYS_INLINE bool attribute_buffer_has_room(const attribute_buffer *buffer, uint32_t floats)
{
    return buffer->next_float + floats <= buffer->block_end;
}

/* Returns their handle. */
ALWAYS_INLINE uint32_t attribute_buffer_take(attribute_buffer *buffer, uint32_t floats)
{
    buffer->next_float += floats;
    return buffer->next_float - floats;
}

/* Sends the marker for the block being filled. Returns false if there is none. */
bool attribute_buffer_release(attribute_buffer *buffer, fifo *out, uint8_t slot, cycle now);

/* Returns false if none is free. */
bool attribute_buffer_open_block(attribute_buffer *buffer, cycle now);
