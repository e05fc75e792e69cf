/* The one place where commands are checked. The units trust what has passed. */
#pragma once

#include "pipeline/command/resource.h"

/* Returns why a command cannot be run, or NULL if it can. For a valid draw of any vertices it also
 * gives the highest that is fetched. */
const char *command_fault(const command *c, const resource_table *resources,
                          uint64_t *highest_index);
