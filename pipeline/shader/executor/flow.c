#include "pipeline/shader/executor/flow.h"

#include "pipeline/shader/executor/dispatch.h"

static lane_mask lanes_taking(const warp *w, const instruction *branch)
{
    return w->active & dispatch_nonzero_lanes(w, &branch->sources[0]);
}

/* Discarded lanes sit loops out: nothing says that they would ever leave them. */
static void begin_iteration(warp *w, flow_frame *loop)
{
    w->active = (w->active | loop->waiting) & ~w->discarded;
    loop->waiting = 0;
}

static void end_iteration(warp *w, flow_frame *loop, uint32_t loop_start)
{
    begin_iteration(w, loop);
    if (w->active)
        w->pc = loop_start;
    else
        w->active = loop->entered;
}

void flow_execute(warp *w, const instruction *in)
{
    flow_frame *frame = &w->frames[in->detail.branch.depth];
    const lane_mask active = w->active;
    switch (in->opcode) {
    case OP_UIF:
        w->active = lanes_taking(w, in);
        frame->waiting = active & ~w->active;
        break;
    case OP_ELSE:
        w->active = frame->waiting;
        frame->waiting = active;
        break;
    case OP_ENDIF:
        w->active = active | frame->waiting;
        break;
    case OP_BGNLOOP:
        *frame = (flow_frame){.entered = active};
        begin_iteration(w, frame);
        break;
    case OP_CONT:
        frame->waiting |= lanes_taking(w, in);
        w->active = active & ~frame->waiting;
        break;
    case OP_BRK:
        w->active = active & ~lanes_taking(w, in);
        break;
    default:
        end_iteration(w, frame, in->detail.branch.target);
        return;
    }
    if (!w->active)
        w->pc = in->detail.branch.target;
}
