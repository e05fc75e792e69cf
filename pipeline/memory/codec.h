/* A codec sits between a cache and memory, for fast clears and compression. It turns each access to
 * a target's tile into the sectors that the tile really takes.
 *
 * A table in memory has 4 bits of status for each tile: its sectors, of which a cleared tile has
 * none. A codec keeps STATUS_PLACES sectors of that table. It reads one along with the first tile
 * that needs it, and a write is charged as it first changes one. */
#pragma once

#include "pipeline/memory/memory.h"
#include "pipeline/memory/tile_record.h"

enum { STATUS_PLACES = 16, STATUS_SECTOR_TILES = 2 * SECTOR_BYTES };

/* For a unit's table of counters. */
#define CODEC_COUNTERS(X)                                                    \
    X(tiles_encoded, "tiles written out with fast clears or compression on") \
    X(sectors_encoded, "sectors of 64 bytes that those took, of 4 each")     \
    X(tiles_merged, "compressed tiles read back, as only part was written")  \
    X(status_sectors, "sectors of the tiles' status table read or written")

typedef struct {
    CODEC_COUNTERS(COUNTER_FIELD)
} codec_counters;

typedef struct tile_codec {
    const tiled_image *const *targets; /* where in their list it starts to look for a tile */
    bool compresses, knows_clears;
    tile_holder holder;
    uint32_t first_tile, tile_count; /* it takes the tiles outside these for plain ones */
    uint32_t status_read[STATUS_PLACES], status_written[STATUS_PLACES];
    codec_counters *count;
} tile_codec;

/* NULL if the GPU needs none. `counters` is the first of CODEC_COUNTERS, or NULL. */
tile_codec *codec_create(board *b, tile_holder holder, uint64_t *counters);

/* Others may have changed the table. The codec may be NULL. */
void codec_forget(tile_codec *codec);

/* Reads some sectors of one tile. If that is compressed, they take all of its own. */
void codec_fetch(tile_codec *codec, memory_request *request, uint32_t address, uint32_t sectors);

typedef enum {
    TILE_WHOLE,
    TILE_FILLED_LINE,  /* a whole tile too, from a cache that has fetched it */
    TILE_WRITTEN_LINE, /* only the pixels in the record's `written` are known */
    TILE_MASKED_CLEAR,
} store_kind;

/* Where only a part is known, a compressed tile is read back first, and a plain one stays plain. */
void codec_store(tile_codec *codec, memory_request *request, uint32_t tile, store_kind kind);

/* Writes the status of consecutive tiles, at most 1024. */
void codec_write_status(tile_codec *codec, memory_request *request, uint32_t first, uint32_t count);

/* Fixes the size at which a depth cache will write a tile that it has changed. */
void codec_settle(const tile_codec *codec, uint32_t tile);
