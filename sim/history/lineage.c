#include "sim/history/lineage.h"

#define FLOW_INFO(unit, name) {#unit, #name, STEP_##unit},

static const struct {
    const char *unit, *name;
    step step;
} flows[] = {FLOWS(FLOW_INFO)};

void lineage_start(lineage *l, const gpu *g)
{
    const gpu_clock *clock = gpu_get_clock(g);
    binned_start(&l->binned, g);
    const struct lineage_link *before = NULL;
    for (flow_id id = 0; id < FLOW_COUNT; id++) {
        const fifo *link = clock_find_link(clock, flows[id].unit, flows[id].name);
        l->links[id] = (struct lineage_link){0};
        if (!link)
            continue;
        const size_t size = (size_t)1 << g_bit_storage(link->capacity);
        l->links[id] =
            (struct lineage_link){link_watch_start(link), g_new0(heritage, size), size - 1, before};
        before = &l->links[id];
    }
}

void lineage_clear(lineage *l)
{
    for (flow_id id = 0; id < FLOW_COUNT; id++)
        g_free(l->links[id].ring);
    binned_clear(&l->binned);
}

static heritage heritage_of(const struct lineage_link *in, const void *token_in_work)
{
    const fifo *link = in->watch.link;
    return in->ring[(link->pops - (token_in_work != fifo_head(link))) & in->ring_mask];
}

static void watch_binner(lineage *l, cycle now)
{
    const struct lineage_link *in = &l->links[FLOW_setup_solve];
    heritage *kept = binned_newest(&l->binned);
    if (!kept)
        return;
    *kept = heritage_of(in, token_at_work(in->watch.link, now));
    kept->trail.at[STEP_binner] = now;
}

static void inherit(lineage *l, birth *b, cycle now)
{
    const struct lineage_link *out = &l->links[b->flow];
    b->heritage = &out->ring[(out->watch.pushes - 1) & out->ring_mask];
    if (b->flow == 0) {
        b->heritage->trail.at[b->unit] = now;
        return;
    }
    if (b->flow == FLOW_replayer_replay) {
        *b->heritage = binned_recall(&l->binned, now);
    } else {
        b->input = token_at_work(out->before->watch.link, now);
        *b->heritage = heritage_of(out->before, b->input);
    }
    if (!b->heritage->trail.at[b->unit])
        b->heritage->trail.at[b->unit] = now;
}

void lineage_observe(lineage *l, cycle now, birth_listener listener, void *context)
{
    watch_binner(l, now);
    for (flow_id id = 0; id < FLOW_COUNT; id++) {
        link_watch *watch = &l->links[id].watch;
        const token_tag *output = watch->link ? link_watch_pushed(watch) : NULL;
        if (!output)
            continue;
        birth b = {.flow = id, .unit = flows[id].step, .output = output};
        if (output->kind == TOKEN_DATA)
            inherit(l, &b, now);
        listener(context, &b);
    }
}
