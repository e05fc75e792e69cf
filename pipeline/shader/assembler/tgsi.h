/* A TGSI shader as it was written: declarations and vec4 statements, checked but not translated. */
#pragma once

#include "pipeline/shader/assembler/list.h"
#include "pipeline/shader/instruction.h"

enum { MAX_STATEMENTS = 32768, MAX_TEMPORARIES = 32768, MAX_ADDRESSES = 4, ALL_COMPONENTS = 15 };

typedef enum {
    FILE_IN,
    FILE_OUT,
    FILE_TEMP,
    FILE_ADDR,
    FILE_CONST,
    FILE_IMM,
    FILE_SAMP,
    FILE_SVIEW,
    FILE_COUNT,
} tgsi_file;

typedef enum {
    INTERPOLATION_NONE,
    INTERPOLATION_CONSTANT,
    INTERPOLATION_LINEAR,
    INTERPOLATION_PERSPECTIVE,
    INTERPOLATION_COLOR,
} interpolation_mode;

typedef struct {
    bool declared;
    semantic semantic;                /* OUT, and a fragment shader's IN */
    interpolation_mode interpolation; /* a fragment shader's IN */
    uint32_t array;                   /* TEMP: its array's number, or 0 */
    uint32_t words[4];                /* IMM */
} tgsi_declaration;

typedef struct {
    uint32_t first, length;
    bool indexed; /* some statement addresses it indirectly */
} tgsi_array;

typedef struct {
    tgsi_file file;
    int32_t index;
    bool indirect;   /* the index is added to a component of an address register: */
    uint8_t address; /* 4 * register + component */
    uint32_t array;  /* TEMP: the number of the array that it lies in, or 0 */
    uint8_t mask;    /* destinations; bit i is component i */
    uint8_t swizzle[4];
    bool negate, absolute;
} tgsi_register;

typedef struct {
    opcode opcode;
    bool saturate;
    uint32_t line;
    tgsi_register destination; /* its mask is 0 where there is none */
    tgsi_register sources[MAX_SOURCES];
    uint32_t sampler;
    texture_target target;
    uint32_t closer; /* IF, UIF and BGNLOOP: the statement that ends the construct */
} tgsi_statement;

typedef struct {
    shader_stage stage;
    bool origin_lower_left, integer_centers;
    LIST(tgsi_declaration) files[FILE_COUNT];
    LIST(tgsi_array) arrays; /* by number */
    LIST(tgsi_statement) statements;
} tgsi_shader;

/* Fills a zeroed shader, which needs tgsi_free whether or not this succeeds. */
bool tgsi_parse(const char *text, tgsi_shader *shader, assembly_error *error);
void tgsi_free(tgsi_shader *shader);
