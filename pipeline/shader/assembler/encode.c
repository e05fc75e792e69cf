/* Turns nodes into instructions, and describes the program to the rest of the pipeline. */
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

typedef struct {
    const tgsi_shader *shader;
    shader_program *program;
    uint32_t *registers; /* by value */
    bool too_many_varyings;
} encoder;

static register_id read_register(const encoder *e, value_id value)
{
    return (register_id)e->registers[value];
}

static register_id written_register(const encoder *e, value_id value)
{
    return e->registers[value] ? (register_id)e->registers[value] : SINK_REGISTER;
}

static void need_constants(shader_program *program, uint32_t count)
{
    if (count > program->constant_count)
        program->constant_count = count;
}

static operand encode_operand(encoder *e, const ir_operand *source)
{
    if (source->file == OPERAND_IMMEDIATE && source->index != 0)
        return (operand){.file = OPERAND_IMMEDIATE, .flip = source->index};
    operand encoded = {.flip = source->negate ? SIGN_BIT : 0,
                       .index = read_register(e, ir_value_of(source)),
                       .file = OPERAND_REGISTER,
                       .absolute = source->absolute};
    if (source->file == OPERAND_CONSTANT) {
        encoded.file = OPERAND_CONSTANT;
        encoded.index = (uint16_t)source->index;
        need_constants(e->program, source->index / 4 + 1);
    }
    return encoded;
}

/* Plain registers go first and a product's sign last, so that the executor needs few forms. */
static void order_commuting_sources(instruction *in)
{
    operand *a = &in->sources[0];
    operand *b = &in->sources[1];
    if (a->file != OPERAND_REGISTER || (a->flip && b->file == OPERAND_REGISTER)) {
        const operand first = *a;
        *a = *b;
        *b = first;
    }
    if (in->opcode != OP_ADD && a->file == OPERAND_REGISTER) {
        b->flip ^= a->flip;
        a->flip = 0;
    }
}

static uint32_t varying_number(encoder *e, uint32_t input_word)
{
    shader_program *program = e->program;
    const uint32_t input = input_word / 4;
    shader_varying wanted = {{SEMANTIC_POSITION, 0}, input_word % 4, false};
    if (input != CLIP_POSITION_INPUT) {
        const tgsi_declaration *declaration = &e->shader->files[FILE_IN].items[input];
        wanted.semantic = declaration->semantic;
        wanted.is_color = declaration->interpolation == INTERPOLATION_COLOR;
    }
    for (uint32_t i = 0; i < program->varying_count; i++)
        if (program->varyings[i].component == wanted.component &&
            program->varyings[i].is_color == wanted.is_color &&
            semantic_equals(program->varyings[i].semantic, wanted.semantic))
            return i;
    if (program->varying_count == MAX_VARYINGS) {
        e->too_many_varyings = true;
        return 0;
    }
    program->varyings[program->varying_count] = wanted;
    return program->varying_count++;
}

static void encode_results(const encoder *e, const ir_node *node, register_id results[4])
{
    for (int c = 0; c < 4; c++)
        results[c] = written_register(e, node->results[c]);
}

static void encode_detail(encoder *e, const ir_node *node, instruction *in)
{
    shader_program *program = e->program;
    switch (node->opcode) {
    case OP_ADD:
    case OP_MUL:
    case OP_MAD:
        order_commuting_sources(in);
        break;
    case OP_GET:
    case OP_SET:
        in->opcode = OP_MOV;
        break;
    case OP_INTERPOLATE:
    case OP_INTERPOLATE_LINEAR:
    case OP_INTERPOLATE_FLAT:
    case OP_LINEAR_WEIGHT:
        in->detail.varying.index = varying_number(e, node->detail.varying.index);
        break;
    case OP_DISCARD:
        program->discards = true;
        break;
    case OP_LOAD_CONSTANT:
        encode_results(e, node, in->detail.indexed.results);
        need_constants(program, node->detail.indexed.length);
        break;
    case OP_LOAD_ELEMENT:
    case OP_STORE_ELEMENT:
        in->detail.indexed.first += program->register_count - program->array_registers;
        break;
    case OP_TEX:
        encode_results(e, node, in->detail.texture.results);
        in->detail.texture.u = in->sources[0].index;
        in->detail.texture.v = in->sources[1].index;
        in->detail.texture.lod = in->sources[2].index;
        in->detail.texture.w = read_register(e, ir_value_of(&node->sources[MAX_SOURCES]));
        in->result = SINK_REGISTER;
        program->samplers_used |= 1u << node->detail.texture.sampler;
        break;
    default:
        break;
    }
}

