#include "pipeline/raster/scan_converter.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/raster/hiz.h"
#include "pipeline/raster/math/coverage.h"
#include "pipeline/rop/tile_access.h"

DEFINE_UNIT_TYPE(scan_converter, SCAN_CONVERTER_PARAMS, SCAN_CONVERTER_COUNTERS,
                 "turns tiles into quads of covered pixels");

#define COVERED_TILE_FIELDS(F, A) \
    F(token_tag, tag, 0)          \
    F(triangle, triangle, 0)      \
    F(uint64_t, pixels, 64)       \
    F(uint16_t, tile_x, 10)       \
    F(uint16_t, tile_y, 10)
DEFINE_TOKEN(covered_tile, COVERED_TILE_FIELDS)

typedef struct {
    flow cover, emit;
    work_item *work;
    bool follows_hiz;
    uint64_t pixels_left; /* of the tile being emitted; 0 between tiles */
    scan_converter_params param;
    scan_converter_counters count;
} scan_converter;

ALWAYS_INLINE void count_coverage(scan_converter *unit, uint8_t slot, uint64_t pixels)
{
    const uint32_t quads = covered_quads(pixels);
    const int fragments = __builtin_popcountll(pixels);
    unit->count.tiles++;
    unit->count.empty_tiles += !pixels;
    unit->count.quads += quads;
    unit->count.fragments += fragments;
    unit->work[slot].statistics.pipeline.quads += quads;
    unit->work[slot].statistics.pipeline.fragments += fragments;
}

ALWAYS_INLINE bool cover(void *self, const void *input, cycle now)
{
    scan_converter *unit = self;
    const triangle_tile *in = input;
    const uint64_t pixels =
        unit->follows_hiz ? in->known_pixels
                          : covered_pixels(&in->triangle.edges, &in->box, in->tile_x, in->tile_y);
    covered_tile *out = push_tagged(&unit->cover.out, &in->tag, now);
    out->tag.dead = !pixels;
    out->triangle = in->triangle;
    out->pixels = pixels;
    out->tile_x = in->tile_x;
    out->tile_y = in->tile_y;
    count_coverage(unit, in->tag.slot, pixels);
    const work_item *work = &unit->work[in->tag.slot];
    if (pixels && work->color)
        prefetch_tile(work->color, in->tile_x, in->tile_y);
    if (pixels && work->depth_stage != DEPTH_UNUSED)
        prefetch_tile(work->depth, in->tile_x, in->tile_y);
    return true;
}

ALWAYS_INLINE bool emit(void *self, const void *input, cycle now)
{
    scan_converter *unit = self;
    const covered_tile *in = input;
    uint64_t pixels = unit->pixels_left ? unit->pixels_left : in->pixels;
    quad_bundle *out = push_tagged(&unit->emit.out, &in->tag, now);
    out->triangle = in->triangle;
    out->group = (quad_group){.tile_x = in->tile_x, .tile_y = in->tile_y};
    const uint32_t most = unit->param.quads_per_cycle;
    uint32_t count = 0;
    do {
        const uint32_t shift = (uint32_t)__builtin_ctzll(pixels) & ~3U;
        out->group.quads[count] = (uint8_t)(shift / 4);
        out->group.masks[count] = pixels >> shift & 15;
        pixels &= ~(15ULL << shift);
    } while (++count < most && pixels);
    out->group.count = count;
    unit->pixels_left = pixels;
    return !pixels;
}

DEFINE_CHAINED_FLOW(scan_converter, cover)
DEFINE_CHAINED_FLOW(scan_converter, emit)

fifo *scan_converter_create(board *b, fifo *in)
{
    BOARD_ADD_UNIT(b, scan_converter, scan_converter, SINGLE_UNIT);
    unit->work = b->work;
    unit->follows_hiz = b->clock->units[in->producer->unit_index].type == &hiz_type;
    fifo *tiles = ADD_CHAINED_FLOW(b, cover, in, covered_tile, TIMING_OF(unit->param));
    return ADD_CHAINED_FLOW(b, emit, tiles, quad_bundle, ITERATOR_TIMING(unit->param.fifo_depth));
}
