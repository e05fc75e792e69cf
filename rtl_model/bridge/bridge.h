/* What a Verilated model's library offers the program: one table of C functions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BRIDGE_TABLE rastrum_bridge

typedef struct bridge_model bridge_model;

/* Takes the text of a VCD. */
typedef struct {
    void (*write)(void *context, const char *text, size_t length);
    void *context;
    uint64_t ticks_per_cycle; /* which lasts 1 ns */
} bridge_tracer;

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
    const char *(*dump)(bridge_model *m, const bridge_tracer *tracer);
} bridge_table;

/* Around a user's top, in waveforms and messages. Verilators differ in what they call no name. */
#define DESIGN_SCOPE "dut"

/* The table of a user's design, whose ports the program reads and writes in place. */
typedef struct {
    bridge_model *(*create)(uint64_t power_on_seed, bool quiet);
    void (*destroy)(bridge_model *m);
    void (*find_ports)(bridge_model *m, void **addresses); /* in the order of ports.inc */
    void (*check_assertions)(bridge_model *m, bool on);
    const char *(*settle)(bridge_model *m, uint64_t time);
    const char *(*finish)(bridge_model *m);
    const char *(*dump)(bridge_model *m, const bridge_tracer *tracer, uint64_t tick);
} port_bridge_table;
