#include "pipeline/flow.h"

fifo *flow_init(flow *f, board *b, const char *name, step_function step, void *unit, fifo *in,
                const token_format *output, flow_timing timing)
{
    clock_add_stage(b->clock, &f->stage, name, step, unit);
    f->in = fifo_connect(in, &f->stage);
    f->interval = timing.interval;
    clock_add_link(b->clock, &f->out, &f->stage, name, output, timing.latency, timing.fifo_depth);
    return &f->out;
}

void *push_marker(fifo *out, token_kind kind, uint8_t slot, cycle now)
{
    token_tag *marker = memset(fifo_push(out, now), 0, out->format->size);
    marker->kind = kind;
    marker->slot = slot;
    return marker;
}

stage_state flow_pass_over(flow *f, cycle now)
{
    const token_tag *tag = fifo_head(f->in);
    if (tag->kind != TOKEN_DATA)
        push_marker(&f->out, tag->kind, tag->slot, now);
    return flow_worked(f, true, now);
}
