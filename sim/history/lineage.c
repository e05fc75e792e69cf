#include "sim/history/lineage.h"

#define FLOW_INFO(unit, name) {#unit, #name, STEP_##unit},

static const struct {
    const char *unit, *name;
    step step;
} flows[] = {FLOWS(FLOW_INFO)};

static flow_id flow_of(const gpu_clock *clock, const fifo *link)
{
    flow_id id = 0;
    while (id < UNLISTED_FLOW && clock_find_link(clock, flows[id].unit, flows[id].name) != link)
        id++;
    return id;
}

void lineage_start(lineage *l, const gpu *g)
{
    const gpu_clock *clock = gpu_get_clock(g);
    const token_path path = gpu_token_path(g);
    *l = (lineage){0};
    binned_start(&l->binned, g);
    for (uint32_t i = 0; i < path.length; i++) {
        const fifo *link = clock->links[path.links[i]];
        const flow_id id = flow_of(clock, link);
        if (!l->link_count && id != FLOW_vertex_fetch_match_indices)
            continue;
        if (id == FLOW_replayer_replay)
            l->to_binner = &l->links[l->link_count - 1];
        const size_t size = (size_t)1 << g_bit_storage(link->slot_count);
        l->links[l->link_count++] =
            (struct lineage_link){id, link_watch_start(link), g_new0(heritage, size), size - 1};
    }
}

void lineage_clear(lineage *l)
{
    for (uint32_t i = 0; i < l->link_count; i++)
        g_free(l->links[i].ring);
    binned_clear(&l->binned);
}

static heritage heritage_of(const struct lineage_link *in, const void *token_in_work)
{
    const fifo *link = in->watch.link;
    return in->ring[(link->pops - (token_in_work != fifo_head(link))) & in->ring_mask];
}

static void watch_binner(lineage *l, cycle now)
{
    heritage *kept = binned_newest(&l->binned);
    if (!kept)
        return;
    *kept = heritage_of(l->to_binner, token_at_work(l->to_binner->watch.link, now));
    kept->trail.at[STEP_binner] = now;
}

static void inherit(lineage *l, const struct lineage_link *out, birth *b, cycle now)
{
    b->heritage = &out->ring[(out->watch.pushes - 1) & out->ring_mask];
    if (b->flow == FLOW_vertex_fetch_match_indices) {
        *b->heritage = (heritage){0};
    } else if (b->flow == FLOW_replayer_replay) {
        *b->heritage = binned_recall(&l->binned, now);
    } else {
        const struct lineage_link *in = out - 1;
        b->input = token_at_work(in->watch.link, now);
        *b->heritage = heritage_of(in, b->input);
    }
}

void lineage_observe(lineage *l, cycle now, birth_listener listener, void *context)
{
    watch_binner(l, now);
    for (struct lineage_link *out = l->links; out < l->links + l->link_count; out++) {
        birth b = {.flow = out->flow, .output = link_watch_pushed(&out->watch)};
        if (b.output && b.output->kind == TOKEN_DATA)
            inherit(l, out, &b, now);
        if (!b.output || b.flow == UNLISTED_FLOW)
            continue;
        b.unit = flows[b.flow].step;
        if (b.heritage && !b.heritage->trail.at[b.unit])
            b.heritage->trail.at[b.unit] = now;
        listener(context, &b);
    }
}
