/* A flow: the common kind of stage, with one link in and one out, and markers that pass through.
 *
 * A flow that takes each input in one step is a pipeline. One that keeps its input at the head of
 * the link for several steps is an iterator. */
#pragma once

#include "pipeline/board.h"
#include "pipeline/kernel/ahead.h"

typedef enum {
    TOKEN_DATA,
    MARKER_BEGIN,   /* a draw starts: its slot of state is loaded */
    MARKER_RELEASE, /* the primitives before it fill one block of the attribute buffer */
    MARKER_END,     /* ends a draw; other work is this marker alone */
} token_kind;

/* The first field of every token that a flow takes or gives. A marker's other fields are zero, and
 * a dead token's mean nothing. */
#define TOKEN_TAG_FIELDS(F, A)                                                          \
    F(uint8_t, kind, 2)                                                                 \
    F(uint8_t, dead, 1)           /* dropped: the next stage takes it and gives none */ \
    F(uint8_t, slot, 6)           /* of the draw */                                     \
    F(uint8_t, vertices, 2)       /* of the primitive as assembled */                   \
    F(uint8_t, edges, 3)          /* bit i: from vertex i on runs a polygon's edge */   \
    F(uint8_t, back_facing, 1)    /* from setup on */                                   \
    F(uint16_t, stipple, 15)      /* of a line, from setup on */                        \
    F(uint32_t, primitive_id, 32) /* its number in the draw */                          \
    F(uint32_t, attributes, 22)   /* handle into the attribute buffer */
DEFINE_TOKEN(token_tag, TOKEN_TAG_FIELDS)

enum { ALL_EDGES = 7 };

bool starts_with_tag(const token_format *format);

typedef struct {
    stage stage;
    fifo *in;
    cycle free_at; /* a step may push it back, for work that takes longer */
    uint32_t interval;
    bool draw_is_new; /* set by each MARKER_BEGIN that passes, for the unit to clear */
    fifo out;
} flow;

typedef struct {
    uint32_t latency, interval, fifo_depth;
} flow_timing;

#define TIMING_OF(param) ((flow_timing){(param).latency, (param).interval, (param).fifo_depth})

/* An iterator whose output is only a register. */
#define ITERATOR_TIMING(depth) ((flow_timing){1, 1, depth})

/* Returns the output link, which is named after the stage. */
fifo *flow_init(flow *f, board *b, const char *name, step_function step, void *unit, fifo *in,
                const token_format *output, flow_timing timing);

/* Pushes a token with the given tag, and returns it for the rest to be filled in. */
ALWAYS_INLINE void *push_tagged(fifo *out, const token_tag *tag, cycle now)
{
    token_tag *token = fifo_push(out, now);
    *token = *tag;
    return token;
}

void *push_marker(fifo *out, token_kind kind, uint8_t slot, cycle now);

/* Whether the flow can work in this cycle. If not, `idle` says why. */
ALWAYS_INLINE bool flow_can_work(flow *f, cycle now, stage_state *idle)
{
    if (UNLIKELY(now < f->free_at))
        *idle = stage_busy_until(&f->stage, now, f->free_at);
    else if (!fifo_await_token(f->in, now))
        *idle = STAGE_STARVED;
    else if (!fifo_await_room(&f->out, now))
        *idle = STAGE_STALLED;
    else
        return true;
    return false;
}

/* Ends a cycle of work. */
ALWAYS_INLINE stage_state flow_worked(flow *f, bool input_used, cycle now)
{
    if (input_used)
        fifo_pop(f->in, now);
    if (UNLIKELY(f->free_at > now + 1))
        return stage_busy_until(&f->stage, now, f->free_at);
    return stage_busy_between(f->in, &f->out, now);
}

/* Works on a live data token, pushes at most one result, and says if the input is used up. */
typedef bool (*flow_function)(void *unit, const void *input, cycle now);

void flow_pass_marker(flow *f, const token_tag *marker, cycle now);

/* Takes a turn at the oldest input, which `tag` begins. Returns whether that is used up. */
ALWAYS_INLINE bool flow_take(flow *f, void *unit, const token_tag *tag, cycle now,
                             flow_function work)
{
    f->free_at = now + f->interval;
    if (LIKELY(tag->kind == TOKEN_DATA && !tag->dead))
        return work(unit, tag, now);
    if (UNLIKELY(tag->kind != TOKEN_DATA))
        flow_pass_marker(f, tag, now);
    return true;
}

/* One cycle of a flow that can work. */
ALWAYS_INLINE stage_state flow_work(flow *f, void *unit, cycle now, flow_function work)
{
    return flow_worked(f, flow_take(f, unit, fifo_head(f->in), now, work), now);
}

/* Says whether what a flow needs besides its two links is certain to be there in cycle `when`. */
typedef bool (*flow_condition)(void *unit, const void *input, cycle when);

/* flow_work on a data token, and on those after it for as long as the flow is certain to be busy in
 * every cycle. That saves the host a step for each. */
ALWAYS_INLINE stage_state flow_streak(flow *f, void *unit, cycle now, flow_function work,
                                      flow_condition is_clear)
{
    fifo *in = f->in;
    const cycle end = f->interval == 1 ? now + f->stage.longest_streak : now;
    const token_tag *tag = fifo_head(in);
    cycle time = now;
    do {
        if (work(unit, tag, time))
            fifo_pop(in, time);
        tag = fifo_head(in);
    } while (++time < end && fifo_has_token(in, time) && fifo_has_room(&f->out, time) &&
             tag->kind == TOKEN_DATA && is_clear(unit, tag, time));
    f->free_at = time - 1 + f->interval;
    return flow_worked(f, false, now);
}

ALWAYS_INLINE stage_state flow_step(flow *f, void *unit, cycle now, flow_function work)
{
    stage_state state;
    if (flow_can_work(f, now, &state)) {
        state = flow_work(f, unit, now, work);
        fifo_offer(&f->out, now);
    }
    return state;
}

/* Sets up the flow NAME of `unit`, stepped by NAME_step, to give tokens of the type `output`. */
#define ADD_FLOW(b, name, in, output, timing) \
    flow_init(&unit->name, b, #name, name##_step, unit, in, output##_format(), timing)
