#include "pipeline/shader/warp_buffer.h"

#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/core.h"
#include "pipeline/shader/dispatcher.h"

warp_buffer *warp_buffers_create(board *b)
{
    const shader_params cores = BOARD_PARAMS(b, shader);
    const uint32_t vertex_warps = BOARD_PARAMS(b, dispatcher).vertex_warps * cores.cores;
    const uint32_t fragment_warps = BOARD_PARAMS(b, dispatcher).fragment_warps * cores.cores;
    b->jobs = clock_allocate(b->clock, vertex_warps + fragment_warps, sizeof(warp_job));
    for (uint32_t i = 0; i < vertex_warps + fragment_warps; i++) {
        b->jobs[i].index = (uint16_t)i;
        b->jobs[i].warp.width = cores.warp_size;
    }
    warp_buffer *buffers = clock_allocate(b->clock, 2, sizeof *buffers);
    buffers[SHADER_VERTEX] = (warp_buffer){.jobs = b->jobs, .size = vertex_warps};
    buffers[SHADER_FRAGMENT] =
        (warp_buffer){.jobs = b->jobs + vertex_warps, .size = fragment_warps};
    return buffers;
}

void warp_buffers_free_registers(warp_buffer *buffers)
{
    for (uint32_t i = 0; i < buffers[SHADER_VERTEX].size + buffers[SHADER_FRAGMENT].size; i++)
        free(buffers[SHADER_VERTEX].jobs[i].warp.registers);
}

void warp_buffer_attach_filler(warp_buffer *buffer, board *b, const stage *filler)
{
    clock_add_link(b->clock, &buffer->places, filler, "warp_places", uint8_t_format(), 1,
                   buffer->size - 1);
}

void warp_buffer_attach_reader(warp_buffer *buffer, const stage *reader)
{
    fifo_connect_credits(&buffer->places, reader);
    fifo_connect_input(&buffer->shaded, reader);
}

warp_job *warp_buffer_reserve(warp_buffer *buffer, uint8_t slot, cycle now)
{
    warp_job *job = &buffer->jobs[buffer->next_reserved];
    buffer->next_reserved =
        buffer->next_reserved + 1 == buffer->size ? 0 : buffer->next_reserved + 1;
    fifo_push(&buffer->places, now);
    job->slot = slot;
    job->tile_changes = 0;
    job->releases = 0;
    job->ends_work = false;
    job->warp.lane_count = 0;
    return job;
}

/* Registers grow to the largest shader seen, so a steady run allocates nothing. */
void warp_job_bind(warp_job *job, const work_item *work, shader_stage kind)
{
    const shader_binding *binding = kind == SHADER_VERTEX ? &work->vertex : &work->fragment;
    const uint32_t needed = binding->program->register_count;
    job->warp.binding = binding;
    job->turns = work->turns[kind];
    job->registers_needed = needed - FIRST_REGISTER;
    if (UNLIKELY(needed > job->register_capacity)) {
        free(job->warp.registers);
        job->warp.registers = allocate(needed, job->warp.width * sizeof(float));
        job->register_capacity = needed;
    }
}
