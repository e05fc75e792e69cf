#include "pipeline/flow.h"

fifo *flow_init(flow *f, board *b, const char *name, step_function step, void *unit, fifo *in,
                const token_format *output, flow_timing timing)
{
    clock_add_stage(b->clock, &f->stage, name, step, unit);
    f->in = fifo_connect_input(in, &f->stage);
    f->interval = timing.interval;
    clock_add_link(b->clock, &f->out, &f->stage, name, output, timing.latency, timing.fifo_depth);
    return &f->out;
}

bool starts_with_tag(const token_format *format)
{
    return format->kind == FORMAT_STRUCT && (strcmp(format->name, token_tag_format()->name) == 0 ||
                                             starts_with_tag(format->fields[0].format()));
}

void *push_marker(fifo *out, token_kind kind, uint8_t slot, cycle now)
{
    token_tag *marker = memset(fifo_push(out, now), 0, out->format->size);
    marker->kind = kind;
    marker->slot = slot;
    return marker;
}

void flow_pass_marker(flow *f, const token_tag *marker, cycle now)
{
    push_marker(&f->out, marker->kind, marker->slot, now);
    f->draw_is_new |= marker->kind == MARKER_BEGIN;
    if (f->stage.busy_by_slot && marker->kind == MARKER_END)
        f->stage.busy_by_slot[marker->slot] =
            now - f->stage.cycles[STAGE_STARVED] - f->stage.cycles[STAGE_STALLED];
}
