/* The GPU's wiring. */
#include "pipeline/gpu_parts.h"

#include <assert.h>
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/raster/rasterizer.h"

static void wire_shader_cores(board *b, warp_buffer *warps)
{
    const int count = (int)BOARD_PARAMS(b, shader).cores;
    core_port *ports = dispatcher_create(b, warps);
    shader_core *cores[MAX_CORES];
    for (int i = 0; i < count; i++)
        cores[i] = core_create(b, i, &ports[i]);
    for (int i = 0; i < count; i++)
        core_connect_texture_replies(cores[i],
                                     texture_unit_create(b, i, core_texture_requests(cores[i])));
}

static void wire(gpu *g, board *b)
{
    g->commands = command_processor_create(b, &g->resources);
    g->warps = warp_buffers_create(b);
    warp_buffer *vertex_warps = &g->warps[SHADER_VERTEX];
    warp_buffer *fragment_warps = &g->warps[SHADER_FRAGMENT];

    fifo *link = vertex_fetch_create(b, &g->commands->out, vertex_warps);
    link = primitive_assembly_create(b, link, vertex_warps, &g->attributes);
    link = rasterizer_create_setup(b, link);

    /* In a tiled mode, the units from here on work for the replayer. */
    tiler *tiled = board_is_tiled(b) ? tiler_create(b, link, &g->attributes, g->commands) : NULL;
    attribute_buffer *attributes = tiled ? &tiled->attributes : &g->attributes;
    fifo *retirements = tiled ? tiled->replayed.retirements : &g->commands->retirements;

    link = rasterizer_create_pixels(b, tiled ? tiled->replayed.triangles : link);
    packer_create(b, early_z_create(b, link, retirements), fragment_warps, attributes->varyings);

    wire_shader_cores(b, g->warps);

    fifo *runs = exporter_create(b, fragment_warps, attributes);
    for (int i = 0; i < (int)BOARD_PARAMS(b, rop).count; i++) {
        fifo *finished = rop_create(b, i, &runs[i]);
        if (tiled)
            replayer_connect_rop(tiled->replayed.unit, finished);
        else
            command_processor_connect_rop(g->commands, finished);
    }
    g->memory = crossbar_create(b);
    chain_close(b->chain, b->clock);
}

gpu *gpu_create(const gpu_config *config)
{
    assert(config_check(config, &(config_conflict){0}));
    gpu *g = allocate(1, sizeof *g);
    g->config = *config;
    g->stop_at = NEVER;
    g->board = (board){.clock = clock_create(),
                       .config = &g->config,
                       .chain = &g->rasterizer,
                       .targets = &g->resources.targets};
    wire(g, &g->board);
    return g;
}

void gpu_destroy(gpu *g)
{
    if (!g)
        return;
    for (uint32_t i = 0; i < g->commands->param.draws_in_flight; i++)
        work_free_storage(&g->board.work[i]);
    if (g->board.tiler)
        tiler_free(g->board.tiler);
    warp_buffers_free_registers(g->warps);
    resource_table_clear(&g->resources);
    clock_destroy(g->board.clock);
    free(g);
}

struct gpu_clock *gpu_get_clock(const gpu *g)
{
    return g->board.clock;
}

size_t gpu_unit_count(const gpu *g)
{
    return g->board.clock->unit_count;
}

unit_statistics gpu_unit(const gpu *g, size_t index)
{
    const clock_unit *unit = &g->board.clock->units[index];
    return (unit_statistics){unit->name, unit->type, unit_activity(g->board.clock, (uint32_t)index),
                             unit->counters};
}

work_statistics gpu_totals(const gpu *g)
{
    work_statistics total = g->total;
    activity_close(g->board.clock, &(activity_mark){0}, NO_SLOT, &total);
    return total;
}
