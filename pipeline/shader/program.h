/* An assembled shader: scalar SIMT instructions, and how they meet the rest of the pipeline. */
#pragma once

#include "pipeline/command/state.h"

typedef uint16_t register_id;

/* Register 0 always reads zero. Register 1 takes results that nobody reads. Neither takes room in
 * a core's register file. */
enum { ZERO_REGISTER, SINK_REGISTER, FIRST_REGISTER };

enum { MAX_VARYINGS = 128 /* scalars */, MAX_SHADER_OUTPUTS = 48 /* vec4s */ };
enum { MAX_SHADER_NESTING = 32 /* IFs and loops */, MAX_SHADER_REGISTERS = 8192 /* scalars */ };

typedef enum { SHADER_VERTEX, SHADER_FRAGMENT } shader_stage;

typedef enum {
    SEMANTIC_POSITION,
    SEMANTIC_COLOR,
    SEMANTIC_BCOLOR,
    SEMANTIC_FOG,
    SEMANTIC_PSIZE,
    SEMANTIC_GENERIC,
    SEMANTIC_FACE,
    SEMANTIC_CLIPVERTEX,
    SEMANTIC_EDGEFLAG,
    SEMANTIC_PCOORD,
} semantic_name;

/* As TGSI spells them, ending in NULL. */
extern const char *const semantic_names[];

typedef struct {
    semantic_name name;
    uint32_t index;
} semantic;

static inline bool semantic_equals(semantic a, semantic b)
{
    return a.name == b.name && a.index == b.index;
}

/* The registers that hold an output once the warp has ended; ZERO_REGISTER where unwritten. */
typedef struct {
    semantic semantic;
    register_id registers[4];
} shader_output;

/* One component of a vertex shader output that a fragment shader interpolates. POSITION is the
 * clip-space position, whose w gives screen-linear weights. */
typedef struct {
    semantic semantic;
    uint32_t component;
    bool is_color; /* of the mode COLOR, so the draw may make it flat */
} shader_varying;

typedef enum {
    PIPE_ALU,     /* also interpolation and control flow */
    PIPE_SPECIAL, /* reciprocals, roots, transcendentals, integer division */
    PIPE_TEXTURE,
} issue_pipe;

/* What a core's scoreboard knows of an instruction. Constants and unused operands read
 * ZERO_REGISTER. A texture instruction writes SINK_REGISTER: a wait guards its results. */
typedef struct {
    register_id reads[4], writes;
    uint16_t pipe; /* issue_pipe */
} issue_info;

typedef struct {
    shader_stage stage;
    uint32_t instruction_count;
    struct instruction *instructions;
    issue_info *issue;        /* one for each instruction */
    uint32_t register_count;  /* ZERO_REGISTER and SINK_REGISTER included */
    uint32_t array_registers; /* the last registers: they hold the arrays, and start as zeros */
    uint32_t constant_count;  /* vec4s that it may read */
    uint32_t samplers_used;   /* bit i: SAMP[i] */
    bool discards;

    /* Vertex shaders: where vertex fetch puts IN[i]; SINK_REGISTER for components never read. */
    register_id inputs[MAX_VERTEX_ELEMENTS][4];

    /* Fragment shaders: what each vertex of a primitive must hold, in this order. */
    shader_varying varyings[MAX_VARYINGS];
    uint32_t varying_count;

    /* A fragment shader's colour is COLOR 0, and its depth, if it writes one, POSITION's z. */
    shader_output outputs[MAX_SHADER_OUTPUTS];
    uint32_t output_count;
} shader_program;

typedef struct {
    uint32_t line; /* from 1 */
    char message[256];
    /* Where the cause is an unknown word: that word, and the valid ones, ending in NULL. */
    char word[64];
    const char *const *valid_words;
} assembly_error;

/* Assembles TGSI text. On failure it returns NULL and fills `error`. */
shader_program *program_assemble(const char *text, assembly_error *error);
void program_free(shader_program *program);

/* NULL if the program has no such output. */
const shader_output *program_output(const shader_program *program, semantic wanted);
