/* A lifetime is one unbroken stretch of the program, since inactive lanes keep their values while
 * the warp runs through the other side of an IF. */
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

typedef struct {
    uint32_t start, end;
} loop_extent;

typedef struct {
    lifetime *lifetimes;
    loop_extent loops[MAX_SHADER_NESTING]; /* those that are open, outermost first */
    uint32_t loop_count;
} tracker;

/* A value from before a loop must last through all its iterations. */
static void use(tracker *t, value_id value, uint32_t until)
{
    if (!value)
        return;
    lifetime *life = &t->lifetimes[value];
    for (uint32_t i = 0; i < t->loop_count; i++) {
        if (t->loops[i].start > life->first) {
            until = t->loops[i].end;
            break;
        }
    }
    if (until > life->last)
        life->last = until;
    life->weight += (uint64_t)1 << t->loop_count;
}

/* By node: the position of a BGNLOOP's ENDLOOP, and of a TEX's WAIT. Others have their own. */
static uint32_t *find_ends(const ir_program *ir)
{
    uint32_t *ends = allocate(ir->nodes.count, sizeof *ends);
    uint32_t loop_ends[MAX_SHADER_NESTING] = {0};
    uint32_t wait = 0;
    for (uint32_t i = ir->nodes.count; i-- > 0;) {
        const ir_node *node = &ir->nodes.items[i];
        ends[i] = i + 1;
        if (node->opcode == OP_WAIT)
            wait = i + 1;
        else if (node->opcode == OP_TEX)
            ends[i] = wait;
        else if (node->opcode == OP_ENDLOOP)
            loop_ends[node->detail.branch.depth] = i + 1;
        else if (node->opcode == OP_BGNLOOP)
            ends[i] = loop_ends[node->detail.branch.depth];
    }
    return ends;
}

lifetime *ir_lifetimes(const ir_program *ir)
{
    tracker t = {.lifetimes = allocate(ir->value_count, sizeof(lifetime))};
    uint32_t *ends = find_ends(ir);
    for (uint32_t i = 0; i < ir->nodes.count; i++) {
        const ir_node *node = &ir->nodes.items[i];
        for (int s = 0; s < NODE_SOURCES; s++)
            use(&t, ir_value_of(&node->sources[s]), ends[i]);
        for (int c = 0; c < 4; c++) {
            if (!t.lifetimes[node->results[c]].first)
                t.lifetimes[node->results[c]].first = i + 1;
            use(&t, node->results[c], ends[i]);
        }
        if (node->opcode == OP_BGNLOOP)
            t.loops[t.loop_count++] = (loop_extent){i + 1, ends[i]};
        t.loop_count -= node->opcode == OP_ENDLOOP;
    }
    for (uint32_t i = 0; i < 4 * MAX_SHADER_OUTPUTS; i++)
        use(&t, ir->outputs[i / 4][i % 4], ir->nodes.count);
    free(ends);
    return t.lifetimes;
}
