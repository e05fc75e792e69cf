/* The pixels that a burst's triangles still owe. Each fragment pays one off, in any order.
 *
 * A fragment goes to the triangle that had the last one if that owes it, and else to the next that
 * does. Under an edge tolerance that could be a guess, so there no two of a burst overlap. */
#pragma once

#include "pipeline/memory/image.h"
#include "sim/cosim/dut/reference.h"

typedef struct {
    uint64_t allowed, required;
    uint64_t open; /* allowed, and not yet drawn */
} tile_account;

typedef struct {
    uint64_t number; /* in the stimulus */
    dut_triangle triangle;
    dut_fields fields;
    dut_interpolator interpolator;
    bool has_values; /* a baseline pins only pixels */
    pixel_box box;   /* of the allowed pixels */
    int32_t tile_x, tile_y;
    uint32_t tiles_across, tiles_down;
    tile_account *tiles;
    size_t first_tile;
} account;

typedef enum { FAULT_MISSING, FAULT_EXTRA, FAULT_DOUBLED, FAULT_VALUE, FAULT_KINDS } fault_kind;

typedef struct {
    fault_kind kind;
    uint32_t account;
    int32_t x, y;
    uint64_t cycle;  /* unless it is missing */
    uint32_t result; /* of a wrong value: its place among the map's results */
    uint64_t found;
    double expected;
} dut_fault;

typedef struct {
    const dut_map *map;
    account *accounts;
    uint32_t count, offered; /* a fragment can only be of a triangle that has been offered */
    account *current;
    tile_account *tiles;
    size_t tile_count, tile_capacity;

    uint64_t owed;     /* required pixels */
    uint64_t required; /* in all bursts so far */
    uint64_t paid;     /* likewise */
    uint64_t fault_counts[FAULT_KINDS];
    GArray *faults; /* the first ones */
} scoreboard;

enum { LONGEST_BURST = 1024 };

void scoreboard_init(scoreboard *s, const dut_map *map);
void scoreboard_clear(scoreboard *s);

void scoreboard_begin_burst(scoreboard *s);

/* Returns false if it must wait for the next burst. `spans` may be NULL. */
bool scoreboard_add(scoreboard *s, const dut_triangle *t, const GArray *spans);

/* `results` holds the bits of each of the map's results. */
void scoreboard_put(scoreboard *s, int32_t x, int32_t y, const uint64_t *results, uint64_t now);

/* Makes a fault of each pixel that is still owed. */
void scoreboard_close(scoreboard *s);

static inline uint64_t scoreboard_faults(const scoreboard *s)
{
    return s->fault_counts[FAULT_MISSING] + s->fault_counts[FAULT_EXTRA] +
           s->fault_counts[FAULT_DOUBLED] + s->fault_counts[FAULT_VALUE];
}

/* NULL outside the triangle's tiles. */
ALWAYS_INLINE tile_account *account_tile(const account *a, int32_t x, int32_t y)
{
    const uint32_t column = (uint32_t)((x >> 3) - a->tile_x),
                   row = (uint32_t)((y >> 3) - a->tile_y);
    return column < a->tiles_across && row < a->tiles_down
               ? &a->tiles[row * a->tiles_across + column]
               : NULL;
}

ALWAYS_INLINE uint32_t bit_in_tile(int32_t x, int32_t y)
{
    static const uint8_t spread[] = {0, 1, 4, 5, 16, 17, 20, 21};
    return spread[x & 7] + 2 * spread[y & 7];
}

/* From a bit for each column. */
ALWAYS_INLINE uint64_t row_in_tile(uint64_t columns, int32_t y)
{
    return ((columns & 3) | (columns & 0xC) << 2 | (columns & 0x30) << 12 | (columns & 0xC0) << 14)
           << bit_in_tile(0, y);
}

ALWAYS_INLINE bool account_has_drawn(const account *a, int32_t x, int32_t y)
{
    const tile_account *tile = account_tile(a, x, y);
    return tile && (tile->allowed & ~tile->open) >> bit_in_tile(x, y) & 1;
}

ALWAYS_INLINE uint32_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}

/* The quick way, for `count` pixels of the tile at (x, y) whose values need no check. Returns
 * false, and takes none, unless the current triangle is open for them all. */
ALWAYS_INLINE bool scoreboard_take(scoreboard *s, int32_t x, int32_t y, uint64_t pixels,
                                   uint32_t count)
{
    tile_account *tile = account_tile(s->current, x, y);
    if (UNLIKELY(!tile || pixels & ~tile->open || !s->offered))
        return false;
    tile->open ^= pixels;
    s->paid += count;
    s->owed -= LIKELY(!(pixels & ~tile->required)) ? count : count_bits(pixels & tile->required);
    return true;
}

/* Likewise for whole tiles' rows from (x, y) on, at most `most` of them. Returns how many it took.
 */
uint32_t scoreboard_take_rows(scoreboard *s, int32_t x, int32_t y, uint32_t most);
