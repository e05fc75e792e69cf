/* Drives a design's input by its handshake. Like a register, it answers in each cycle what it saw
 * in the one before. */
#pragma once

#include "sim/cosim/dut/instance.h"
#include "sim/cosim/dut/scoreboard.h"

typedef enum { FEED_WAITING, FEED_OFFERING, FEED_WORKING, FEED_FINISHED } feed_phase;

typedef struct {
    bool ready, busy, done;
} input_status;

typedef struct {
    const dut_input *input;
    scoreboard *score;
    dut_pin strobe, ready, busy, fields[MOST_INPUT_FIELDS];
    pin_condition done;
    dice junk;

    feed_phase phase;
    uint32_t taken, beat, pause; /* `taken` counts the burst's triangles */
    input_status seen;
    bool is_asleep; /* until the status changes */
    bool was_done, has_been_busy, has_been_undone, has_ended, has_drained;
    uint32_t cycles_at_work;
    uint64_t progress;     /* rises with each beat and each triangle's end */
    int64_t unfinished;    /* triangles taken, less cycles of done */
    bool is_ready_unasked; /* so a ready that stays low means work */
} feeder;

void feeder_init(feeder *f, dut_instance *i, const dut_map *map, scoreboard *score);

/* For the triangles that the scoreboard holds. */
void feeder_begin_burst(feeder *f);

/* Just before a rising edge. Returns whether there is anything to do after it. */
ALWAYS_INLINE bool feeder_look(feeder *f)
{
    const input_status before = f->seen;
    f->seen = (input_status){pin_read(&f->ready), pin_read(&f->busy), pins_hold(&f->done)};
    f->was_done = before.done;
    return !f->is_asleep || f->seen.ready != before.ready || f->seen.busy != before.busy ||
           f->seen.done || before.done;
}

void feeder_advance(feeder *f);

/* Whether all of the burst has been taken, and no signal tells of work left. */
bool feeder_is_idle(const feeder *f);

/* Whether the design itself says when it has finished. */
bool feeder_hears_end(const feeder *f);

/* What keeps it from being idle. */
dut_wire feeder_awaited(const feeder *f, bool *level);
