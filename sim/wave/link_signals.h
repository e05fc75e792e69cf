/* A link in a waveform: valid, ready, fill, whose token it shows, and that token's fields. */
#pragma once

#include "pipeline/inspect.h"
#include "pipeline/kernel/monitor.h"
#include "sim/report/ports.h"
#include "sim/wave/token_signals.h"

/* Zeroed, it is not in the waveform. */
typedef struct {
    const void *token; /* of the last cycle */
    wave_signal valid, ready, fill, owner;
    bool has_owner;
    token_signals data;
} link_signals;

/* Declares the port at one end. Both ends share their signals. */
void link_signals_declare(link_signals *s, signal_list *list, const gpu_clock *clock,
                          const fifo *link, link_end end);
void link_signals_clear(link_signals *s);

static inline bool link_signals_are_declared(const link_signals *s)
{
    return s->valid.code.length;
}

void link_signals_set_token(link_signals *s, changes *c, const gpu *g, const void *token);

/* A token stays as it is until it leaves, and the next lies elsewhere in the ring. */
ALWAYS_INLINE void link_signals_sample(link_signals *s, changes *c, const gpu *g, link_wires wires)
{
    set_bit(c, &s->ready, wires.ready);
    set_vector(c, &s->fill, wires.fill);
    if (wires.token != s->token || c->first)
        link_signals_set_token(s, c, g, wires.token);
}
