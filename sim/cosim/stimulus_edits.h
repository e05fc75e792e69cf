/* Simpler copies of a listed stimulus, for the shrinker to try. Each keeps its draws whole. */
#pragma once

#include "sim/cosim/stimulus.h"

/* The things that can be taken out one by one. */
typedef enum {
    PART_WORK,  /* a draw with all that is in it, or a clear */
    PART_TOKEN, /* a primitive or a MARKER_RELEASE */
    PART_STALL,
} stimulus_part;

size_t count_parts(const stimulus *s, stimulus_part part);
stimulus *without_parts(const stimulus *s, stimulus_part part, size_t first, size_t count);

stimulus *copy_stimulus(const stimulus *s);

/* From the first of the last `primitives` on, with cycle 0 just before it. */
stimulus *last_primitives(const stimulus *s, uint64_t primitives);

/* Without what could not show until after cycle `last`. */
stimulus *cut_short(const stimulus *s, cycle last);

stimulus *without_gaps(const stimulus *s);

/* No gaps, and an output that is held up from the start to before `until`, and never again. */
stimulus *with_one_stall(const stimulus *s, cycle until);

/* From one input, or start or end of a stall, to the next is at most `longest` cycles. */
stimulus *with_short_waits(const stimulus *s, cycle longest);

/* with_one_stall, for the first draw alone, with `count` of MARKER_RELEASE and no primitive. */
stimulus *only_markers(const stimulus *s, size_t count, cycle until);
