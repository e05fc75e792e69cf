#include "pipeline/inspect.h"

#include <assert.h>

#include "pipeline/gpu_parts.h"

uint64_t gpu_frame(const gpu *g)
{
    return g->frames;
}

const board *gpu_board(const gpu *g)
{
    return &g->board;
}

const dram *gpu_dram(const gpu *g)
{
    return &g->memory->l2.dram;
}

const work_item *gpu_work(const gpu *g, uint32_t slot)
{
    return &g->board.work[slot];
}

const work_item *gpu_issued_work(const gpu *g, uint64_t sequence)
{
    const work_item *binned = g->board.tiler ? archive_find(&g->board.tiler->kept, sequence) : NULL;
    return binned ? binned : command_processor_work(g->commands, sequence);
}

work_statistics gpu_work_so_far(const gpu *g, uint64_t sequence)
{
    const work_item *work = gpu_issued_work(g, sequence);
    work_statistics sum = work->statistics;
    for (uint32_t slot = 0;
         g->board.tiler && sequence > g->commands->retired && slot < MAX_WORK_SLOTS; slot++)
        if (gpu_work(g, slot) != work && work_origin(gpu_work(g, slot)) == sequence)
            statistics_add(&sum, &gpu_work(g, slot)->statistics);
    return sum;
}

uint64_t gpu_next_sequence(const gpu *g)
{
    return g->commands->issued + 1;
}

const work_item *gpu_newest_work(const gpu *g)
{
    const command_processor *commands = g->commands;
    return commands->issued > commands->retired ? command_processor_work(commands, commands->issued)
                                                : NULL;
}

const warp_job *gpu_job(const gpu *g, uint32_t job)
{
    return &g->board.jobs[job];
}

const tiled_image *gpu_image(const gpu *g, resource_id id)
{
    const resource *r = resource_find(&g->resources, id);
    return r && r->kind == RESOURCE_IMAGE ? &r->image : NULL;
}

resource_id gpu_shader_id(const gpu *g, const shader_program *program)
{
    for (resource_id id = 1; id < g->resources.id_limit; id++) {
        const resource *candidate = resource_find(&g->resources, id);
        if (candidate && candidate->program == program)
            return id;
    }
    return 0;
}

static uint32_t first_output(const gpu_clock *clock, const stage *s)
{
    uint32_t index = 0;
    while (clock->links[index]->producer != s)
        index++;
    return index;
}

token_path gpu_token_path(const gpu *g)
{
    const gpu_clock *clock = g->board.clock;
    const fifo *link = &g->commands->out;
    const fifo *last = clock_find_link(clock, "early_z", "test");
    token_path path = {0};
    for (const stage *s = link->producer; link != last; s = link->consumer) {
        assert(path.length < MAX_PATH_LINKS);
        link = clock->links[path.links[path.length] = first_output(clock, s)];
        path.length += starts_with_tag(link->format); /* a tiler's lists have none */
    }
    return path;
}
