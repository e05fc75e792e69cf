/* The commands that the host carries out itself: creating, filling, reading and destroying
 * resources. They take no cycles, once the work that they conflict with has retired. */
#pragma once

#include "pipeline/command/resource.h"

bool is_host_command(const command *c);

/* What must happen before a valid host command runs. */
typedef struct {
    uint64_t waits_for;    /* the sequence number that must have retired */
    bool outdates_buffers; /* in the caches of indices and attributes */
    bool outdates_all;     /* in the texture caches too */
    bool is_of_buffer; /* only vertex fetch reads it, so the work need only have left its slot */
    uint64_t written_address, written_bytes; /* which the L2 must drop */
} host_needs;

host_needs host_command_needs(const command *c, const resource_table *resources);

/* Notes what a valid draw reads of its buffers, so that a write beside that need not wait. */
void host_note_reads(const draw_command *draw, uint64_t highest_index, resource_table *resources);

/* On failure these change nothing, write why into `fault` and return false. */
bool host_command_run(const command *c, resource_table *resources, char *fault, size_t size);
bool host_reserve_snapshots(const draw_state *state, resource_table *resources, char *fault,
                            size_t size);
