#include "sim/history/hidden.h"

#include "pipeline/raster/math/interpolate.h"

static void report_quad(const birth *b, const draw_record *draw, const tracker_client *client,
                        uint8_t quad, uint8_t mask)
{
    const triangle_tile *tile = (const triangle_tile *)b->input;
    fragment_bundle bundle = {tile->tag, .group = {tile->tile_x, tile->tile_y, 1, {quad}, {mask}}};
    const uint32_t chosen = client->choose(client->context, &bundle) & mask;
    if (chosen)
        interpolate_pair(&tile->triangle, &bundle.group, 0, bundle.pixels);
    for (uint32_t left = chosen; left; left &= left - 1) {
        fragment f = fragment_in(&bundle, (uint32_t)__builtin_ctz(left), draw, b->heritage->trail);
        f.outcome = OUTCOME_HIZ_REJECTED;
        client->finished(client->context, &f);
    }
}

void report_hidden_fragments(const birth *b, const draw_record *draw, const tracker_client *client)
{
    const uint64_t pixels = ((const triangle_tile *)b->output)->known_pixels;
    for (uint32_t quad = 0; quad < TILE_QUADS; quad++)
        report_quad(b, draw, client, (uint8_t)quad, pixels >> 4 * quad & 15);
}
