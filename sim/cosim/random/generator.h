/* Random stimulus as it plays: draws, gaps between tokens, and stalls of the output. */
#pragma once

#include "sim/cosim/stimulus.h"

typedef struct generator generator;

typedef struct {
    cycle now; /* the first in which the next token could be sent */
    uint64_t free_slots;
    bool is_jammed;
} source_view;

/* For g_free. */
generator *generator_new(uint64_t triangles, uint64_t seed, uint32_t slot_count);

/* Returns false after the last. */
bool generator_input(generator *g, const source_view *view, stimulus_input *input);

/* They never run out. */
output_stall generator_stall(generator *g);
