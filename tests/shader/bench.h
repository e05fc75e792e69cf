/* Runs one warp to its end, with a texture unit that answers at the last moment and checks that
 * the program kept its promises meanwhile. */
#pragma once

#include <criterion/criterion.h>

#include "pipeline/shader/warp.h"
#include "tests/pixel/random.h"

typedef union {
    float f;
    int32_t i;
    uint32_t u;
} word;

typedef struct {
    warp warp;
    shader_program *program;
    shader_binding binding;
    uint32_t executed, branches, waits; /* instructions in the last run */
    bool ended;                         /* within BENCH_PATIENCE instructions */
} bench;

enum { BENCH_PATIENCE = 1000000 };

/* Fails the test if the text does not assemble. */
shader_program *assemble(const char *text);

/* A full warp, whose registers hold random bits. */
void bench_open(bench *b, const char *text, uint32_t width);
void bench_close(bench *b);
#define AUTO_BENCH __attribute__((cleanup(bench_close))) bench

void bench_set_input(bench *b, uint32_t input, uint32_t component, uint32_t lane, word value);
void bench_run(bench *b);
word bench_output(const bench *b, uint32_t output, uint32_t component, uint32_t lane);

/* What the texture unit returns. */
float bench_texel(uint32_t sampler, float u, float v, float w, float lod, uint32_t component);

/* The same bits, or both NaN. */
bool same_word(word a, word b);
float random_float(float low, float high);
