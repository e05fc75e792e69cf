/* The units' activity and the memory's traffic over a span of cycles, in a bounded number of
 * buckets. */
#pragma once

#include <glib.h>

#include "pipeline/gpu.h"
#include "sim/report/json_writer.h"

typedef struct samples samples;

/* For the next `cycles` cycles. Call it between frames. */
samples *samples_new(const gpu *g, uint64_t cycles);
void samples_free(samples *s);

/* Call it before cycle `end`: from a probe, or between frames. A bucket ends at the first call
 * that finds it full, so without a probe the buckets are whole frames. */
void samples_offer(samples *s, uint64_t end);

/* Each bucket's first cycle and the last one's end, and what each bucket holds. */
void samples_put(const samples *s, json_writer *w, const char *key);
