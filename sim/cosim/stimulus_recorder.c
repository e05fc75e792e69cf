#include "sim/cosim/stimulus_recorder.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/kernel/link_watch.h"
#include "pipeline/kernel/wire_watch.h"

/* It keeps this many inputs besides those that the links can hold. */
enum { PAST_INPUTS = 1 << 13, KEPT_STALLS = 1 << 18 };

/* The latest `capacity` items. */
typedef struct {
    GArray *items;
    size_t capacity;
    uint64_t added;
} ring;

struct stimulus_recorder {
    probe probe;
    const work_item *work;
    link_watch input;
    wire_watch output;

    ring inputs, stalls;
    stimulus_input opening; /* the last BEGIN or END that the ring has lost */
    cycle end;
};

static ring ring_new(size_t item_size, size_t capacity)
{
    return (ring){g_array_new(false, true, item_size), capacity, 0};
}

static void *ring_item(const ring *r, uint64_t number)
{
    return r->items->data + number % r->capacity * g_array_get_element_size(r->items);
}

static uint64_t ring_oldest(const ring *r)
{
    return r->added - r->items->len;
}

/* The place still holds the item that is lost, or zeros. */
static void *ring_add(ring *r)
{
    if (r->items->len < r->capacity)
        g_array_set_size(r->items, r->items->len + 1);
    return ring_item(r, r->added++);
}

static void note_input(stimulus_recorder *recorder, const assembled_primitive *token, cycle now)
{
    stimulus_input *input = ring_add(&recorder->inputs);
    if (input->token.tag.kind == MARKER_BEGIN || input->token.tag.kind == MARKER_END)
        recorder->opening = *input;
    *input = (stimulus_input){.token = *token, .at = now};
    if (token->tag.kind == MARKER_BEGIN)
        input->state = recorder->work[token->tag.slot].raster;
}

static void note_stall(ring *stalls, cycle now)
{
    output_stall *last = stalls->added ? ring_item(stalls, stalls->added - 1) : NULL;
    if (last && last->until == now)
        last->until++;
    else
        *(output_stall *)ring_add(stalls) = (output_stall){now, now + 1};
}

static void observe(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    stimulus_recorder *recorder = context;
    const assembled_primitive *token = link_watch_pushed(&recorder->input);
    if (token)
        note_input(recorder, token, now);
    wire_watch_read(&recorder->output, now);
    if (!recorder->output.ready)
        note_stall(&recorder->stalls, now);
    recorder->end = now + 1;
}

stimulus_recorder *stimulus_recorder_watch(const board *b)
{
    const chain *c = b->chain;
    stimulus_recorder *recorder = g_new0(stimulus_recorder, 1);
    recorder->probe = (probe){.observe = observe, .context = recorder};
    recorder->work = b->work;
    recorder->input = link_watch_start(c->flows[0]->in);
    recorder->output = wire_watch_start(b->clock, &c->flows[c->count - 1]->out);

    size_t in_links = recorder->output.link->capacity;
    for (uint32_t i = 0; i < c->count; i++)
        in_links += c->flows[i]->in->capacity;
    recorder->inputs = ring_new(sizeof(stimulus_input), PAST_INPUTS + in_links);
    recorder->stalls = ring_new(sizeof(output_stall), KEPT_STALLS);
    clock_add_probe(b->clock, &recorder->probe);
    return recorder;
}

void stimulus_recorder_free(stimulus_recorder *recorder)
{
    if (!recorder)
        return;
    g_array_unref(recorder->inputs.items);
    g_array_unref(recorder->stalls.items);
    g_free(recorder);
}

stimulus *stimulus_recorded(const stimulus_recorder *recorder)
{
    const ring *inputs = &recorder->inputs;
    const ring *stalls = &recorder->stalls;
    stimulus *s = stimulus_listed();
    if (recorder->opening.token.tag.kind == MARKER_BEGIN)
        g_array_append_val(s->inputs, recorder->opening);
    for (uint64_t i = ring_oldest(inputs); i < inputs->added; i++)
        g_array_append_vals(s->inputs, ring_item(inputs, i), 1);
    for (uint64_t i = ring_oldest(stalls); i < stalls->added; i++)
        g_array_append_vals(s->stalls, ring_item(stalls, i), 1);
    stimulus_end_draw(s, recorder->end);

    const stimulus_input *oldest =
        ring_oldest(inputs) ? ring_item(inputs, ring_oldest(inputs)) : NULL;
    stimulus_start_at(s, oldest ? oldest->at - 1 : recorder->probe.from);
    return s;
}
