/* The words in which the checks of commands are written. A check returns a fault, or NULL. */
#pragma once

#include "pipeline/command/resource.h"

#define REQUIRE(condition, fault) \
    do {                          \
        if (!(condition))         \
            return fault;         \
    } while (0)

#define REQUIRE_NO(check)            \
    do {                             \
        const char *found = (check); \
        if (found)                   \
            return found;            \
    } while (0)

#define AT_MOST(value, last) ((uint32_t)(value) <= (last))

static inline const resource *find(const resource_table *resources, resource_id id,
                                   resource_kind kind)
{
    const resource *r = resource_find(resources, id);
    return r && r->kind == kind ? r : NULL;
}
