#include "rtl_model/lockstep.h"

#include <inttypes.h>

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/kernel/wire_watch.h"

/* A token is packed once, as it reaches the head of its link. */
typedef struct {
    wire_watch wires; /* the C model's */
    const uint32_t *mask;
    uint32_t *packed; /* a ring of the latest HISTORY_CYCLES tokens */
    link_traffic traffic;
} watched_link;

/* Until they differ, the C model's history is the RTL's too. */
struct lockstep {
    probe probe;
    lockstep_setup setup;
    uint32_t *inputs;
    const uint32_t *outputs;
    bool loading_state;
    uint32_t fed; /* a bit for each link that the C model feeds */
    watched_link links[MAX_BENCH_LINKS];
    cycle cycles;
    cycle_wires present, history[HISTORY_CYCLES];

    bool failed;
    lockstep_failure failure;
    cycle rtl_until; /* the first cycle that the RTL did not reach */
    cycle_wires tail[TAIL_CYCLES + 1];
    uint32_t *tail_outputs;
};

static void take_token(lockstep *l, uint32_t i)
{
    watched_link *link = &l->links[i];
    const token_layout *layout = l->setup.bench->links[i].layout;
    const token_tag *token = link->wires.token;
    uint32_t *packed = link->packed + link->traffic.tokens++ % HISTORY_CYCLES * layout->words;
    token_pack(layout, token, packed);
    link->mask = token_mask(layout, token_level(layout, token));
    link->traffic.live += !(token->kind | token->dead);
    l->present.data[i] = packed;
}

static void read_c_model(lockstep *l, cycle now)
{
    const uint32_t count = l->setup.bench->link_count;
    const uint32_t waiting = l->present.valid & ~l->present.ready;
    uint32_t valid = 0, ready = 0;
    for (uint32_t i = count; i-- > 0;) {
        wire_watch *wires = &l->links[i].wires;
        wire_watch_read(wires, now);
        valid = 2 * valid + wires->valid;
        ready = 2 * ready + wires->ready;
    }
    for (uint32_t left = valid & ~waiting; left; left &= left - 1)
        take_token(l, (uint32_t)__builtin_ctz(left));
    l->present.valid = valid;
    l->present.ready = ready;
    memcpy(&l->history[now % HISTORY_CYCLES], &l->present,
           offsetof(cycle_wires, data) + count * sizeof *l->present.data);
}

/* An input that is not valid turns to junk, so RTL that still reads it fails. */
static void spoil(uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        words[i] = ~words[i];
}

static void feed(lockstep *l, uint32_t i)
{
    const bench_link *link = &l->setup.bench->links[i];
    uint32_t *words = l->inputs + link->fed_word;
    if (l->links[i].wires.valid)
        memcpy(words, l->present.data[i], link->layout->words * sizeof *words);
    else /* every other cycle it looks like the last token again, as a queue's stale output may */
        spoil(words, link->layout->words);
}

static void drive_links(lockstep *l)
{
    for (uint32_t left = l->fed; left; left &= left - 1)
        feed(l, (uint32_t)__builtin_ctz(left));
    l->inputs[BENCH_FLAGS] = (l->present.valid & l->fed) | (l->present.ready & ~l->fed);
}

static void drive_state(lockstep *l, cycle now)
{
    const bench *b = l->setup.bench;
    const token_tag *tag = fifo_popped(l->setup.board->chain->flows[0]->in, now);
    const bool loads = tag && tag->kind == MARKER_BEGIN;
    if (loads)
        token_pack(b->state, &(state_load){true, tag->slot, l->setup.board->work[tag->slot].raster},
                   l->inputs + b->state_word);
    else if (l->loading_state)
        spoil(l->inputs + b->state_word, b->state->words); /* which clears its valid bit */
    l->loading_state = loads;
}

static bool sides_agree(const lockstep *l)
{
    u32x4 differing = {l->outputs[BENCH_VALIDS] ^ l->present.valid,
                       l->outputs[BENCH_READIES] ^ l->present.ready};
    for (uint32_t left = l->present.valid; left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        const bench_link *link = &l->setup.bench->links[i];
        const uint32_t *c = l->present.data[i], *rtl = l->outputs + link->word;
        const uint32_t *mask = l->links[i].mask;
        for (size_t w = 0; w < link->layout->words; w += 4)
            differing |= (four_words_at(c + w) ^ four_words_at(rtl + w)) & four_words_at(mask + w);
    }
    return !(differing[0] | differing[1] | differing[2] | differing[3]);
}

static const cycle_wires *keep_rtl_outputs(lockstep *l, cycle now)
{
    const bench *b = l->setup.bench;
    const cycle index = now - l->failure.at;
    const uint32_t *outputs = memcpy(l->tail_outputs + index * b->output_words, l->outputs,
                                     b->output_words * sizeof *outputs);
    cycle_wires *wires = &l->tail[index];
    wires->valid = outputs[BENCH_VALIDS];
    wires->ready = outputs[BENCH_READIES];
    for (uint32_t i = 0; i < b->link_count; i++)
        wires->data[i] = outputs + b->links[i].word;
    return wires;
}

