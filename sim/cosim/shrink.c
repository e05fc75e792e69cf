#include "sim/cosim/shrink.h"

#include "sim/cosim/stimulus_edits.h"

enum { TAIL_GROWTH = 4, HASTY_SLACK_CYCLES = 256, FEW_PRIMITIVES = 16, MARKERS_PER_INPUT = 4 };

typedef struct {
    trial_function trial;
    void *context;
    cycle cycles_left;
    shrink_result result;
    cycle failed_at;        /* in the smallest */
    stimulus *last_to_pass; /* in this round */
    uint32_t successes;
    bool is_hasty; /* an edit that fails much later than the smallest counts as passing */
} shrinker;

/* Takes the candidate, and keeps it if it fails. */
static bool play(shrinker *k, stimulus *candidate, cycle limit)
{
    const trial_result outcome = k->trial(k->context, candidate, limit);
    k->result.trials++;
    k->result.cycles += outcome.cycles;
    k->cycles_left -= earlier(outcome.cycles, k->cycles_left);
    if (!outcome.failed) {
        stimulus_free(k->last_to_pass);
        k->last_to_pass = candidate;
        return false;
    }
    stimulus_free(k->result.smallest);
    k->result.smallest = candidate;
    k->failed_at = outcome.cycles;
    k->successes++;
    return true;
}

/* `play`, for an edit of the smallest. Taking out any of a run of equal tokens is the same edit. */
static bool try_edit(shrinker *k, stimulus *candidate)
{
    const cycle limit = k->is_hasty ? 2 * k->failed_at + HASTY_SLACK_CYCLES : NEVER;
    const bool is_known = stimulus_equal(candidate, k->result.smallest) ||
                          (k->last_to_pass && stimulus_equal(candidate, k->last_to_pass));
    if (k->cycles_left && !is_known)
        return play(k, candidate, earlier(limit, k->cycles_left));
    stimulus_free(candidate);
    return false;
}

/* A recording ends at its failure, so the cause is most likely among its last primitives, and most
 * likely in their data. */
static bool find_failing_tail(shrinker *k, const stimulus *s)
{
    const uint64_t all = stimulus_primitives(s);
    for (uint64_t count = 1; k->cycles_left; count *= TAIL_GROWTH) {
        g_autoptr(stimulus) tail = last_primitives(s, count);
        if (play(k, with_one_stall(tail, 0), k->cycles_left))
            return true;
        if (count >= all || !k->cycles_left)
            break;
        if (play(k, g_steal_pointer(&tail), k->cycles_left))
            return true;
    }
    return false;
}

/* Tries without runs of parts, from half of them down to each one alone, which is all that is left
 * to try after the hasty rounds. */
static void remove_parts(shrinker *k, stimulus_part part)
{
    size_t run = k->is_hasty ? SIZE_MAX : 2;
    while (run > 1) {
        size_t end = count_parts(k->result.smallest, part);
        run = (MIN(run, end) + 1) / 2;
        while (end && k->cycles_left) {
            const size_t count = MIN(run, end);
            end -= count;
            try_edit(k, without_parts(k->result.smallest, part, end, count));
        }
    }
}

/* A queue fills as well behind one long stall, and then it matters little which primitives go. */
static void simplify_timing(shrinker *k)
{
    try_edit(k, cut_short(k->result.smallest, k->failed_at));
    if (try_edit(k, with_one_stall(k->result.smallest, 0)))
        return;
    const stimulus *s = k->result.smallest;
    const bool has_one_stall = s->stalls->len == 1 && stimulus_stall_at(s, 0)->from == 0;
    if (s->stalls->len && !has_one_stall && try_edit(k, with_one_stall(s, k->failed_at + 1)))
        return;
    if (s->stalls->len)
        try_edit(k, without_parts(s, PART_STALL, 0, s->stalls->len));
    try_edit(k, without_gaps(k->result.smallest));
}

/* Markers pass every link, a cycle apart, so they are the quickest way to fill a queue far from the
 * output. Primitives split into several tokens on their way, so it takes more markers. */
static void try_without_data(shrinker *k)
{
    const stimulus *s = k->result.smallest;
    const size_t markers = MARKERS_PER_INPUT * s->inputs->len;
    if (s->stalls->len && stimulus_primitives(s) > FEW_PRIMITIVES)
        try_edit(k, only_markers(s, markers, k->failed_at + 1));
}

static void shorten_waits(shrinker *k)
{
    for (cycle longest = 1; longest < k->failed_at; longest *= 2)
        if (try_edit(k, with_short_waits(k->result.smallest, longest)))
            return;
}

/* Returns whether anything went. */
static bool try_every_edit(shrinker *k)
{
    const uint32_t successes = k->successes;
    simplify_timing(k);
    remove_parts(k, PART_WORK);
    remove_parts(k, PART_TOKEN);
    remove_parts(k, PART_STALL);
    shorten_waits(k);
    g_clear_pointer(&k->last_to_pass, stimulus_free);
    return k->successes != successes;
}

shrink_result shrink_stimulus(const stimulus *s, trial_function trial, void *context, cycle budget)
{
    shrinker k = {.trial = trial, .context = context, .cycles_left = budget / 2, .is_hasty = true};
    const bool tail_fails = find_failing_tail(&k, s);
    const cycle left = k.cycles_left + budget / 2;
    if (!tail_fails)
        play(&k, copy_stimulus(s), NEVER);
    g_clear_pointer(&k.last_to_pass, stimulus_free);
    if (!k.result.smallest)
        return k.result;
    k.cycles_left = left;
    try_without_data(&k);

    /* A trial that passes plays on to the end of its largest triangle, so such trials come last. */
    while (try_every_edit(&k))
        continue;
    k.is_hasty = false;
    while (try_every_edit(&k))
        continue;
    k.result.is_minimal = k.cycles_left > 0;
    return k.result;
}
