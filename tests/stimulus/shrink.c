/* The shrinker, with faults that are probes on the C model. */
#include "sim/cosim/shrink.h"

#include "pipeline/chain.h"
#include "sim/cosim/stimulus_edits.h"
#include "sim/cosim/stimulus_recorder.h"
#include "tests/stimulus/rig_tools.h"

TestSuite(shrink, .timeout = 120);

typedef struct fault fault;
struct fault {
    bool (*shows)(fault *f, const chain *c, cycle now);
    uint32_t ids[2];
    probe probe;
    const chain *chain;
    uint64_t memory; /* 0 at reset */
    bool has_shown;
};

static void look_for_fault(void *context, gpu_clock *clock, cycle now)
{
    fault *f = context;
    clock->pause |= f->has_shown = f->shows(f, f->chain, now);
}

static trial_result run_to_fault(fault *f, raster_rig *rig, cycle limit)
{
    const board *b = raster_rig_board(rig);
    f->probe = (probe){.observe = look_for_fault, .context = f};
    f->chain = b->chain;
    f->memory = f->has_shown = 0;
    clock_add_probe(b->clock, &f->probe);
    raster_rig_run(rig, limit);
    return (trial_result){f->has_shown, b->clock->now};
}

static trial_result try_fault(void *context, const stimulus *s, cycle limit)
{
    const gpu_config config = config_default();
    assert_well_formed(s);
    g_autoptr(raster_rig) rig = raster_rig_new(&config, s);
    return run_to_fault(context, rig, limit);
}

static stimulus *record_fault(fault *f, uint64_t seed)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) random = stimulus_random(3000, seed);
    g_autoptr(raster_rig) rig = raster_rig_new(&config, random);
    g_autoptr(stimulus_recorder) recorder = stimulus_recorder_watch(raster_rig_board(rig));
    cr_assert(run_to_fault(f, rig, NEVER).failed);
    return stimulus_recorded(recorder);
}

/* Checks that the result fails, and that it needs each of its parts. */
static stimulus *shrink_fault(fault *f, uint64_t seed, cycle budget)
{
    g_autoptr(stimulus) recorded = record_fault(f, seed);
    const shrink_result result = shrink_stimulus(recorded, try_fault, f, budget);
    cr_assert_not_null(result.smallest);
    cr_assert(result.is_minimal, "%u trials, %lu cycles", result.trials, result.cycles);
    cr_expect(try_fault(f, result.smallest, NEVER).failed);
    for (stimulus_part part = PART_WORK; part <= PART_STALL; part++)
        for (size_t i = 0; i < count_parts(result.smallest, part); i++) {
            g_autoptr(stimulus) smaller = without_parts(result.smallest, part, i, 1);
            cr_expect_not(try_fault(f, smaller, NEVER).failed);
        }
    return result.smallest;
}

static const fifo *last_link(const chain *c)
{
    return &c->flows[c->count - 1]->out;
}

/* Both primitives have given fragments. */
static bool both_drawn(fault *f, const chain *c, cycle now)
{
    const token_tag *tag = fifo_popped(last_link(c), now);
    for (int i = 0; i < 2 && tag && tag->kind == TOKEN_DATA; i++)
        f->memory |= (uint64_t)(tag->primitive_id == f->ids[i]) << i;
    return f->memory == 3;
}

/* Notes the primitive of the first fragments after cycle ids[1]. */
static bool note_drawn(fault *f, const chain *c, cycle now)
{
    const token_tag *tag = fifo_popped(last_link(c), now);
    f->ids[0] = tag ? tag->primitive_id : 0;
    return tag && tag->kind == TOKEN_DATA && now > f->ids[1];
}

static uint32_t drawn_after(uint32_t when, uint64_t seed)
{
    fault f = {.shows = note_drawn, .ids = {0, when}};
    stimulus_free(record_fault(&f, seed));
    return f.ids[0];
}

Test(shrink, one_primitive_is_found_at_once_and_loses_its_gaps_and_stalls)
{
    for (uint64_t seed = 0; seed < 5; seed++) {
        const uint32_t id = drawn_after(20000, seed);
        g_autoptr(stimulus) s =
            shrink_fault(&(fault){.shows = both_drawn, .ids = {id, id}}, seed, USUAL_SHRINK_BUDGET);
        cr_assert_eq(s->inputs->len, 3);
        cr_expect_eq(stimulus_input_at(s, 1)->token.tag.primitive_id, id);
        cr_expect_eq(stimulus_input_at(s, 1)->at, 0);
        cr_expect_eq(s->stalls->len, 0);
    }
}

