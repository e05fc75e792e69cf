/* Appends nodes to a program, unless their result is already known. */
#pragma once

#include "pipeline/shader/assembler/ir.h"

static const ir_operand NO_OPERAND = {0};

static inline ir_operand immediate_bits(uint32_t bits)
{
    return (ir_operand){.file = OPERAND_IMMEDIATE, .index = bits};
}

static inline ir_operand value_operand(value_id value)
{
    return (ir_operand){.file = OPERAND_REGISTER, .index = value};
}

ir_operand immediate_float(float number);
ir_operand absolute_operand(ir_operand source);

value_id build_value(ir_program *ir);

/* Appends a node as it is. */
void build_node(ir_program *ir, ir_node node);
/* Appends a node with a new value as its result. */
ir_operand build_result(ir_program *ir, ir_node node);
/* Appends a node with four new values as its results. */
void build_vector(ir_program *ir, ir_node node, ir_operand results[4]);

ir_operand build_arithmetic(ir_program *ir, opcode op, ir_operand a, ir_operand b, ir_operand c);

/* The operand as a value without modifiers, or as the immediate 0, which has a register too. */
ir_operand build_in_register(ir_program *ir, ir_operand source);
ir_operand build_saturated(ir_program *ir, ir_operand source);
