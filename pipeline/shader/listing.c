#include "pipeline/shader/listing.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline/shader/instruction.h"

static const char components[] = "xyzw";

typedef struct {
    char *text; /* MAX_INSTRUCTION_TEXT bytes */
    uint32_t operand_count;
} line;

__attribute__((format(printf, 2, 3))) static void put(line *l, const char *format, ...)
{
    const size_t used = strlen(l->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(l->text + used, MAX_INSTRUCTION_TEXT - used, format, arguments);
    va_end(arguments);
}

static void next_operand(line *l)
{
    put(l, l->operand_count++ ? ", " : " ");
}

static void put_name(line *l, const instruction *in)
{
    for (const char *c = opcode_table[in->opcode].name; *c; c++)
        put(l, "%c", *c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    if (in->finish & FINISH_SATURATE)
        put(l, ".sat");
    if (in->finish & FINISH_MASKED)
        put(l, ".masked");
}

static void put_integer(line *l, uint32_t bits)
{
    const int32_t value = (int32_t)bits;
    if (value >= -UINT16_MAX && value <= UINT16_MAX)
        put(l, "%d", value);
    else
        put(l, "0x%08x", bits);
}

/* The fewest digits that read back as the same float, and never the look of an integer. */
static void put_float(line *l, float value)
{
    char digits[32];
    for (int count = 6; count <= 9; count++) {
        snprintf(digits, sizeof digits, "%.*g", count, (double)value);
        if (strtof(digits, NULL) == value)
            break;
    }
    put(l, "%s%s", digits, strpbrk(digits, ".ei") ? "" : ".0");
}

/* Words have no type. One that would be a NaN or subnormal float is most likely an integer. */
static void put_immediate(line *l, uint32_t bits, bool is_integer)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    if (is_integer || isnan(value) || fpclassify(value) == FP_SUBNORMAL)
        put_integer(l, bits);
    else
        put_float(l, value);
}

static bool is_immediate(const operand *source)
{
    return source->file == OPERAND_IMMEDIATE ||
           (source->file == OPERAND_REGISTER && source->index == ZERO_REGISTER);
}

static void put_value(line *l, const operand *source, bool is_integer)
{
    if (is_immediate(source)) {
        put_immediate(l, source->flip, is_integer);
        return;
    }
    const char *bar = source->absolute ? "|" : "";
    put(l, "%s%s", source->flip ? "-" : "", bar);
    if (source->file == OPERAND_CONSTANT)
        put(l, "c%d.%c", source->index / 4, components[source->index % 4]);
    else
        put(l, "r%d", source->index);
    put(l, "%s", bar);
}

static void put_source(line *l, const instruction *in, uint32_t which)
{
    next_operand(l);
    put_value(l, &in->sources[which],
              opcode_reads_integers(in->opcode) || opcode_table[in->opcode].kind == KIND_FLOW);
}

static void put_sources(line *l, const instruction *in)
{
    for (uint32_t i = 0; i < opcode_table[in->opcode].source_count; i++)
        put_source(l, in, i);
}

static void put_written(line *l, register_id id)
{
    if (id == SINK_REGISTER)
        put(l, "_");
    else
        put(l, "r%d", id);
}

static void put_result(line *l, const instruction *in)
{
    next_operand(l);
    put_written(l, in->result);
}

static void put_four_results(line *l, const register_id results[4])
{
    next_operand(l);
    for (int c = 0; c < 4; c++) {
        put(l, c ? " " : "{");
        put_written(l, results[c]);
    }
    put(l, "}");
}

static void put_varying(line *l, const shader_program *program, const instruction *in)
{
    const shader_varying *varying = &program->varyings[in->detail.varying.index];
    next_operand(l);
    put(l, "%s[%u].%c", semantic_names[varying->semantic.name], varying->semantic.index,
        components[varying->component]);
    if (in->opcode == OP_LINEAR_WEIGHT)
        put(l, ", vertex %u", in->detail.varying.vertex);
}

/* A constant, or an element of an array of registers, that each lane picks for itself. */
static void put_indexed(line *l, const instruction *in)
{
    const int32_t offset = in->detail.indexed.offset;
    const uint32_t first = in->detail.indexed.first;
    next_operand(l);
    if (in->opcode == OP_LOAD_CONSTANT)
        put(l, "c[");
    else
        put(l, "r%u..r%u[", first, first + in->detail.indexed.length - 1);
    if (is_immediate(&in->sources[0])) {
        put_integer(l, in->sources[0].flip + (uint32_t)offset);
    } else {
        put_value(l, &in->sources[0], true);
        if (offset)
            put(l, "%+d", offset);
    }
    put(l, "]");
}

static void put_texture(line *l, const instruction *in)
{
    const texture_operands *texture = &in->detail.texture;
    put_four_results(l, texture->results);
    if (!texture->asks_size) {
        put_source(l, in, 0);
        if (target_dimensions(texture->target) > 1)
            put_source(l, in, 1);
        if (target_dimensions(texture->target) > 2 || target_is_shadow(texture->target)) {
            put(l, ", ");
            put_value(l, &(operand){.file = OPERAND_REGISTER, .index = texture->w}, false);
        }
    }
    put(l, texture->asks_size ? ", size of s%u" : ", s%u", texture->sampler);
    if (texture->target != TARGET_2D)
        put(l, " %s", texture_target_names[texture->target]);
    if (texture->lod_mode == LOD_IMPLICIT || texture->asks_size)
        return;
    put(l, texture->lod_mode == LOD_BIASED ? ", bias " : ", lod ");
    put_value(l, &in->sources[2], false);
}

static void put_branch(line *l, const instruction *in)
{
    if (in->opcode == OP_UIF || in->opcode == OP_BRK || in->opcode == OP_CONT)
        put_source(l, in, 0);
    if (in->opcode != OP_END && in->opcode != OP_WAIT)
        put(l, " -> %u", in->detail.branch.target);
}

static void put_operands(line *l, const shader_program *program, const instruction *in)
{
    switch (in->opcode) {
    case OP_TEX:
        put_texture(l, in);
        break;
    case OP_LOAD_CONSTANT:
        put_four_results(l, in->detail.indexed.results);
        put_indexed(l, in);
        break;
    case OP_NOP: /* the issue slot of one more component of a constant */
        put_result(l, in);
        break;
    case OP_LOAD_ELEMENT:
        put_result(l, in);
        put_indexed(l, in);
        break;
    case OP_STORE_ELEMENT:
        put_indexed(l, in);
        put_source(l, in, 1);
        break;
    case OP_INTERPOLATE:
    case OP_INTERPOLATE_LINEAR:
    case OP_INTERPOLATE_FLAT:
    case OP_LINEAR_WEIGHT:
        put_result(l, in);
        put_varying(l, program, in);
        put_sources(l, in);
        break;
    default:
        if (opcode_table[in->opcode].kind != KIND_EFFECT)
            put_result(l, in);
        put_sources(l, in);
    }
}

void program_describe_instruction(const shader_program *program, uint32_t pc,
                                  char text[MAX_INSTRUCTION_TEXT])
{
    const instruction *in = &program->instructions[pc];
    line l = {.text = text};
    text[0] = '\0';
    put_name(&l, in);
    if (opcode_table[in->opcode].kind == KIND_FLOW)
        put_branch(&l, in);
    else
        put_operands(&l, program, in);
}