Test(shrink, a_pair_far_apart_is_found)
{
    fault f = {.shows = both_drawn, .ids = {drawn_after(2000, 1), drawn_after(30000, 1)}};
    g_autoptr(stimulus) s = shrink_fault(&f, 1, USUAL_SHRINK_BUDGET);
    cr_assert_eq(s->inputs->len, 6);
    cr_expect_eq(stimulus_input_at(s, 1)->token.tag.primitive_id, f.ids[0]);
    cr_expect_eq(stimulus_input_at(s, 4)->token.tag.primitive_id, f.ids[1]);
}

/* The link after flow ids[0] is full, and the output is held up. */
static bool backed_up(fault *f, const chain *c, cycle now)
{
    return fifo_backed_up_from(&c->flows[f->ids[0]]->out) <= now &&
           fifo_backed_up_from(last_link(c)) <= now && !fifo_popped(last_link(c), now);
}

Test(shrink, a_full_queue_keeps_one_stall)
{
    for (uint32_t link = 0; link < 13; link += 4) {
        g_autoptr(stimulus) s = shrink_fault(&(fault){.shows = backed_up, .ids = {link}}, link,
                                             USUAL_SHRINK_BUDGET / 2);
        cr_expect_eq(s->stalls->len, 1);
    }
}

/* As backed_up, with one of every 8 primitives at the head of that link. */
static bool backed_up_on_primitive(fault *f, const chain *c, cycle now)
{
    const token_tag *tag = fifo_head(&c->flows[f->ids[0]]->out);
    return backed_up(f, c, now) && tag->kind == TOKEN_DATA && tag->primitive_id % 8 == f->ids[1];
}

Test(shrink, a_full_queue_that_needs_data_keeps_both)
{
    fault f = {.shows = backed_up_on_primitive, .ids = {10, 5}};
    g_autoptr(stimulus) s = shrink_fault(&f, 3, USUAL_SHRINK_BUDGET);
    cr_expect_gt(stimulus_primitives(s), 0);
    cr_expect_gt(s->stalls->len, 0);
}

/* A primitive enters in a slot that has ended once. */
static bool slot_used_again(fault *f, const chain *c, cycle now)
{
    const token_tag *tag = fifo_popped(c->flows[0]->in, now);
    f->memory |= tag ? (uint64_t)(tag->kind == MARKER_END) << tag->slot : 0;
    return tag && tag->kind == TOKEN_DATA && f->memory >> tag->slot & 1;
}

Test(shrink, a_slots_second_use_keeps_an_empty_first_one)
{
    g_autoptr(stimulus) s = shrink_fault(&(fault){.shows = slot_used_again}, 2, 100000);
    cr_expect_eq(stimulus_primitives(s), 1);
    cr_expect_eq(count_kind(s, MARKER_END), 2);
    cr_expect_eq(count_kind(s, MARKER_RELEASE), 0);
}

/* A primitive enters after the input has been idle for 100 cycles. */
static bool after_a_gap(fault *f, const chain *c, cycle now)
{
    const token_tag *tag = fifo_popped(c->flows[0]->in, now);
    const bool shows = tag && tag->kind == TOKEN_DATA && f->memory >= 100;
    f->memory = fifo_is_empty(c->flows[0]->in) && !tag ? f->memory + 1 : tag ? 0 : f->memory;
    return shows;
}

Test(shrink, a_gap_that_the_fault_needs_is_kept)
{
    g_autoptr(stimulus) s = shrink_fault(&(fault){.shows = after_a_gap}, 3, 100000);
    cr_assert_eq(s->inputs->len, 3);
    cr_expect_gt(stimulus_input_at(s, 1)->at, 100);
    cr_expect_leq(stimulus_input_at(s, 1)->at, 2 * 128);
    cr_expect_eq(s->stalls->len, 0);
}

Test(shrink, out_of_budget_it_gives_what_still_fails)
{
    fault f = {.shows = backed_up};
    g_autoptr(stimulus) recorded = record_fault(&f, 1);
    for (cycle budget = 0; budget <= 20000; budget += 20000) {
        const shrink_result result = shrink_stimulus(recorded, try_fault, &f, budget);
        g_autoptr(stimulus) s = result.smallest;
        cr_assert(s && try_fault(&f, s, NEVER).failed);
        cr_expect_not(result.is_minimal);
        cr_expect_leq(result.cycles, budget + try_fault(&f, recorded, NEVER).cycles);
    }
}

Test(shrink, what_does_not_fail_gives_nothing)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) s = recorded_random(&config, 50, 1);
    fault f = {.shows = both_drawn, .ids = {1, 2}};
    cr_expect_null(shrink_stimulus(s, try_fault, &f, USUAL_SHRINK_BUDGET).smallest);
}
