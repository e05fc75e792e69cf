/* The pixels that a burst's triangles still owe. Each fragment pays one off, in any order.
 *
 * A fragment goes to the triangle that had the last one if that owes it, and else to the next that
 * does. Under an edge tolerance that could be a guess, so there no two of a burst overlap. */
#pragma once

#include "sim/cosim/dut/account.h"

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
    const GArray *spans; /* NULL unless the pixels are pinned */
    account *accounts;
    uint32_t count, offered; /* a fragment can only be of a triangle that has been offered */
    account *current;
    bool is_by_rows; /* see account.h */
    GArray *tiles, *rows;
    size_t tile_count, row_count; /* that the accounts need */

    uint64_t owed;     /* required pixels, if it is by tiles */
    uint64_t paid;     /* in all bursts so far */
    bool has_required; /* any pixel, likewise */
    uint64_t fault_counts[FAULT_KINDS];
    GArray *faults; /* the first ones */
} scoreboard;

enum { LONGEST_BURST = 1024 };

void scoreboard_init(scoreboard *s, const dut_map *map, const GArray *spans);
void scoreboard_clear(scoreboard *s);

/* A burst is begun, added to and opened. A triangle that is refused must wait for the next. */
void scoreboard_begin_burst(scoreboard *s);
bool scoreboard_add(scoreboard *s, const dut_triangle *t);
void scoreboard_open_burst(scoreboard *s);

bool scoreboard_owes(scoreboard *s);

/* Returns false, and takes nothing, unless it is by rows and the span is all that a triangle owes
 * of its row. `color` is NULL if the design sends none. */
bool scoreboard_take_span(scoreboard *s, pixel_span span, const uint64_t *color);

/* What follows needs this first, unless the design sends no spans. */
void scoreboard_keep_by_tiles(scoreboard *s);

/* `results` holds the bits of each of the map's results. */
void scoreboard_put(scoreboard *s, int32_t x, int32_t y, const uint64_t *results, uint64_t now);

/* Makes a fault of each pixel that is still owed. */
void scoreboard_close(scoreboard *s);

static inline uint64_t scoreboard_faults(const scoreboard *s)
{
    return s->fault_counts[FAULT_MISSING] + s->fault_counts[FAULT_EXTRA] +
           s->fault_counts[FAULT_DOUBLED] + s->fault_counts[FAULT_VALUE];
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

/* Likewise for up to `most` whole tiles' rows from (x, y) on. Returns how many it took. */
uint32_t scoreboard_take_tiles(scoreboard *s, int32_t x, int32_t y, uint32_t most);
