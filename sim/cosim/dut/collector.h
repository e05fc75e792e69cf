/* Reads a design's output, whatever its shape, into the scoreboard, and stalls it. */
#pragma once

#include "sim/cosim/dut/instance.h"
#include "sim/cosim/dut/scoreboard.h"

typedef struct {
    const dut_map *map;
    scoreboard *score;
    pin_condition valid;
    dut_pin ready, x, y, address, mask, x_end, length;
    dut_pin results[RESULT_KINDS][MOST_LANES];
    uint64_t x_sign, x_end_sign, y_sign; /* the top bit of a port that has one to spare */
    bool is_plain;                       /* pixels by x and y, and nothing else */

    ready_pattern pattern;
    uint32_t position, cycles_left;
    bool is_ready;
    uint64_t outputs_in_stalls; /* which only `allow` lets through */
    int32_t last_x, last_y;
} collector;

void collector_init(collector *c, dut_instance *i, const dut_map *map, scoreboard *score);
void collector_set_pattern(collector *c, ready_pattern pattern);

/* After a rising edge. */
ALWAYS_INLINE void collector_drive(collector *c)
{
    if (--c->cycles_left)
        return;
    c->cycles_left = c->pattern.stretch;
    c->is_ready = c->pattern.bits >> c->position & 1;
    c->position = c->position + 1 < c->pattern.length ? c->position + 1 : 0;
    pin_write(&c->ready, c->is_ready);
}

/* Returns whether it held any pixel. */
bool collector_read(collector *c, uint64_t now);

ALWAYS_INLINE int32_t collector_coordinate(const dut_pin *pin, uint64_t sign)
{
    const int64_t value = (int64_t)((pin_read(pin) ^ sign) - sign);
    return (int32_t)CLAMP(value, -(1 << 24), 1 << 24);
}

/* Just before a rising edge. Returns whether any pixel came. */
ALWAYS_INLINE bool collector_look(collector *c, uint64_t now)
{
    if (!(pins_hold(&c->valid) & (c->is_ready | c->map->output.ignores_ready)))
        return false;
    c->outputs_in_stalls += !c->is_ready;
    if (!c->is_plain)
        return collector_read(c, now);
    const int32_t x = c->last_x = collector_coordinate(&c->x, c->x_sign);
    const int32_t y = c->last_y = collector_coordinate(&c->y, c->y_sign);
    if (!scoreboard_take(c->score, x, y, 1ULL << bit_in_tile(x, y), 1))
        scoreboard_put(c->score, x, y, NULL, now);
    return true;
}
