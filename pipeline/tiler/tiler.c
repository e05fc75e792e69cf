#include "pipeline/tiler/tiler.h"

static const param_info render_param_info[] = {RENDER_PARAMS(PARAM_INFO)};
const unit_type render_type = {
    "render", "how frames are drawn", render_param_info, COUNT_OF(render_param_info), NULL, 0};

tiler *tiler_create(board *b, fifo *in, attribute_buffer *binned, command_processor *commands)
{
    tiler *t = b->tiler = clock_allocate(b->clock, 1, sizeof *t);
    const uint32_t tile_size = BOARD_PARAMS(b, render).tile_size;
    for (uint32_t i = 0; i < PASSES_IN_FLIGHT; i++)
        render_pass_init(&t->passes[i], i, tile_size);
    /* A pass's last member is its flush. */
    archive_init(&t->kept, PASSES_IN_FLIGHT * (BOARD_PARAMS(b, binner).draws + 1));

    const binner_output lists = binner_create(b, in, binned, t->passes, &t->kept);
    const fetched_items items = list_reader_create(b, lists.passes, t->passes);
    const tile_buffer_output tiles = tile_buffer_create(b, items, t->passes);
    t->replayed = replayer_create(b, tiles, t->passes, &t->attributes);
    command_processor_connect_tiler(commands, lists.binned, tiles.ended_passes, lists.used_lists);

    t->owners =
        (owner_map){clock_allocate(b->clock, (size_t)tile_size * tile_size, sizeof(uint32_t)),
                    tile_size / TILE_SIZE, t->attributes.varyings};
    return t;
}

void tiler_free(tiler *t)
{
    for (uint32_t i = 0; i < PASSES_IN_FLIGHT; i++)
        render_pass_free(&t->passes[i]);
    archive_free(&t->kept);
}
