/* Drops the nodes that no output or effect needs, and merges pairs that make one instruction. */
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

typedef enum {
    NEED_NOTHING,
    NEED_NUMBER, /* any NaN is as good as another */
    NEED_BITS,
} need;

typedef struct {
    need need;
    uint32_t reads;
    ir_node *writer; /* the last one */
} value_facts;

typedef struct {
    ir_program *ir;
    value_facts *values;
    ir_node **earlier_writers; /* by node: of the same variable */
    LIST(value_id) work;
} optimizer;

void ir_sweep(ir_program *ir)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ir->nodes.count; i++)
        if (ir->nodes.items[i].opcode != OP_NOP)
            ir->nodes.items[kept++] = ir->nodes.items[i];
    ir->nodes.count = kept;
}

static bool has_effect(const ir_node *node)
{
    const opcode_kind kind = opcode_table[node->opcode].kind;
    return kind == KIND_FLOW || kind == KIND_EFFECT;
}

static void require(optimizer *o, value_id value, need wanted)
{
    if (value && o->values[value].need < wanted) {
        o->values[value].need = wanted;
        LIST_APPEND(o->work, value);
    }
}

static void require_sources(optimizer *o, const ir_node *node, need of_result)
{
    need wanted = NEED_NUMBER;
    if (opcode_reads_integers(node->opcode) || node->opcode == OP_STORE_ELEMENT)
        wanted = NEED_BITS;
    else if (opcode_table[node->opcode].kind == KIND_COPY)
        wanted = of_result;
    for (int i = 0; i < NODE_SOURCES; i++)
        require(o, ir_value_of(&node->sources[i]), wanted);
}

static void find_needs(optimizer *o)
{
    ir_node *nodes = o->ir->nodes.items;
    for (uint32_t i = 0; i < o->ir->nodes.count; i++) {
        o->earlier_writers[i] = o->values[nodes[i].results[0]].writer;
        for (int c = 0; c < 4 && nodes[i].results[c]; c++)
            o->values[nodes[i].results[c]].writer = &nodes[i];
        if (has_effect(&nodes[i]))
            require_sources(o, &nodes[i], NEED_NUMBER);
    }
    for (uint32_t i = 0; i < 4 * MAX_SHADER_OUTPUTS; i++) {
        const value_id output = o->ir->outputs[i / 4][i % 4];
        require(o, output, NEED_NUMBER);
        o->values[output].reads++;
    }
    while (o->work.count) {
        const value_facts *value = &o->values[o->work.items[--o->work.count]];
        for (const ir_node *node = value->writer; node; node = o->earlier_writers[node - nodes])
            require_sources(o, node, value->need);
    }
}

static void drop_if_unneeded(optimizer *o, ir_node *node)
{
    bool needed = has_effect(node);
    for (int c = 0; c < 4; c++) {
        if (o->values[node->results[c]].need == NEED_NOTHING)
            node->results[c] = 0;
        needed |= node->results[c] != 0;
    }
    if (!needed)
        *node = (ir_node){.opcode = OP_NOP};
    if (opcode_gives_float(node->opcode) && o->values[node->results[0]].need == NEED_BITS)
        node->finish |= FINISH_PLAIN_NAN;
    for (int i = 0; i < NODE_SOURCES; i++)
        o->values[ir_value_of(&node->sources[i])].reads++;
}

/* The node that computes a value which has just one reader, or NULL. */
static ir_node *private_writer(const optimizer *o, value_id value)
{
    return value && o->values[value].reads == 1 ? o->values[value].writer : NULL;
}

static void merge_saturation(optimizer *o, ir_node *move)
{
    ir_node *writer = private_writer(o, ir_plain_value_of(&move->sources[0]));
    if (!writer || !(opcode_is_arithmetic(writer->opcode) || opcode_gives_float(writer->opcode)))
        return;
    writer->finish |= FINISH_SATURATE;
    writer->results[0] = move->results[0];
    o->values[move->results[0]].writer = writer;
    move->opcode = OP_NOP;
}

/* MAD rounds twice, so it gives exactly what MUL and ADD do. */
static void merge_product(optimizer *o, ir_node *add)
{
    for (int i = 0; i < 2; i++) {
        const ir_operand product = add->sources[i];
        ir_node *writer = private_writer(o, ir_value_of(&product));
        if (!writer || writer->opcode != OP_MUL || writer->finish || product.absolute)
            continue;
        add->opcode = OP_MAD;
        add->sources[2] = add->sources[1 - i];
        add->sources[1] = writer->sources[1];
        add->sources[0] = product.negate ? ir_negated(writer->sources[0]) : writer->sources[0];
        writer->opcode = OP_NOP;
        return;
    }
}

void ir_optimize(ir_program *ir)
{
    optimizer o = {
        .ir = ir,
        .values = allocate(ir->value_count, sizeof(value_facts)),
        .earlier_writers = allocate(ir->nodes.count, sizeof(ir_node *)),
    };
    find_needs(&o);
    for (uint32_t i = 0; i < ir->nodes.count; i++)
        drop_if_unneeded(&o, &ir->nodes.items[i]);
    for (uint32_t i = 0; i < ir->nodes.count; i++) {
        ir_node *node = &ir->nodes.items[i];
        if (node->opcode == OP_MOV && node->finish & FINISH_SATURATE)
            merge_saturation(&o, node);
        else if (node->opcode == OP_ADD)
            merge_product(&o, node);
    }
    ir_sweep(ir);
    free(o.values);
    free(o.earlier_writers);
    free(o.work.items);
}
