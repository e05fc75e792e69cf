/* Lowers vec4 statements to scalar nodes. */
#include <string.h>

#include "pipeline/shader/assembler/storage.h"
#include "pipeline/shader/assembler/texture.h"

enum { X, Y, Z, W };

typedef struct {
    storage storage;
    ir_program *ir;
    const tgsi_statement *statement;
    /* The components of the statement's sources that are already loaded, before any swizzle. */
    ir_operand loaded[MAX_SOURCES][4];
    uint8_t loaded_masks[MAX_SOURCES];
    uint32_t loop_frames[MAX_SHADER_NESTING], loop_count;
} lowering;

static ir_operand unary(lowering *l, opcode op, ir_operand a)
{
    return build_arithmetic(l->ir, op, a, NO_OPERAND, NO_OPERAND);
}

static ir_operand binary(lowering *l, opcode op, ir_operand a, ir_operand b)
{
    return build_arithmetic(l->ir, op, a, b, NO_OPERAND);
}

static void load_indexed_constant(lowering *l, const tgsi_register *reg, ir_operand results[4])
{
    const ir_node load = {
        .opcode = OP_LOAD_CONSTANT,
        .sources = {storage_address(&l->storage, reg)},
        .detail.indexed = {.offset = reg->index,
                           .length = l->storage.shader->files[FILE_CONST].count},
    };
    build_vector(l->ir, load, results);
}

static ir_operand load_component(lowering *l, const tgsi_register *reg, uint32_t component)
{
    const tgsi_shader *shader = l->storage.shader;
    const uint32_t index = (uint32_t)reg->index;
    switch (reg->file) {
    case FILE_CONST:
        return (ir_operand){.file = OPERAND_CONSTANT, .index = 4 * index + component};
    case FILE_IMM:
        return immediate_bits(shader->files[FILE_IMM].items[index].words[component]);
    case FILE_IN:
        if (shader->stage == SHADER_VERTEX)
            return value_operand(l->ir->inputs[index][component]);
        return storage_read_input(&l->storage, index, component);
    default:
        return storage_read(&l->storage, reg, component);
    }
}

static ir_operand with_modifiers(lowering *l, uint32_t which, ir_operand value)
{
    const opcode op = l->statement->opcode;
    const tgsi_register *reg = &l->statement->sources[which];
    const bool integer = opcode_reads_integers(op) || op == OP_UIF || (op == OP_UCMP && which == 0);
    if (reg->absolute)
        value = integer ? unary(l, OP_IABS, value) : absolute_operand(value);
    if (reg->negate)
        value = integer ? unary(l, OP_INEG, value) : ir_negated(value);
    return value;
}

/* One channel of one of the statement's sources. */
static ir_operand source(lowering *l, uint32_t which, uint32_t channel)
{
    const tgsi_register *reg = &l->statement->sources[which];
    const uint32_t component = reg->swizzle[channel];
    if (!(l->loaded_masks[which] >> component & 1)) {
        if (reg->file == FILE_CONST && reg->indirect) {
            load_indexed_constant(l, reg, l->loaded[which]);
            l->loaded_masks[which] = ALL_COMPONENTS;
        } else {
            l->loaded[which][component] = load_component(l, reg, component);
            l->loaded_masks[which] |= 1 << component;
        }
    }
    return with_modifiers(l, which, l->loaded[which][component]);
}

static ir_operand dot_product(lowering *l, uint32_t length)
{
    ir_operand sum = NO_OPERAND;
    for (uint32_t c = 0; c < length; c++) {
        const ir_operand a = source(l, 0, c);
        const ir_operand b = source(l, 1, c);
        sum = build_arithmetic(l->ir, c ? OP_MAD : OP_MUL, a, b, sum);
    }
    return sum;
}

static bool is_dot_product(opcode op)
{
    return op == OP_DP2 || op == OP_DP3 || op == OP_DP4;
}

static ir_operand compute_channel(lowering *l, uint32_t channel)
{
    const opcode op = l->statement->opcode;
    if (is_dot_product(op))
        return dot_product(l, 2 + op - OP_DP2);
    ir_operand in[MAX_SOURCES] = {0};
    for (uint32_t i = 0; i < opcode_table[op].source_count; i++)
        in[i] = source(l, i, opcode_table[op].kind == KIND_SCALAR ? X : channel);
    if (op == OP_LRP) {
        /* a b + (c - a c), which gives exactly b and c at the two ends. */
        const ir_operand rest = build_arithmetic(l->ir, OP_MAD, ir_negated(in[0]), in[2], in[2]);
        return build_arithmetic(l->ir, OP_MAD, in[0], in[1], rest);
    }
    return build_arithmetic(l->ir, op == OP_UARL ? OP_MOV : op, in[0], in[1], in[2]);
}

static bool channels_agree(const tgsi_statement *statement, uint32_t first, uint32_t second)
{
    const opcode op = statement->opcode;
    if (opcode_table[op].kind == KIND_SCALAR || is_dot_product(op))
        return true;
    for (uint32_t i = 0; i < opcode_table[op].source_count; i++)
        if (statement->sources[i].swizzle[first] != statement->sources[i].swizzle[second])
            return false;
    return true;
}

/* The first of the channels in `mask` that has the same result as this one. */
static uint32_t first_like(const tgsi_statement *statement, uint8_t mask, uint32_t channel)
{
    uint32_t first = 0;
    while (!(mask >> first & 1) || !channels_agree(statement, first, channel))
        first++;
    return first;
}

