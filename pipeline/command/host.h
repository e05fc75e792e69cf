/* The commands that the host carries out itself: creating, filling, reading and destroying
 * resources. They take no cycles, once the work that uses their resource has retired. */
#pragma once

#include "pipeline/command/resource.h"

bool is_host_command(const command *c);

/* The existing resource that a valid host command touches, or NULL if it creates one. */
const resource *host_command_resource(const command *c, const resource_table *resources);

/* On failure it changes nothing, writes why into `fault` and returns false. */
bool host_command_run(const command *c, resource_table *resources, char *fault, size_t size);