/* To the scoreboard, an array's first register stands for all of its elements. */
static issue_info issue_of(const instruction *in)
{
    issue_info issue = {.writes = in->result, .pipe = opcode_table[in->opcode].pipe};
    for (int s = 0; s < MAX_SOURCES; s++)
        if (in->sources[s].file == OPERAND_REGISTER)
            issue.reads[s] = in->sources[s].index;
    if (in->finish & FINISH_MASKED && in->result != SINK_REGISTER)
        issue.reads[MAX_SOURCES] = in->result;
    if (in->opcode == OP_TEX)
        issue.reads[MAX_SOURCES] = in->detail.texture.w;
    if (in->opcode == OP_LOAD_ELEMENT)
        issue.reads[1] = (register_id)in->detail.indexed.first;
    if (in->opcode == OP_STORE_ELEMENT)
        issue.writes = (register_id)in->detail.indexed.first;
    return issue;
}

static void append(shader_program *program, instruction in)
{
    in.form = instruction_form(&in);
    program->issue[program->instruction_count] = issue_of(&in);
    program->instructions[program->instruction_count++] = in;
}

/* The host loads all components at once, but each takes an issue slot of its own. */
static void append_constant_load(shader_program *program, instruction in)
{
    for (int c = 0; c < 4; c++) {
        in.result = in.detail.indexed.results[c];
        if (in.result == SINK_REGISTER)
            continue;
        append(program, in);
        in = (instruction){.opcode = OP_NOP, .detail = in.detail};
    }
}

static bool changes_nothing(const instruction *in)
{
    const operand *source = &in->sources[0];
    return in->opcode == OP_MOV && !(in->finish & FINISH_SATURATE) &&
           source->file == OPERAND_REGISTER && source->index == in->result && !source->flip &&
           !source->absolute;
}

static void encode_node(encoder *e, const ir_node *node)
{
    instruction in = {.opcode = node->opcode,
                      .finish = node->finish,
                      .result = written_register(e, node->results[0]),
                      .detail = node->detail};
    for (int s = 0; s < MAX_SOURCES; s++)
        in.sources[s] = encode_operand(e, &node->sources[s]);
    encode_detail(e, node, &in);
    if (in.opcode == OP_LOAD_CONSTANT)
        append_constant_load(e->program, in);
    else if (!changes_nothing(&in))
        append(e->program, in);
}

/* With no lane active, a warp skips to the next place where lanes can join it. */
static void link_branches(shader_program *program)
{
    uint32_t joins[MAX_SHADER_NESTING + 1] = {program->instruction_count - 1};
    uint32_t depth = 0;
    for (uint32_t i = program->instruction_count; i-- > 0;) {
        instruction *in = &program->instructions[i];
        if (opcode_table[in->opcode].kind != KIND_FLOW)
            continue;
        in->detail.branch.target = joins[depth];
        if (in->opcode == OP_BGNLOOP)
            program->instructions[joins[depth]].detail.branch.target = i + 1;
        if (in->opcode == OP_ENDIF || in->opcode == OP_ENDLOOP)
            joins[++depth] = i;
        else if (in->opcode == OP_ELSE)
            joins[depth] = i;
        else if (in->opcode == OP_UIF || in->opcode == OP_BGNLOOP)
            depth--;
    }
}

static void describe_interface(const encoder *e, const ir_program *ir)
{
    shader_program *program = e->program;
    for (uint32_t i = 0; i < 4 * MAX_VERTEX_ELEMENTS; i++)
        program->inputs[i / 4][i % 4] = written_register(e, ir->inputs[i / 4][i % 4]);
    for (uint32_t i = 0; i < e->shader->files[FILE_OUT].count; i++) {
        const tgsi_declaration *declaration = &e->shader->files[FILE_OUT].items[i];
        if (!declaration->declared)
            continue;
        shader_output *output = &program->outputs[program->output_count++];
        output->semantic = declaration->semantic;
        for (int c = 0; c < 4; c++)
            output->registers[c] = read_register(e, ir->outputs[i][c]);
    }
}

static size_t most_instructions(const ir_program *ir)
{
    size_t count = 0;
    for (uint32_t i = 0; i < ir->nodes.count; i++)
        count += ir->nodes.items[i].opcode == OP_LOAD_CONSTANT ? 4 : 1;
    return count;
}

bool ir_encode(const tgsi_shader *shader, const ir_program *ir, shader_program *program)
{
    encoder e = {shader, program, ir_allocate_registers(ir, &program->register_count), false};
    program->stage = shader->stage;
    program->array_registers = ir->array_registers;
    program->register_count += ir->array_registers;
    program->instructions = allocate(most_instructions(ir), sizeof(instruction));
    program->issue = allocate(most_instructions(ir), sizeof(issue_info));
    for (uint32_t i = 0; i < ir->nodes.count; i++)
        encode_node(&e, &ir->nodes.items[i]);
    link_branches(program);
    describe_interface(&e, ir);
    free(e.registers);
    return !e.too_many_varyings;
}
