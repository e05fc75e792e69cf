#include "sim/cosim/random/generator.h"

#include "sim/cosim/random/primitives.h"
#include "sim/cosim/random/states.h"

/* How often something is held up, and for how long, during a spell of `left` more events. */
typedef struct {
    uint32_t one_in, longest; /* never, if `one_in` is 0 */
    uint32_t left;
} spell;

struct generator {
    dice content, gaps, stalls;
    uint64_t triangles_left;
    uint32_t slot_count;

    bool in_draw;
    uint8_t slot;
    uint32_t draw_left; /* primitives */
    raster_state state;

    spell gap_spell, stall_spell;
    cycle last_stall_end;
    int64_t until_jam; /* primitives */
};

generator *generator_new(uint64_t triangles, uint64_t seed, uint32_t slot_count)
{
    generator *g = g_new0(generator, 1);
    dice seeds = {seed};
    g->content.state = roll(&seeds);
    g->gaps.state = roll(&seeds);
    g->stalls.state = roll(&seeds);
    g->triangles_left = triangles;
    g->slot_count = slot_count;
    g->until_jam = roll_between(&g->content, 100, 400);
    return g;
}

/* The cycles of the next hold-up, which may be none. */
static uint32_t next_delay(dice *d, spell *present, const spell *kinds, uint32_t kind_count)
{
    if (!present->left) {
        *present = kinds[roll_below(d, kind_count)];
        present->left = 1 + roll_below(d, present->left);
    }
    present->left--;
    return present->one_in && one_in(d, present->one_in) ? 1 + roll_below(d, present->longest) : 0;
}

static uint32_t next_gap(generator *g)
{
    static const spell kinds[] = {{0, 0, 100}, {0, 0, 100}, {2, 2, 60}, {8, 12, 60},
                                  {1, 24, 40}, {1, 60, 20}, {2, 400, 4}};
    return next_delay(&g->gaps, &g->gap_spell, kinds, COUNT_OF(kinds));
}

output_stall generator_stall(generator *g)
{
    static const spell kinds[] = {{0, 0, 2000}, {0, 0, 600},   {2, 1, 400}, {1, 1, 100},
                                  {4, 4, 400},  {30, 40, 600}, {1, 12, 40}, {100, 300, 200}};
    cycle from = g->last_stall_end;
    uint32_t cycles;
    do {
        from++;
        cycles = next_delay(&g->stalls, &g->stall_spell, kinds, COUNT_OF(kinds));
    } while (!cycles);
    g->last_stall_end = from + cycles;
    return (output_stall){from, g->last_stall_end};
}

/* Mostly the next in turn, as the command processor takes them. A jam frees none. */
static uint8_t next_slot(generator *g, const source_view *view)
{
    uint32_t slot = one_in(&g->content, 8) ? roll_below(&g->content, g->slot_count)
                                           : (g->slot + 1U) % g->slot_count;
    while (view->is_jammed && !(view->free_slots >> slot & 1))
        slot = (slot + 1) % g->slot_count;
    return (uint8_t)slot;
}

static void begin_work(generator *g, const source_view *view, stimulus_input *input)
{
    static const uint32_t longest_draws[] = {2, 4, 8, 8, 16, 16, 32};
    dice *d = &g->content;
    g->slot = next_slot(g, view);
    g->in_draw = view->is_jammed || !one_in(d, 16);
    input->token.tag = (token_tag){.kind = g->in_draw ? MARKER_BEGIN : MARKER_END, .slot = g->slot};
    if (!g->in_draw)
        return;
    input->starts_jam = !view->is_jammed && g->until_jam <= 0;
    if (input->starts_jam)
        g->until_jam = roll_between(d, 100, 400);
    input->state = g->state = random_state(d, view->is_jammed || input->starts_jam);
    const uint32_t longest = PICK_FROM(d, longest_draws);
    g->draw_left = roll_below(d, longest + 1) + (view->is_jammed ? 8 : 0);
}

static void continue_draw(generator *g, const source_view *view, stimulus_input *input)
{
    const bool needs_its_slot = view->is_jammed && !view->free_slots;
    g->in_draw = g->triangles_left && (g->draw_left || needs_its_slot);
    if (!g->in_draw || one_in(&g->content, 32)) {
        input->token.tag =
            (token_tag){.kind = g->in_draw ? MARKER_RELEASE : MARKER_END, .slot = g->slot};
        return;
    }
    input->token = random_primitive(&g->content, &g->state, g->slot);
    g->triangles_left -= input->token.tag.vertices == 3;
    g->draw_left -= g->draw_left > 0;
    /* Deep FIFOs take long to fill, so their jams come further apart. */
    g->until_jam += view->is_jammed ? 3 : -1;
}

bool generator_input(generator *g, const source_view *view, stimulus_input *input)
{
    if (!g->triangles_left && !g->in_draw)
        return false;
    *input = (stimulus_input){.at = view->now + (view->is_jammed ? 0 : next_gap(g))};
    (g->in_draw ? continue_draw : begin_work)(g, view, input);
    return true;
}
