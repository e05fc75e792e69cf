/* What a Verilated model's library offers the program: one table of C functions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BRIDGE_TABLE rastrum_bridge

typedef struct bridge_model bridge_model;

/* Those that return text return NULL, or why the model can go no further. */
typedef struct {
    bridge_model *(*create)(uint64_t power_on_seed, bool quiet);
    void (*destroy)(bridge_model *m);
    uint32_t *(*inputs)(bridge_model *m);
    const uint32_t *(*outputs)(bridge_model *m);
    const char *(*reset)(bridge_model *m);
    const char *(*step)(bridge_model *m);
    const char *(*finish)(bridge_model *m);
    const char *(*write_coverage)(bridge_model *m, const char *path);
} bridge_table;
