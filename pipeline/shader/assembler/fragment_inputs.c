/* A fragment shader computes each input where it first needs it. */
#include "pipeline/shader/assembler/storage.h"

enum { X, Y, Z, W };

static ir_node varying_node(opcode op, uint32_t input, uint32_t component)
{
    return (ir_node){.opcode = op, .detail.varying.index = 4 * input + component};
}

static ir_operand inverse_w(storage *st)
{
    slot *place = storage_slot(st, FILE_DERIVED, 0, 0);
    if (!place->known) {
        const ir_operand w =
            build_result(st->ir, varying_node(OP_INTERPOLATE, CLIP_POSITION_INPUT, W));
        storage_note(st, place, build_arithmetic(st->ir, OP_RCP, w, NO_OPERAND, NO_OPERAND));
    }
    return place->content;
}

static ir_operand linear_weight_of(storage *st, uint32_t vertex)
{
    slot *place = storage_slot(st, FILE_DERIVED, 0, vertex);
    if (!place->known) {
        ir_node weight = varying_node(OP_LINEAR_WEIGHT, CLIP_POSITION_INPUT, W);
        weight.detail.varying.vertex = vertex;
        weight.sources[0] = inverse_w(st);
        storage_note(st, place, build_result(st->ir, weight));
    }
    return place->content;
}

static ir_operand interpolated(storage *st, interpolation_mode mode, uint32_t input,
                               uint32_t component)
{
    ir_node node = varying_node(OP_INTERPOLATE, input, component);
    if (mode == INTERPOLATION_CONSTANT)
        node.opcode = OP_INTERPOLATE_FLAT;
    if (mode == INTERPOLATION_LINEAR) {
        node.opcode = OP_INTERPOLATE_LINEAR;
        node.sources[0] = linear_weight_of(st, 1);
        node.sources[1] = linear_weight_of(st, 2);
    }
    return build_result(st->ir, node);
}

static ir_operand window_position(storage *st, uint32_t component)
{
    if (component == W)
        return inverse_w(st);
    const opcode opcodes[] = {
        OP_COLUMN, st->shader->origin_lower_left ? OP_ROW_FROM_BOTTOM : OP_ROW, OP_DEPTH};
    const ir_operand position = build_result(st->ir, (ir_node){.opcode = opcodes[component]});
    if (component == Z || st->shader->integer_centers)
        return position;
    return build_arithmetic(st->ir, OP_ADD, position, immediate_float(0.5f), NO_OPERAND);
}

static ir_operand facing(storage *st, uint32_t component)
{
    if (component == X)
        return build_result(st->ir, (ir_node){.opcode = OP_FACE});
    return immediate_float(component == W ? 1 : 0);
}

ir_operand storage_read_input(storage *st, uint32_t index, uint32_t component)
{
    const tgsi_declaration *input = &st->shader->files[FILE_IN].items[index];
    slot *place = storage_slot(st, FILE_IN, index, component);
    if (place->known)
        return place->content;
    if (input->semantic.name == SEMANTIC_POSITION)
        storage_note(st, place, window_position(st, component));
    else if (input->semantic.name == SEMANTIC_FACE)
        storage_note(st, place, facing(st, component));
    else
        storage_note(st, place, interpolated(st, input->interpolation, index, component));
    return place->content;
}
