/* The command processor's part in a tiled mode: it says where a pass must end, and whether the
 * pass's depth is stored. A flush ends a pass, and a copy is a pass of its own.
 *
 * No command says that depth may be thrown away, so the planner guesses. A pass with a colour
 * target that began by clearing its depth does not store it, unless the command that ends the pass
 * needs it. If a later one does after all, the store is made up for first, and from then on that
 * image is always stored. */
#pragma once

#include "pipeline/command/work.h"

typedef struct {
    resource *image; /* may be NULL */
    image_slice slice;
    bool is_drawn;
} attachment;

typedef struct {
    resource_table *resources;
    uint32_t longest; /* pieces of work in a pass */
    bool defers;
    /* The open pass. */
    uint32_t length;
    uint64_t first; /* sequence number */
    attachment color, depth;
    uint32_t cleared_depth_bits;
} planner;

/* Whether a flush must come before this command, which may be one of the host's. */
bool planner_needs_flush(const planner *p, const command *c);

/* Whether this work waits in the open pass, and so never retires without a flush. */
static inline bool planner_holds(const planner *p, uint64_t sequence)
{
    return p->length && sequence >= p->first;
}

/* Takes each piece of work once it is prepared, with the command that caused it. */
void planner_add(planner *p, work_item *work, const command *cause);
