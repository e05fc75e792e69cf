/* A probe that packs every token that leaves one link, as the RTL would hold it.
 *
 * A link goes by the port at either of its ends, as in waveforms: divider.out is culler.in.
 * UNIT.state is no link: it gives a state_load for each draw that begins on UNIT.in. */
#pragma once

#include "pipeline/board.h"
#include "rtl_model/token_bits.h"
#include "sim/util/error.h"

/* The bits outside `mask` mean nothing in this token, and are 0. */
typedef void (*token_sink)(void *context, const uint32_t *bits, const uint32_t *mask);

typedef struct {
    char *name;
    token_layout *layout;
    token_sink sink; /* the caller sets these two */
    void *context;

    probe probe;
    const board *board; /* NULL unless it is attached */
    const fifo *link;
    bool gives_state;
    uint32_t *words;
} link_tap;

/* Every name that a tap takes on this board, in pipeline order. */
GStrv link_tap_names(const board *b);

/* `b` only says which links exist. Errors begin with `asker`, unless that is NULL. */
link_tap *link_tap_new(const board *b, const char *name, const char *asker, GError **error);
void link_tap_free(link_tap *tap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(link_tap, link_tap_free)

/* No work may be in flight. Fails if this board lacks the link, as the rasterizer's rig may. */
bool link_tap_attach(link_tap *tap, const board *b, GError **error);

/* Does nothing unless it is attached. */
void link_tap_detach(link_tap *tap);
