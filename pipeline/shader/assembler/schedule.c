/* Orders the nodes of each block for an in-order core. A block ends at any node that must stay in
 * its place; inside it, nodes depend on each other only through values. */
#include <stdlib.h>
#include <string.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

enum {
    BATCH_REQUESTS = 4, /* share a WAIT; each holds up to eight registers until then */
    WINDOW_NODES = 12,  /* how far ahead to look for work, which bounds the extra registers */
    ALU_SLOTS = 2,      /* from issuing an instruction to issuing its reader, roughly */
    SPECIAL_SLOTS = 4,
};

static bool stays_in_place(const ir_node *node)
{
    return opcode_table[node->opcode].kind == KIND_FLOW || node->opcode == OP_SET ||
           node->opcode == OP_LOAD_ELEMENT || node->opcode == OP_STORE_ELEMENT;
}

/* Texture requests form batches, numbered from 1 through the whole program. Batch b is laid out in
 * three steps: its requests and all that they need; other work, which hides their latency; WAIT. */
enum { STEP_REQUESTS, STEP_OTHER_WORK, STEP_COUNT };

typedef struct {
    uint32_t batch, step, node;
} placement;

typedef struct {
    const ir_node *nodes;
    placement *placements; /* by node */
    uint32_t *follows;     /* by value: the last batch whose results it needs */
    uint32_t *feeds;       /* by value: the first batch that needs it, or 0 */
    uint32_t batch;        /* the last one so far */
    ir_program ordered;    /* only its nodes */
} batcher;

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t latest_of_sources(const ir_node *node, const uint32_t *by_value)
{
    uint32_t latest = 0;
    for (int i = 0; i < NODE_SOURCES; i++)
        latest = larger(latest, by_value[ir_value_of(&node->sources[i])]);
    return latest;
}

static void set_for_results(const ir_node *node, uint32_t *by_value, uint32_t setting)
{
    for (int c = 0; c < 4; c++)
        if (node->results[c])
            by_value[node->results[c]] = setting;
}

/* A request joins the open batch if it can. Other work stays with the batch that was open where it
 * stood, or moves past the WAIT that it needs. */
static void form_batches(batcher *b, uint32_t first, uint32_t end)
{
    const uint32_t first_batch = b->batch + 1;
    uint32_t room = 0;
    for (uint32_t i = first; i < end; i++) {
        const ir_node *node = &b->nodes[i];
        uint32_t follows = latest_of_sources(node, b->follows);
        if (node->opcode == OP_TEX) {
            if (!room || follows == b->batch) {
                b->batch++;
                room = BATCH_REQUESTS;
            }
            room--;
            follows = b->batch;
            b->placements[i] = (placement){b->batch, STEP_REQUESTS, i};
        } else {
            const uint32_t batch = larger(follows + 1, larger(b->batch, first_batch));
            b->placements[i] = (placement){batch, STEP_OTHER_WORK, i};
        }
        set_for_results(node, b->follows, follows);
    }
}

static uint32_t earlier_batch(uint32_t a, uint32_t b)
{
    return !a || (b && b < a) ? b : a;
}

static void hoist_coordinates(batcher *b, uint32_t first, uint32_t end)
{
    for (uint32_t i = end; i-- > first;) {
        const ir_node *node = &b->nodes[i];
        placement *place = &b->placements[i];
        uint32_t feeds = node->opcode == OP_TEX ? place->batch : 0;
        for (int c = 0; c < 4; c++)
            feeds = earlier_batch(feeds, node->results[c] ? b->feeds[node->results[c]] : 0);
        if (feeds && feeds <= place->batch)
            *place = (placement){feeds, STEP_REQUESTS, i};
        for (int s = 0; s < NODE_SOURCES; s++) {
            const value_id value = ir_value_of(&node->sources[s]);
            b->feeds[value] = earlier_batch(b->feeds[value], feeds);
        }
    }
}

static int compare_placements(const void *left, const void *right)
{
    const placement *a = left;
    const placement *b = right;
    const int by_step =
        (int)(a->batch * STEP_COUNT + a->step) - (int)(b->batch * STEP_COUNT + b->step);
    return by_step ? by_step : (int)a->node - (int)b->node;
}

static void order_block(batcher *b, uint32_t first, uint32_t end)
{
    form_batches(b, first, end);
    hoist_coordinates(b, first, end);
    qsort(b->placements + first, end - first, sizeof(placement), compare_placements);
    for (uint32_t i = first; i < end; i++) {
        const placement *place = &b->placements[i];
        LIST_APPEND(b->ordered.nodes, b->nodes[place->node]);
        if (place->batch <= b->batch && (i + 1 == end || place[1].batch != place->batch))
            LIST_APPEND(b->ordered.nodes, (ir_node){.opcode = OP_WAIT});
    }
}

static void batch_textures(ir_program *ir)
{
    batcher b = {
        .nodes = ir->nodes.items,
        .placements = allocate(ir->nodes.count, sizeof(placement)),
        .follows = allocate(ir->value_count, sizeof(uint32_t)),
        .feeds = allocate(ir->value_count, sizeof(uint32_t)),
    };
    for (uint32_t first = 0, i = 0; i < ir->nodes.count; i++) {
        if (stays_in_place(&b.nodes[i])) {
            order_block(&b, first, i);
            LIST_APPEND(b.ordered.nodes, b.nodes[i]);
            first = i + 1;
        }
    }
    free(ir->nodes.items);
    ir->nodes = b.ordered.nodes;
    free(b.placements);
    free(b.follows);
    free(b.feeds);
}

/* The first of the nodes ahead that can issue at `now`, or else the one that can soonest. */
static uint32_t choose_next(const ir_node *ahead, const uint32_t *ready_at, uint32_t now)
{
    uint32_t best = 0;
    uint32_t best_time = latest_of_sources(ahead, ready_at);
    for (uint32_t i = 1; i < WINDOW_NODES && best_time > now; i++) {
        if (stays_in_place(&ahead[i]) || ahead[i].opcode == OP_TEX)
            break;
        const uint32_t time = latest_of_sources(&ahead[i], ready_at);
        if (time < best_time) {
            best = i;
            best_time = time;
        }
    }
    return best;
}

static void part_dependent_nodes(ir_program *ir)
{
    ir_node *nodes = ir->nodes.items;
    uint32_t *ready_at = allocate(ir->value_count, sizeof *ready_at);
    for (uint32_t i = 0; i < ir->nodes.count; i++)
        set_for_results(&nodes[i], ready_at, UINT32_MAX);
    for (uint32_t i = 0, now = 0; i < ir->nodes.count; i++, now++) {
        const uint32_t skipped =
            stays_in_place(&nodes[i]) ? 0 : choose_next(&nodes[i], ready_at, now);
        const ir_node chosen = nodes[i + skipped];
        memmove(&nodes[i + 1], &nodes[i], skipped * sizeof *nodes);
        nodes[i] = chosen;
        now = larger(now, latest_of_sources(&chosen, ready_at));
        const bool special = opcode_table[chosen.opcode].pipe == PIPE_SPECIAL;
        set_for_results(&chosen, ready_at, now + (special ? SPECIAL_SLOTS : ALU_SLOTS));
    }
    free(ready_at);
}

void ir_schedule(ir_program *ir)
{
    batch_textures(ir);
    part_dependent_nodes(ir);
}
