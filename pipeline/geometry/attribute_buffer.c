#include "pipeline/geometry/attribute_buffer.h"

#include "pipeline/geometry/primitive_assembly.h"

void attribute_buffer_init(attribute_buffer *buffer, board *b, const stage *filler)
{
    const uint32_t size_kb = BOARD_PARAMS(b, primitive_assembly).attribute_kb;
    buffer->block_floats = size_kb * 1024 / sizeof(float) / ATTRIBUTE_BLOCKS;
    buffer->varyings = clock_allocate(b->clock, size_kb, 1024);
    clock_add_link(b->clock, &buffer->blocks, filler, "attribute_blocks", uint8_t_format(), 1,
                   ATTRIBUTE_BLOCKS - 1);
}

bool attribute_buffer_release(attribute_buffer *buffer, fifo *out, uint8_t slot, cycle now)
{
    if (!buffer->holds_block)
        return false;
    push_marker(out, MARKER_RELEASE, slot, now);
    buffer->holds_block = false;
    buffer->next_float = buffer->block_end;
    return true;
}

bool attribute_buffer_open_block(attribute_buffer *buffer, cycle now)
{
    if (!fifo_await_room(&buffer->blocks, now))
        return false;
    fifo_push(&buffer->blocks, now);
    buffer->next_float = buffer->block_end % (ATTRIBUTE_BLOCKS * buffer->block_floats);
    buffer->block_end = buffer->next_float + buffer->block_floats;
    buffer->holds_block = true;
    return true;
}
