/* TGSI one lane at a time, written from its specification, with nothing of the product's. */
#pragma once

#include "tests/shader/bench.h"

typedef struct {
    const char *name;
    const char *source_types; /* for each source: f float, i integer */
    char result_type;         /* f float, i integer, b the bits of a source */
    bool replicates;
    word (*compute)(word a, word b, word c);
} reference_opcode;

/* The opcodes whose results are defined to the last bit. */
extern const reference_opcode reference_opcodes[];
extern const uint32_t reference_opcode_count;

enum {
    TEST_INPUTS = 3,
    TEST_OUTPUTS = 2,
    TEST_CONSTANTS = 6,
    TEST_IMMEDIATES = 3,
    TEST_ARRAY_FIRST = 6, /* TEMP 0 to 5 are plain, then comes an array, then the loop counters */
    TEST_ARRAY_LENGTH = 3,
    TEST_MAX_DEPTH = 4,
    TEST_TEMPORARIES = TEST_ARRAY_FIRST + TEST_ARRAY_LENGTH + TEST_MAX_DEPTH,
    TEST_MAX_STEPS = 400,
};

typedef enum { IN, OUT, TEMP, ADDR, CONST, IMM } test_file;

typedef struct {
    test_file file;
    int index;
    bool indirect; /* through ADDR[0].x */
    bool negate, absolute;
    uint8_t swizzle[4];
} test_register;

typedef struct {
    const char *name;
    bool saturate;
    uint8_t mask; /* 0 without a destination */
    test_register destination, sources[3];
    uint32_t source_count, sampler;
} test_step;

enum { SAMPLER_3D = 1 }; /* the other is 2D */

typedef struct {
    shader_stage stage;
    word constants[TEST_CONSTANTS][4], immediates[TEST_IMMEDIATES][4];
    test_step steps[TEST_MAX_STEPS];
    uint32_t step_count;
} test_program;

typedef struct {
    word inputs[TEST_INPUTS][4], outputs[TEST_OUTPUTS][4];
    bool discarded;
} test_lane;

const reference_opcode *reference_find(const char *name);
void reference_run(const test_program *program, test_lane *lane);
