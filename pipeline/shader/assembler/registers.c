/* Register allocation by linear scan. The busiest registers then get the lowest numbers, since a
 * core spills from the top. */
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

typedef struct {
    uint32_t number; /* in the order of first use */
    uint64_t weight;
} register_use;

typedef struct {
    lifetime *lifetimes;
    uint32_t *registers; /* by value; 0 until it has one */
    value_id *dying;     /* by position: the first value that is last needed there, */
    value_id *dies_with; /* and by value: the next such */
    LIST(uint32_t) free_registers;
    LIST(register_use) uses;
} allocator;

/* The register freed last is taken first, so a copy of a dying value needs no instruction. */
static void assign(allocator *a, value_id value)
{
    const lifetime *life = &a->lifetimes[value];
    if (!life->weight || a->registers[value])
        return;
    uint32_t number = a->uses.count;
    if (a->free_registers.count)
        number = a->free_registers.items[--a->free_registers.count];
    else
        LIST_APPEND(a->uses, (register_use){.number = number});
    a->uses.items[number].weight += life->weight;
    a->registers[value] = FIRST_REGISTER + number;
    a->dies_with[value] = a->dying[life->last];
    a->dying[life->last] = value;
}

static int busiest_first(const void *left, const void *right)
{
    const register_use *a = left;
    const register_use *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (int)a->number - (int)b->number;
}

static void renumber(allocator *a, uint32_t value_count)
{
    if (!a->uses.count)
        return;
    qsort(a->uses.items, a->uses.count, sizeof(register_use), busiest_first);
    uint32_t *ranks = allocate(a->uses.count, sizeof *ranks);
    for (uint32_t rank = 0; rank < a->uses.count; rank++)
        ranks[a->uses.items[rank].number] = rank;
    for (value_id value = 0; value < value_count; value++)
        if (a->registers[value])
            a->registers[value] = FIRST_REGISTER + ranks[a->registers[value] - FIRST_REGISTER];
    free(ranks);
}

uint32_t *ir_allocate_registers(const ir_program *ir, uint32_t *count)
{
    allocator a = {
        .lifetimes = ir_lifetimes(ir),
        .registers = allocate(ir->value_count, sizeof(uint32_t)),
        .dying = allocate(ir->nodes.count + 1, sizeof(value_id)),
        .dies_with = allocate(ir->value_count, sizeof(value_id)),
    };
    for (uint32_t i = 0; i < 4 * MAX_VERTEX_ELEMENTS; i++)
        assign(&a, ir->inputs[i / 4][i % 4]);
    for (uint32_t i = 0; i < ir->nodes.count; i++) {
        for (value_id value = a.dying[i + 1]; value; value = a.dies_with[value])
            LIST_APPEND(a.free_registers, a.registers[value] - FIRST_REGISTER);
        for (int c = 0; c < 4; c++)
            assign(&a, ir->nodes.items[i].results[c]);
    }
    renumber(&a, ir->value_count);
    *count = FIRST_REGISTER + a.uses.count;
    free(a.lifetimes);
    free(a.dying);
    free(a.dies_with);
    free(a.free_registers.items);
    free(a.uses.items);
    return a.registers;
}
