/* Lets a value live in the variable that it is copied from or to, where nothing else needs that
 * variable meanwhile. Positions are those of lifetimes. */
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

typedef struct {
    ir_node *nodes;
    lifetime *lifetimes;
    value_id *homes;      /* by value: the variable that it now lives in, or 0 */
    uint32_t *busy_until; /* by variable: the last position that needs its present content */
    uint32_t *next_sets;  /* by GET or SET node: the position of its variable's next SET */
    uint32_t block_start;
} coalescer;

static value_id variable_of(const ir_node *node)
{
    if (node->opcode == OP_GET)
        return node->sources[0].index;
    return node->opcode == OP_SET ? node->results[0] : 0;
}

static uint32_t *find_next_sets(const ir_program *ir)
{
    uint32_t *by_node = allocate(ir->nodes.count, sizeof *by_node);
    uint32_t *by_variable = allocate(ir->value_count, sizeof *by_variable);
    for (uint32_t i = ir->nodes.count; i-- > 0;) {
        const value_id variable = variable_of(&ir->nodes.items[i]);
        by_node[i] = by_variable[variable] ? by_variable[variable] : UINT32_MAX;
        if (ir->nodes.items[i].opcode == OP_SET)
            by_variable[variable] = i + 1;
    }
    free(by_variable);
    return by_node;
}

/* Whether the node that computes `value` could write the variable itself, in active lanes only. */
static bool can_write_directly(const coalescer *c, const ir_node *set, value_id value)
{
    const uint32_t written = c->lifetimes[value].first;
    if (!value || !(set->finish & FINISH_MASKED) || c->homes[value] || written < c->block_start)
        return false;
    const opcode writer = c->nodes[written - 1].opcode;
    return c->busy_until[set->results[0]] <= written && writer != OP_TEX &&
           writer != OP_LOAD_CONSTANT;
}

static void coalesce_copy(coalescer *c, uint32_t index)
{
    ir_node *copy = &c->nodes[index];
    const value_id variable = variable_of(copy);
    const bool is_get = copy->opcode == OP_GET;
    const value_id value = is_get ? copy->results[0] : ir_plain_value_of(&copy->sources[0]);
    const lifetime *life = &c->lifetimes[value];
    uint32_t busy_until = index + 1;
    if (life->last <= c->next_sets[index] && (is_get || can_write_directly(c, copy, value))) {
        c->homes[value] = variable;
        c->nodes[life->first - 1].finish |= FINISH_MASKED;
        copy->opcode = OP_NOP;
        busy_until = life->last;
    }
    if (busy_until > c->busy_until[variable])
        c->busy_until[variable] = busy_until;
}

static void move_to_homes(ir_node *node, const value_id *homes)
{
    if (homes[node->results[0]])
        node->results[0] = homes[node->results[0]];
    for (int s = 0; s < NODE_SOURCES; s++)
        if (homes[ir_value_of(&node->sources[s])])
            node->sources[s].index = homes[node->sources[s].index];
}

void ir_coalesce(ir_program *ir)
{
    coalescer c = {
        .nodes = ir->nodes.items,
        .lifetimes = ir_lifetimes(ir),
        .homes = allocate(ir->value_count, sizeof(value_id)),
        .busy_until = allocate(ir->value_count, sizeof(uint32_t)),
        .next_sets = find_next_sets(ir),
    };
    for (uint32_t i = 0; i < ir->nodes.count; i++) {
        const opcode op = c.nodes[i].opcode;
        if (variable_of(&c.nodes[i]))
            coalesce_copy(&c, i);
        else if (opcode_table[op].kind == KIND_FLOW && op != OP_WAIT)
            c.block_start = i + 1;
    }
    for (uint32_t i = 0; i < ir->nodes.count; i++)
        move_to_homes(&c.nodes[i], c.homes);
    ir_sweep(ir);
    free(c.lifetimes);
    free(c.homes);
    free(c.busy_until);
    free(c.next_sets);
}
