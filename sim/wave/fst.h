/* FST files, which GTKWave's vcd2fst makes from a stream of VCD. */
#pragma once

#include "sim/util/error.h"

typedef struct {
    GPid process; /* 0 once it has ended */
    int input;
} fst_converter;

/* `name` is for messages. */
bool fst_converter_start(fst_converter *c, const char *path, const char *name, GError **error);

/* Call once the input is closed. vcd2fst reports no failed write, so the file is checked: it must
 * be whole, and reach the time `end`. */
bool fst_converter_finish(fst_converter *c, const char *path, const char *name, uint64_t end,
                          GError **error);

void fst_converter_abandon(fst_converter *c);
