#include "pipeline/memory/codec.h"

#include "pipeline/command/resource.h"
#include "pipeline/rop/rop.h"

typedef struct {
    tile_record *record; /* NULL for a tile of no target */
    uint32_t *pixels;
    image_format format;
} found_tile;

tile_codec *codec_create(board *b, tile_holder holder, uint64_t *counters)
{
    const rop_params *rop = &BOARD_PARAMS(b, rop);
    if (BOARD_PARAMS(b, memory).ideal || !(rop->compression || rop->fast_clear))
        return NULL;
    tile_codec *codec = clock_allocate(b->clock, 1, sizeof *codec);
    *codec = (tile_codec){.targets = (const tiled_image *const *)b->targets,
                          .compresses = rop->compression,
                          .knows_clears = rop->fast_clear,
                          .holder = holder,
                          .tile_count = UINT32_MAX,
                          .count = counters ? (void *)counters
                                            : clock_allocate(b->clock, 1, sizeof(codec_counters))};
    codec_forget(codec);
    return codec;
}

void codec_forget(tile_codec *codec)
{
    if (!codec)
        return;
    memset(codec->status_read, 0xFF, sizeof codec->status_read);
    memset(codec->status_written, 0xFF, sizeof codec->status_written);
}

ALWAYS_INLINE found_tile find(const tile_codec *codec, uint32_t tile)
{
    if (tile - codec->first_tile >= codec->tile_count)
        return (found_tile){0};
    for (const tiled_image *image = *codec->targets; image; image = image->older_target) {
        const uint64_t index = tile - image->address / TILE_BYTES;
        if (index < image->pixel_count / TILE_PIXELS)
            return (found_tile){&image->records[index], image->pixels + index * TILE_PIXELS,
                                image->format};
    }
    return (found_tile){0};
}

ALWAYS_INLINE void touch_status(tile_codec *codec, uint32_t *places, memory_spans *spans,
                                uint32_t tile)
{
    const uint32_t sector = tile / STATUS_SECTOR_TILES;
    if (LIKELY(places[sector % STATUS_PLACES] == sector))
        return;
    places[sector % STATUS_PLACES] = sector;
    memory_spans_add(spans, (uint32_t)(STATUS_ADDRESS / SECTOR_BYTES) + sector, 1);
    codec->count->status_sectors++;
}

ALWAYS_INLINE void add_tile(memory_spans *spans, uint32_t tile, uint32_t sectors)
{
    if (sectors)
        memory_spans_add(spans, tile * TILE_SECTORS, sectors);
}

void codec_fetch(tile_codec *codec, memory_request *request, uint32_t address, uint32_t sectors)
{
    const uint32_t tile = address / TILE_SECTORS;
    const tile_record *record = find(codec, tile).record;
    if (record)
        touch_status(codec, codec->status_read, &request->reads, tile);
    if (record && record->sectors_saved)
        add_tile(&request->reads, tile, TILE_SECTORS - record->sectors_saved);
    else
        memory_spans_add(&request->reads, address, sectors);
}

/* Gives the tile the status that its pixels call for, and returns its sectors. */
ALWAYS_INLINE uint32_t encode(const tile_codec *codec, found_tile tile)
{
    tile_record *record = tile.record;
    const uint32_t sectors =
        !codec->compresses ? TILE_SECTORS
        : record->is_unfilled
            ? !codec->knows_clears
            : compressed_sectors(tile.format, tile.pixels,
                                 codec->knows_clears ? &record->clear_value : NULL);
    record->sectors_saved = (uint8_t)(TILE_SECTORS - sectors);
    return sectors;
}

ALWAYS_INLINE uint32_t settle(const tile_codec *codec, found_tile tile)
{
    uint8_t *held = &tile.record->held_sectors[codec->holder];
    if (*held == UNSETTLED)
        *held = (uint8_t)encode(codec, tile);
    return *held;
}

void codec_settle(const tile_codec *codec, uint32_t tile)
{
    const found_tile found = find(codec, tile);
    if (found.record)
        settle(codec, found);
}

static uint32_t merge(tile_codec *codec, memory_request *request, uint32_t tile, found_tile found,
                      store_kind kind)
{
    const uint32_t before = TILE_SECTORS - found.record->sectors_saved;
    touch_status(codec, codec->status_read, &request->reads, tile);
    if (before == TILE_SECTORS || (!before && kind == TILE_MASKED_CLEAR))
        return before;
    add_tile(&request->reads, tile, before);
    codec->count->tiles_merged += before != 0;
    return encode(codec, found);
}

ALWAYS_INLINE uint32_t sectors_to_store(tile_codec *codec, memory_request *request, uint32_t tile,
                                        found_tile found, store_kind kind)
{
    if (kind == TILE_FILLED_LINE && codec->holder != HOLDER_ALONE)
        return settle(codec, found);
    const bool is_part = kind == TILE_MASKED_CLEAR ||
                         (kind == TILE_WRITTEN_LINE && found.record->written != UINT64_MAX);
    found.record->written = 0;
    return is_part ? merge(codec, request, tile, found, kind) : encode(codec, found);
}

void codec_store(tile_codec *codec, memory_request *request, uint32_t tile, store_kind kind)
{
    const found_tile found = find(codec, tile);
    if (!found.record) {
        add_tile(&request->writes, tile, TILE_SECTORS);
        return;
    }
    const uint32_t sectors = sectors_to_store(codec, request, tile, found, kind);
    touch_status(codec, codec->status_written, &request->writes, tile);
    add_tile(&request->writes, tile, sectors);
    codec->count->tiles_encoded++;
    codec->count->sectors_encoded += sectors;
}

void codec_write_status(tile_codec *codec, memory_request *request, uint32_t first, uint32_t count)
{
    for (uint32_t tile = first; tile < first + count; tile = (tile | (STATUS_SECTOR_TILES - 1)) + 1)
        touch_status(codec, codec->status_written, &request->writes, tile);
}
