#include "pipeline/shader/assembler/builder.h"

#include <string.h>

ir_operand immediate_float(float number)
{
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return immediate_bits(bits);
}

ir_operand absolute_operand(ir_operand source)
{
    if (source.file == OPERAND_IMMEDIATE)
        return immediate_bits(source.index & ~SIGN_BIT);
    source.absolute = true;
    source.negate = false;
    return source;
}

value_id build_value(ir_program *ir)
{
    return ir->value_count++;
}

void build_node(ir_program *ir, ir_node node)
{
    LIST_APPEND(ir->nodes, node);
}

ir_operand build_result(ir_program *ir, ir_node node)
{
    node.results[0] = build_value(ir);
    build_node(ir, node);
    return value_operand(node.results[0]);
}

static bool is_immediate(ir_operand source)
{
    return source.file == OPERAND_IMMEDIATE;
}

static bool is_one(ir_operand source)
{
    return is_immediate(source) && source.index == immediate_float(1).index;
}

ir_operand build_arithmetic(ir_program *ir, opcode op, ir_operand a, ir_operand b, ir_operand c)
{
    if (op == OP_MOV)
        return a;
    if (is_immediate(a) && is_immediate(b) && is_immediate(c)) {
        const uint8_t finish = opcode_gives_float(op) ? FINISH_PLAIN_NAN : 0;
        return immediate_bits(
            instruction_evaluate(op, finish, (uint32_t[]){a.index, b.index, c.index}));
    }
    if (op == OP_MAD && (is_one(a) || is_one(b)))
        return build_result(ir, (ir_node){.opcode = OP_ADD, .sources = {is_one(a) ? b : a, c}});
    return build_result(ir, (ir_node){.opcode = op, .sources = {a, b, c}});
}

ir_operand build_in_register(ir_program *ir, ir_operand source)
{
    if (ir_plain_value_of(&source) || (is_immediate(source) && source.index == 0))
        return source;
    return build_result(ir, (ir_node){.opcode = OP_MOV, .sources = {source}});
}

ir_operand build_saturated(ir_program *ir, ir_operand source)
{
    if (is_immediate(source))
        return immediate_bits(
            instruction_evaluate(OP_MOV, FINISH_SATURATE, (uint32_t[]){source.index, 0, 0}));
    return build_result(
        ir, (ir_node){.opcode = OP_MOV, .finish = FINISH_SATURATE, .sources = {source}});
}

void build_vector(ir_program *ir, ir_node node, ir_operand results[4])
{
    for (int c = 0; c < 4; c++) {
        node.results[c] = build_value(ir);
        results[c] = value_operand(node.results[c]);
    }
    build_node(ir, node);
}
