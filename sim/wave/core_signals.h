/* What a shader core issues, or why it does not, in a waveform. */
#pragma once

#include "pipeline/inspect.h"
#include "pipeline/shader/core.h"
#include "sim/wave/signals.h"

/* The programs of the work in flight, as text. Zeroed, it is ready for use. */
typedef struct {
    struct listing {
        uint64_t sequence; /* of the work */
        resource_id shader;
        GPtrArray *lines; /* by pc; NULL until first needed */
    } of[MAX_WORK_SLOTS][2];
} listings;

void listings_clear(listings *l);

typedef struct {
    const stage *issue;
    core_view view;
    struct listing *listing; /* of the warp that issues */
    wave_signal stall_reason, resident_warps, warp, draw, shader, pc, instruction, lane_mask;
} core_signals;

void core_signals_declare(core_signals *s, signal_list *list, const stage *issue,
                          uint32_t warp_size);
void core_signals_sample(core_signals *s, changes *c, const gpu *g, listings *l, cycle now);
