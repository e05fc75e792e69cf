/* What a shader core issues, or why it does not, in a waveform. */
#pragma once

#include "pipeline/inspect.h"
#include "pipeline/shader/core.h"
#include "sim/wave/signals.h"

/* The programs that the cores have run, as text. Free it with g_hash_table_unref. */
typedef GHashTable listings;
listings *listings_new(void);

typedef struct {
    const stage *issue;
    core_view view;
    struct listing *listing; /* of the warp that issues */
    wave_signal stall_reason, resident_warps, warp, draw, shader, pc, instruction, lane_mask;
} core_signals;

void core_signals_declare(core_signals *s, signal_list *list, const stage *issue,
                          uint32_t warp_size);
void core_signals_sample(core_signals *s, changes *c, const gpu *g, listings *l, cycle now);
