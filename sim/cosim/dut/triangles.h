/* The stimulus for a user's design: triangles in its own window coordinates, each with its timing.
 *
 * They go in bursts. Within one they follow each other as closely as the design allows, and between
 * two the design runs dry. */
#pragma once

#include "sim/cosim/dut/map.h"
#include "sim/cosim/random/dice.h"

/* The output is ready while the bit is set. Each lasts `stretch` cycles, and they repeat. */
typedef struct {
    uint64_t bits;
    uint32_t length, stretch;
} ready_pattern;

#define ALWAYS_READY ((ready_pattern){1, 1, 1})

typedef struct {
    int32_t y, first, last;
} pixel_span;

typedef struct {
    int32_t x[3], y[3]; /* subpixels */
    uint32_t values;    /* the seed of its depths and colours */
    uint32_t pause;     /* idle cycles before it */
    bool starts_burst;
    ready_pattern ready; /* from when it is offered until the next one is */
    uint32_t first_span, span_count;
} dut_triangle;

typedef struct {
    uint64_t count, seed;
    GArray *listed; /* of dut_triangle; NULL if they are random */
    GArray *spans;  /* of pixel_span, if their pixels are pinned; else NULL */
} dut_stimulus;

/* With no triangles yet, and the pinned pixels of `like`, which may be NULL. */
dut_stimulus dut_stimulus_listed(const dut_stimulus *like);
void dut_stimulus_add(dut_stimulus *s, const dut_triangle *t);
void dut_stimulus_clear(dut_stimulus *s);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(dut_stimulus, dut_stimulus_clear)

static inline dut_triangle *dut_triangle_at(const dut_stimulus *s, size_t index)
{
    return (dut_triangle *)s->listed->data + index;
}

typedef struct {
    const dut_map *map;
    const dut_stimulus *stimulus;
    uint64_t read;
    dice dice;
    dut_triangle last;
} dut_cursor;

dut_cursor dut_cursor_start(const dut_map *map, const dut_stimulus *s);

/* The next triangle that the map admits. Returns false after the last. */
bool dut_cursor_next(dut_cursor *c, dut_triangle *t);

/* Those that a cursor gives, from number `first` to before `end`, as a list. */
dut_stimulus dut_stimulus_part(const dut_map *map, const dut_stimulus *s, uint64_t first,
                               uint64_t end);

/* Brings it onto the map's grid and screen, and into its winding. Returns false if the map's limits
 * leave it out. */
bool dut_admit(const dut_map *map, dut_triangle *t);

/* Twice the area, positive if it winds clockwise with y down. */
int64_t dut_area(const dut_triangle *t);
bool dut_is_clockwise(const dut_map *map, const dut_triangle *t);

static inline int32_t least_of(const int32_t *three)
{
    return MIN(three[0], MIN(three[1], three[2]));
}

static inline int32_t most_of(const int32_t *three)
{
    return MAX(three[0], MAX(three[1], three[2]));
}

/* The longer side of its box, in subpixels. */
static inline int32_t dut_extent(const dut_triangle *t)
{
    return MAX(most_of(t->x) - least_of(t->x), most_of(t->y) - least_of(t->y));
}

/* Each changes `t`, which holds the triangle before. */
void dut_roll_shape(const dut_map *map, dice *d, dut_triangle *t);
void dut_roll_timing(dice *d, dut_triangle *t);
