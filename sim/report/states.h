/* The states of a stage, as waveforms and timelines show them. */
#pragma once

#include "pipeline/kernel/stage.h"

typedef enum {
    SHOWN_STARVED,
    SHOWN_STALLED,
    SHOWN_ON_MEMORY,
    SHOWN_BUSY,
    SHOWN_STATES
} shown_state;

static const char *const SHOWN_STATE_NAMES[SHOWN_STATES] = {"starved", "stalled",
                                                            "stalled_on_memory", "busy"};

static inline shown_state shown_state_of(stage_state state)
{
    static const uint8_t shown[STAGE_STATES] = {[STAGE_STARVED] = SHOWN_STARVED,
                                                [STAGE_STALLED] = SHOWN_STALLED,
                                                [STAGE_FETCHING] = SHOWN_ON_MEMORY,
                                                [STAGE_WAITING] = SHOWN_ON_MEMORY,
                                                [STAGE_OCCUPIED] = SHOWN_BUSY};
    return shown[state];
}
