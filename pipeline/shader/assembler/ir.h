/* The assembler's scalar form of a shader, and the passes over it, in the order in which they run.
 *
 * A value is written by one node, in every lane, and is read only in the rest of the IF side or
 * loop body that holds that node. Whatever must outlive its scope goes through a variable: a value
 * that SET writes in every lane ahead of the outermost construct, and then only in active lanes.
 * So no lane ever holds anything but a function of its own quad's inputs. */
#pragma once

#include "pipeline/shader/assembler/tgsi.h"

typedef uint32_t value_id; /* 0 is none */

/* A zeroed operand is the immediate 0. */
typedef struct {
    operand_file file;
    uint32_t index;        /* a value, a word of the constants, or an immediate's bits */
    bool negate, absolute; /* never set on an immediate */
} ir_operand;

/* Only TEX has the last: its sources are u, v, the level or bias, and w. */
enum { NODE_SOURCES = MAX_SOURCES + 1 };

typedef struct {
    opcode opcode; /* a pass deletes a node by making it a NOP */
    uint8_t finish;
    value_id results[4]; /* only TEX and LOAD_CONSTANT have more than one */
    ir_operand sources[NODE_SOURCES];
    /* Without registers and targets yet. A varying is 4 * input + component, and arrays count their
     * registers from 0. */
    instruction_detail detail;
} ir_node;

/* The input that stands for the clip-space position in a varying. */
enum { CLIP_POSITION_INPUT = MAX_SHADER_OUTPUTS };

typedef struct {
    LIST(ir_node) nodes;
    uint32_t value_count; /* the unused 0 included */
    uint32_t array_registers;
    value_id inputs[MAX_VERTEX_ELEMENTS][4]; /* of a vertex shader; no node writes them */
    value_id outputs[MAX_SHADER_OUTPUTS][4]; /* 0 reads zero */
} ir_program;

static inline value_id ir_value_of(const ir_operand *source)
{
    return source->file == OPERAND_REGISTER ? source->index : 0;
}

/* Its value, if it is read without modifiers. */
static inline value_id ir_plain_value_of(const ir_operand *source)
{
    return source->negate || source->absolute ? 0 : ir_value_of(source);
}

static inline ir_operand ir_negated(ir_operand source)
{
    if (source.file == OPERAND_IMMEDIATE)
        source.index ^= SIGN_BIT;
    else
        source.negate = !source.negate;
    return source;
}

/* lower.c: fills a zeroed program. It propagates copies and folds constants on the way. */
void ir_lower(const tgsi_shader *shader, ir_program *ir);

/* optimize.c: drops dead nodes, and merges saturation and multiplication into their neighbours. */
void ir_optimize(ir_program *ir);
/* Removes the NOPs. */
void ir_sweep(ir_program *ir);

/* schedule.c: starts texture requests early, adds the WAITs, and parts dependent nodes. */
void ir_schedule(ir_program *ir);

/* lifetimes.c: where each value is first written and last needed. Node i is at i + 1, and the
 * inputs arrive at 0. The caller frees the result. */
typedef struct {
    uint32_t first, last;
    uint64_t weight; /* how often it is used, with loops counting more; 0 if never */
} lifetime;
lifetime *ir_lifetimes(const ir_program *ir);

/* coalesce.c: removes the copies to and from variables that nothing needs. */
void ir_coalesce(ir_program *ir);

/* registers.c: each value's register, for the caller to free. `count` gets one past the highest. */
uint32_t *ir_allocate_registers(const ir_program *ir, uint32_t *count);

/* encode.c: fills a zeroed program. False if it reads more than MAX_VARYINGS. */
bool ir_encode(const tgsi_shader *shader, const ir_program *ir, shader_program *program);
