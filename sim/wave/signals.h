/* Signals: declaring them in a waveform and its layout, and writing them when they change. */
#pragma once

#include "pipeline/kernel/simd.h"
#include "sim/wave/layout.h"

typedef struct {
    GString *header;
    GString *scope; /* a path that ends in a dot */
    GString *path;  /* of the last signal */
    layout *layout;
    uint32_t count;
    size_t most_bytes; /* that one cycle's changes can take */
} signal_list;

signal_list signal_list_new(layout *l);
void signal_list_clear(signal_list *list);

void signal_list_enter(signal_list *list, const char *scope);
void signal_list_leave(signal_list *list);

/* Zeroed, it is not declared yet. */
typedef struct {
    uint64_t value; /* the last one written; for text, whatever stands for it */
    vcd_code code;
} wave_signal;

/* Declares a signal in the present scope, or gives one another name there. Returns its row for the
 * layout, labelled with its name; that lasts until the next call. */
layout_row signal_declare(signal_list *list, wave_signal *s, const char *name, signal_kind kind,
                          uint32_t bits);

/* signal_declare, and a plain row in the layout's present group. */
void signal_show(signal_list *list, wave_signal *s, const char *name, signal_kind kind,
                 uint32_t bits);

/* Where one cycle's changes go. In the first cycle, every signal counts as changed. */
typedef struct {
    char *at;
    bool first;
} changes;

/* The most that one cycle's text can take, were it the first. */
size_t signal_list_cycle_bytes(const signal_list *list);

/* Writes a cycle, and the header before the first. Signals change on the clock's rising edge, where
 * `sample` sets them, and hold for the cycle. */
ALWAYS_INLINE void put_cycle(changes *c, const signal_list *list, const wave_signal *clock,
                             uint64_t now, void (*sample)(void *context, changes *c, uint64_t now),
                             void *context)
{
    if (c->first)
        c->at = stpcpy(c->at, list->header->str);
    const char *rise = c->at;
    c->at = vcd_put_time(c->at, now * VCD_TICKS_PER_CYCLE);
    const size_t time_length = (size_t)(c->at - rise);
    if (c->first)
        c->at = stpcpy(c->at, "$dumpvars\n");
    c->at = vcd_put_bit(c->at, true, clock->code);
    sample(context, c, now);
    if (c->first)
        c->at = stpcpy(c->at, "$end\n");
    c->at = vcd_put_half_cycle_after(c->at, rise, time_length);
    c->at = vcd_put_bit(c->at, false, clock->code);
}

ALWAYS_INLINE bool signal_changes(const changes *c, wave_signal *s, uint64_t value)
{
    if (LIKELY(!((value ^ s->value) | c->first)))
        return false;
    s->value = value;
    return true;
}

ALWAYS_INLINE void set_bit(changes *c, wave_signal *s, bool value)
{
    if (signal_changes(c, s, value))
        c->at = vcd_put_bit(c->at, value, s->code);
}

ALWAYS_INLINE void set_vector(changes *c, wave_signal *s, uint64_t value)
{
    if (signal_changes(c, s, value))
        c->at = vcd_put_vector(c->at, value, s->code);
}

/* For a signal of under 64 bits, which is x unless `known`. */
ALWAYS_INLINE void set_optional(changes *c, wave_signal *s, bool known, uint64_t value)
{
    if (signal_changes(c, s, known ? value : UINT64_MAX))
        c->at = known ? vcd_put_vector(c->at, value, s->code) : vcd_put_unknown(c->at, s->code);
}

/* `names` need no escapes. */
ALWAYS_INLINE void set_name(changes *c, wave_signal *s, const char *const *names, uint32_t index)
{
    if (signal_changes(c, s, index))
        c->at = vcd_put_text(c->at, names[index], s->code);
}

/* The value of a text signal that has nothing to show. */
#define NO_TEXT "-"
