/* A probe that writes every sector that the L2 asks of DRAM, for DRAM simulators. */
#pragma once

#include <stdio.h>

#include "pipeline/gpu.h"
#include "sim/util/error.h"

typedef enum { FOR_DRAMSIM3, FOR_RAMULATOR, FOR_RAMULATOR2 } address_format;
extern const char *const ADDRESS_FORMAT_NAMES[]; /* ends in NULL */

typedef struct address_trace address_trace;

/* Records the cycles from `from` to before `until`. Times count DRAM clocks from `from`. */
address_trace *address_trace_new(gpu *g, FILE *file, address_format format, uint64_t from,
                                 uint64_t until);
void address_trace_free(address_trace *t);
