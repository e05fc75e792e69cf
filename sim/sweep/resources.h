/* Which parameters are resources, and what twice as much of one is.
 *
 * No list names them, so a unit's new parameter is tried at once. Every number is an amount of
 * hardware unless its name or meaning says that it is a time, a shape or a limit. */
#pragma once

#include "pipeline/config.h"

typedef enum {
    NO_RESOURCE,
    RESOURCE_AMOUNT,   /* doubled */
    RESOURCE_INTERVAL, /* cycles for each item: halved, which doubles the rate */
} resource_kind;

resource_kind resource_kind_of(const unit_type *unit, const param_info *param);
