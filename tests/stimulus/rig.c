/* The rig, and random stimulus on it. */
#include <math.h>

#include "pipeline/chain.h"
#include "pipeline/kernel/link_watch.h"
#include "tests/stimulus/rig_tools.h"

TestSuite(rig, .timeout = 120);

static const fifo *output_of(const raster_rig *rig)
{
    const chain *c = raster_rig_board(rig)->chain;
    return &c->flows[c->count - 1]->out;
}

/* Holds the source to the rule for slots. */
typedef struct {
    link_watch input;
    const fifo *output;
    uint64_t busy, ever_used;
    bool in_draw, reused_early;
} slot_watch;

static void watch_slots(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    slot_watch *w = context;
    const token_tag *sent = link_watch_pushed(&w->input);
    if (sent) {
        w->reused_early |= !w->in_draw && w->busy >> sent->slot & 1;
        w->ever_used |= w->busy |= 1ULL << sent->slot;
        w->in_draw = sent->kind != MARKER_END;
    }
    const token_tag *left = fifo_popped(w->output, now);
    if (left && left->kind == MARKER_END)
        w->busy &= ~(1ULL << left->slot);
}

/* Runs a rig with a probe beside one without. Returns the slots that were used. */
static uint64_t compare_paces(const gpu_config *config, const stimulus *s)
{
    g_autoptr(raster_rig) fast = raster_rig_new(config, s);
    g_autoptr(raster_rig) watched = raster_rig_new(config, s);
    const board *b = raster_rig_board(watched);
    slot_watch slots = {.input = link_watch_start(b->chain->flows[0]->in),
                        .output = output_of(watched)};
    clock_add_probe(b->clock, &(probe){.observe = watch_slots, .context = &slots});
    for (bool done = false; !done;) {
        const cycle before = b->clock->now;
        done = raster_rig_run(watched, 97);
        if (raster_rig_run(fast, 97) != done || output_of(fast)->pops != slots.output->pops ||
            b->clock->now == before)
            cr_assert_fail("they part by cycle %lu", b->clock->now);
    }
    cr_expect_eq(raster_rig_board(fast)->clock->now, b->clock->now);
    cr_expect_not(slots.reused_early);
    cr_expect_eq(slots.busy, 0);
    return slots.ever_used;
}

Test(rig, a_probe_changes_no_cycle_and_slots_wait_for_their_end)
{
    const gpu_config configs[] = {config_default(),
                                  extreme_config(false),
                                  config_with("fifo_depth", 1),
                                  config_with("interval", 3),
                                  config_with("latency", 100),
                                  config_with("draws_in_flight", 64)};
    for (size_t i = 0; i < COUNT_OF(configs); i++)
        for (uint64_t seed = 0; seed < 3; seed++) {
            g_autoptr(stimulus) s = stimulus_random(2500, 10 * i + seed);
            gpu_config config = configs[i];
            const uint32_t slots = *config_find(&config, "command_processor.draws_in_flight", NULL);
            cr_expect_eq(compare_paces(&config, s), ~0ULL >> (64 - slots));
        }
}

Test(rig, runs_with_every_parameter_at_its_largest)
{
    const gpu_config config = extreme_config(true);
    g_autoptr(stimulus) s = stimulus_random(40, 1);
    cr_expect_neq(compare_paces(&config, s), 0);
}

Test(rig, slots_that_the_gpu_lacks_wrap_round)
{
    const gpu_config many = config_default();
    const gpu_config few = config_with("draws_in_flight", 3);
    g_autoptr(stimulus) s = recorded_random(&many, 200, 1);
    cr_expect_eq(compare_paces(&few, s), 7);
}

Test(rig, a_marker_takes_the_sum_of_the_latencies_unless_the_output_is_held)
{
    const gpu_config config = config_default();
    for (cycle held_until = 1; held_until < 100000; held_until *= 100) {
        g_autoptr(stimulus) s = stimulus_listed();
        g_array_append_vals(s->inputs, &(stimulus_input){.token.tag.kind = MARKER_END, .at = 5}, 1);
        g_array_append_vals(s->stalls, &(output_stall){0, held_until}, 1);
        g_autoptr(raster_rig) rig = raster_rig_new(&config, s);
        const gpu_clock *clock = raster_rig_board(rig)->clock;
        cycle arrival = 5;
        for (uint32_t i = 0; i < clock->link_count; i++)
            arrival += clock->links[i]->latency;
        cr_assert(raster_rig_run(rig, NEVER));
        cr_expect_eq(clock->now, later(arrival, held_until) + 1);
    }
}

Test(rig, no_stimulus_takes_no_cycle)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) s = stimulus_random(0, 1);
    g_autoptr(raster_rig) rig = raster_rig_new(&config, s);
    cr_expect(raster_rig_run(rig, 10));
    cr_expect_eq(raster_rig_board(rig)->clock->now, 0);
}

Test(rig, a_seed_gives_the_same_run_and_another_seed_another)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) first = stimulus_random(200, 1);
    g_autoptr(stimulus) second = stimulus_random(200, 2);
    const uint64_t digest = digest_on_rig(&config, first);
    cr_expect_eq(digest_on_rig(&config, first), digest);
    cr_expect_neq(digest_on_rig(&config, second), digest);
}

static bool is_as_assembled(const assembled_primitive *p)
{
    const f32x4 fields[] = {p->x, p->y, p->z, p->w, p->extras.point_size};
    bool valid =
        (p->tag.edges == ALL_EDGES || p->tag.vertices == 3) && !p->tag.dead && !p->tag.back_facing;
    for (size_t f = 0; f < COUNT_OF(fields); f++)
        for (int i = 0; i < 4; i++) {
            const u32x4 bits = (u32x4)fields[f];
            valid &= !isnan(fields[f][i]) || bits[i] == CANONICAL_NAN;
            valid &= i < p->tag.vertices || bits[i] == bits[i - 1];
            valid &= p->extras.point_size[i] >= 1 && p->extras.point_size[i] <= MAX_POINT_SIZE;
        }
    return valid;
}

Test(rig, random_tokens_are_as_primitive_assembly_makes_them)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) s = recorded_random(&config, 3000, 7);
    assert_well_formed(s);
    uint32_t triangles = 0, invalid = 0, id_bits = 0, attribute_bits = 0;
    for (size_t i = 0; i < s->inputs->len; i++) {
        const assembled_primitive *p = &stimulus_input_at(s, i)->token;
        triangles += p->tag.vertices == 3;
        invalid += p->tag.kind == TOKEN_DATA && !is_as_assembled(p);
        id_bits |= p->tag.primitive_id;
        attribute_bits |= p->tag.attributes;
    }
    cr_expect_eq(triangles, 3000);
    cr_expect_eq(invalid, 0);
    cr_expect_eq(id_bits, UINT32_MAX);
    cr_expect_eq(attribute_bits, LAST_ATTRIBUTES);
    cr_expect_lt(stimulus_input_at(s, s->inputs->len - 1)->at, 50 * 3000);
}
