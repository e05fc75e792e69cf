/* Reads a waveform back, a cycle at a time. FST goes through fst2vcd. */
#pragma once

#include <stdint.h>

#include "tests/cli/harness.h"

typedef struct {
    char *path; /* "gpu.divider.out_valid_o" */
    char *type;
    uint32_t bits;
    GString *value; /* without its letter; shared by all names of a signal */
} dump_signal;

typedef struct {
    GPtrArray *signals; /* in the order of their declarations */
    uint64_t cycle;     /* whose values they hold */

    FILE *file;
    GHashTable *by_path, *by_code;
    const GString *clock;
    uint64_t next_time;
} dump;

/* It lasts until the test ends. */
dump *dump_open(const char *path);

/* Moves to the next cycle. Asserts that only the clock changes between rising edges, and that the
 * last cycle is whole. */
bool dump_step(dump *d);

/* NULL if there is no such signal. */
const dump_signal *dump_find(const dump *d, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The signal must be there. */
#define dump_get(d, ...) dump_require(dump_find(d, __VA_ARGS__), #__VA_ARGS__)
const dump_signal *dump_require(const dump_signal *s, const char *name);

#define UNKNOWN UINT64_MAX
uint64_t as_number(const dump_signal *s);
double as_real(const dump_signal *s);
const char *as_text(const dump_signal *s); /* without its escapes */

/* Whether the two hold the same, however it is written. */
bool same_value(const dump_signal *a, const dump_signal *b);
