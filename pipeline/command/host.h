/* The commands that the host carries out itself: creating, filling, reading and destroying
 * resources. They take no cycles, once the work that uses their resource has retired. */
#pragma once

#include "pipeline/command/resource.h"

bool is_host_command(const command *c);

/* What must happen before a valid host command runs. */
typedef struct {
    uint64_t waits_for; /* the sequence number that must have retired */
    bool outdates_caches;
} host_needs;

host_needs host_command_needs(const command *c, const resource_table *resources);

/* On failure these change nothing, write why into `fault` and return false. */
bool host_command_run(const command *c, resource_table *resources, char *fault, size_t size);
bool host_reserve_snapshots(const draw_state *state, resource_table *resources, char *fault,
                            size_t size);