static char *describe_owner(const lockstep *l, const token_tag *tag)
{
    static const char *const markers[] = {[MARKER_BEGIN] = "the begin marker",
                                          [MARKER_RELEASE] = "a release marker",
                                          [MARKER_END] = "the end marker"};
    static const char *const shapes[] = {"primitive", "point", "line", "triangle"};
    const work_item *work = &l->setup.board->work[tag->slot];
    GString *text = g_string_new(markers[tag->kind]);
    if (tag->kind == TOKEN_DATA)
        g_string_printf(text, "%s%s %u", tag->dead ? "dead " : "", shapes[tag->vertices],
                        tag->primitive_id);
    if (!l->setup.gpu)
        g_string_append_printf(text, " of the draw in slot %u", tag->slot);
    else if (work->kind != WORK_DRAW)
        g_string_append_printf(text, " of a %s", work_kind_name(work->kind));
    else
        g_string_append_printf(text, *work->label ? " of draw %u (%.200s)" : " of draw %u",
                               work->number, work->label);
    if (l->setup.gpu)
        g_string_append_printf(text, " in frame %" PRIu64, gpu_frame(l->setup.gpu));
    return g_string_free(text, false);
}

static void fail(lockstep *l, cycle at, const char *halt)
{
    l->failed = true;
    l->failure = (lockstep_failure){.at = at, .halt = halt};
    l->probe.until = at + TAIL_CYCLES + 1;
}

static void note_mismatch(lockstep *l, cycle now)
{
    fail(l, now, NULL);
    l->tail_outputs = g_new(uint32_t, G_N_ELEMENTS(l->tail) * l->setup.bench->output_words);
    GArray *found = find_differences(l->setup.bench, &l->present, keep_rtl_outputs(l, now));
    const wire_watch *first = &l->links[g_array_index(found, difference, 0).link].wires;
    l->failure.differences = found;
    l->failure.owner = first->valid ? describe_owner(l, first->token) : NULL;
}

/* The edge that starts `now` ends the cycle before, to which an assertion belongs. */
static void note_halt(lockstep *l, cycle now, const char *halt)
{
    l->rtl_until = earlier(l->rtl_until, now);
    if (!l->failed)
        fail(l, now ? now - 1 : 0, halt);
}

static void observe(void *context, gpu_clock *clock, cycle now)
{
    lockstep *l = context;
    read_c_model(l, now);
    drive_links(l);
    drive_state(l, now);
    l->cycles = now + 1;

    const char *halt = verilated_model_step(l->setup.model);
    if (halt)
        note_halt(l, now, halt);
    else if (l->failed)
        keep_rtl_outputs(l, now);
    else if (!sides_agree(l))
        note_mismatch(l, now);
    else if (l->links[l->setup.bench->link_count - 1].traffic.live >= l->setup.most_outputs)
        l->probe.until = now;

    if (l->failed && l->cycles == l->probe.until) {
        clock->pause = true;
        if (l->setup.gpu)
            gpu_interrupt(l->setup.gpu);
    }
}

lockstep *lockstep_watch(lockstep_setup setup)
{
    lockstep *l = g_new0(lockstep, 1);
    l->probe = (probe){.observe = observe, .context = l};
    l->setup = setup;
    l->inputs = verilated_model_inputs(setup.model);
    l->outputs = verilated_model_outputs(setup.model);
    l->rtl_until = NEVER;
    for (uint32_t i = 0; i < setup.bench->link_count; i++) {
        const bench_link *link = &setup.bench->links[i];
        l->fed |= (uint32_t)!link->producer << i;
        l->links[i].wires = wire_watch_start(setup.board->clock, bench_fifo(link, setup.board));
        l->links[i].packed = g_new(uint32_t, HISTORY_CYCLES * link->layout->words);
    }
    clock_add_probe(setup.board->clock, &l->probe);
    return l;
}

void lockstep_free(lockstep *l)
{
    verilated_model_close(l->setup.model);
    for (uint32_t i = 0; i < MAX_BENCH_LINKS; i++)
        g_free(l->links[i].packed);
    g_clear_pointer(&l->failure.differences, g_array_unref);
    g_free(l->failure.owner);
    g_free(l->tail_outputs);
    g_free(l);
}

void lockstep_finish(lockstep *l, bool is_whole)
{
    const char *halt = verilated_model_step(l->setup.model);
    if (!halt && is_whole)
        halt = verilated_model_finish(l->setup.model);
    if (halt)
        note_halt(l, l->cycles, halt);
}

const lockstep_failure *lockstep_failed(const lockstep *l)
{
    return l->failed ? &l->failure : NULL;
}

link_traffic lockstep_traffic(const lockstep *l, uint32_t link)
{
    return l->links[link].traffic;
}

cycle lockstep_cycles(const lockstep *l)
{
    return l->cycles;
}

const cycle_wires *lockstep_wires(const lockstep *l, lockstep_side side, cycle when)
{
    if (side == SIDE_RTL && when >= l->rtl_until)
        return NULL;
    if (side == SIDE_RTL && l->failure.differences && when >= l->failure.at)
        return &l->tail[when - l->failure.at];
    return &l->history[when % HISTORY_CYCLES];
}