static ir_operand finished(lowering *l, ir_operand result)
{
    return l->statement->saturate ? build_saturated(l->ir, result) : result;
}

static void lower_arithmetic(lowering *l)
{
    const tgsi_register *destination = &l->statement->destination;
    ir_operand results[4] = {0};
    for (uint32_t c = 0; c < 4; c++) {
        if (!(destination->mask >> c & 1))
            continue;
        const uint32_t first = first_like(l->statement, destination->mask, c);
        results[c] = first < c ? results[first] : finished(l, compute_channel(l, c));
    }
    storage_write(&l->storage, destination, results);
}

static void lower_texture(lowering *l)
{
    texture_statement sample = {l->statement, l->storage.shader->stage,
                                .masked = l->storage.depth != 0};
    for (uint32_t i = 0; i < opcode_table[l->statement->opcode].source_count; i++)
        for (uint32_t c = 0; c < 4; c++)
            if (texture_reads(l->statement, i, c))
                sample.sources[i][c] = source(l, i, c);
    ir_operand texel[4];
    build_sample(l->ir, &sample, texel);
    for (int c = 0; c < 4; c++)
        texel[c] = finished(l, texel[c]);
    storage_write(&l->storage, &l->statement->destination, texel);
}

static void discard_if_negative(lowering *l, ir_operand value)
{
    if (value.file != OPERAND_IMMEDIATE || value.index & SIGN_BIT)
        build_node(l->ir, (ir_node){.opcode = OP_DISCARD, .sources = {value}});
}

static void lower_discard(lowering *l)
{
    if (l->statement->opcode == OP_KILL)
        discard_if_negative(l, immediate_float(-1));
    if (l->statement->opcode == OP_KILL_IF)
        for (uint32_t c = 0; c < 4; c++)
            if (first_like(l->statement, ALL_COMPONENTS, c) == c)
                discard_if_negative(l, source(l, 0, c));
}

static void build_flow(lowering *l, opcode op, uint32_t frame, ir_operand condition)
{
    build_node(l->ir,
               (ir_node){.opcode = op, .sources = {condition}, .detail.branch.depth = frame});
}

static void leave_iteration(lowering *l, opcode op, ir_operand condition)
{
    storage_save(&l->storage);
    build_flow(l, op, l->loop_frames[l->loop_count - 1], condition);
}

/* An IF that holds only a BRK or a CONT becomes that one instruction. */
static void lower_if(lowering *l)
{
    const tgsi_statement *statement = l->statement;
    ir_operand condition = source(l, 0, X);
    if (statement->opcode == OP_IF)
        condition = binary(l, OP_FSNE, condition, NO_OPERAND);
    const opcode next = statement[1].opcode;
    if ((next == OP_BRK || next == OP_CONT) && statement[2].opcode == OP_ENDIF) {
        leave_iteration(l, next, condition);
        l->statement += 2;
        return;
    }
    storage_open_construct(&l->storage, statement);
    build_flow(l, OP_UIF, l->storage.depth - 1, condition);
}

static void lower_end(lowering *l)
{
    for (uint32_t i = 0; i < l->storage.shader->files[FILE_OUT].count; i++) {
        for (uint32_t c = 0; c < 4; c++) {
            const ir_operand content = storage_slot(&l->storage, FILE_OUT, i, c)->content;
            const ir_operand output = build_in_register(l->ir, content);
            l->ir->outputs[i][c] = ir_value_of(&output);
        }
    }
    build_flow(l, OP_END, 0, NO_OPERAND);
}

static void lower_flow(lowering *l)
{
    const opcode op = l->statement->opcode;
    storage *st = &l->storage;
    switch (op) {
    case OP_IF:
    case OP_UIF:
        lower_if(l);
        break;
    case OP_ELSE:
        storage_end_scope(st);
        build_flow(l, op, st->depth - 1, NO_OPERAND);
        break;
    case OP_BGNLOOP:
        l->loop_frames[l->loop_count++] = st->depth;
        storage_open_construct(st, l->statement);
        build_flow(l, op, st->depth - 1, NO_OPERAND);
        break;
    case OP_BRK:
    case OP_CONT:
        leave_iteration(l, op, immediate_bits(UINT32_MAX));
        break;
    case OP_ENDIF:
    case OP_ENDLOOP:
        l->loop_count -= op == OP_ENDLOOP;
        storage_close_construct(st);
        build_flow(l, op, st->depth, NO_OPERAND);
        break;
    default:
        lower_end(l);
    }
}

void ir_lower(const tgsi_shader *shader, ir_program *ir)
{
    ir->value_count = 1;
    if (shader->stage == SHADER_VERTEX)
        for (uint32_t i = 0; i < 4 * shader->files[FILE_IN].count; i++)
            ir->inputs[i / 4][i % 4] = build_value(ir);

    lowering l = {.storage = storage_create(shader, ir), .ir = ir};
    const tgsi_statement *end = shader->statements.items + shader->statements.count;
    for (l.statement = shader->statements.items; l.statement < end; l.statement++) {
        memset(l.loaded_masks, 0, sizeof l.loaded_masks);
        const opcode_kind kind = opcode_table[l.statement->opcode].kind;
        if (kind == KIND_FLOW)
            lower_flow(&l);
        else if (kind == KIND_EFFECT)
            lower_discard(&l);
        else if (kind == KIND_TEXTURE)
            lower_texture(&l);
        else
            lower_arithmetic(&l);
    }
    storage_free(&l.storage);
}
