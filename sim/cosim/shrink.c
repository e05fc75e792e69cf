#include "sim/cosim/shrink.h"

#include "sim/cosim/stimulus_edits.h"

enum { TAIL_GROWTH = 4 };

typedef struct {
    trial_function trial;
    void *context;
    cycle budget;
    shrink_result result;
    cycle failed_at; /* in the smallest */
    uint32_t successes;
    bool was_cut_off;
} shrinker;

/* Takes the candidate, and keeps it if it fails. */
static bool play(shrinker *k, stimulus *candidate)
{
    const trial_result outcome = k->trial(k->context, candidate);
    k->result.trials++;
    k->result.cycles += outcome.cycles;
    if (!outcome.failed) {
        stimulus_free(candidate);
        return false;
    }
    stimulus_free(k->result.smallest);
    k->result.smallest = candidate;
    k->failed_at = outcome.cycles;
    k->successes++;
    return true;
}

/* `play`, for an edit of the smallest. */
static bool try_edit(shrinker *k, stimulus *candidate)
{
    if (!is_unchanged(k->result.smallest, candidate)) {
        if (k->result.cycles < k->budget)
            return play(k, candidate);
        k->was_cut_off = true;
    }
    stimulus_free(candidate);
    return false;
}

/* A recording ends at its failure, so the cause is most likely among its last primitives, and most
 * likely in their data. Half of the budget is left for what follows. */
static bool find_failing_tail(shrinker *k, const stimulus *s)
{
    const uint64_t all = stimulus_primitives(s);
    for (uint64_t count = 1; k->result.cycles < k->budget / 2; count *= TAIL_GROWTH) {
        g_autoptr(stimulus) tail = last_primitives(s, count);
        if (play(k, with_one_stall(tail, 0)))
            return true;
        if (count >= all)
            break;
        if (play(k, g_steal_pointer(&tail)))
            return true;
    }
    return play(k, copy_stimulus(s));
}

/* Tries without runs of parts, from half of them down to each one alone. */
static void remove_parts(shrinker *k, stimulus_part part)
{
    size_t run = SIZE_MAX;
    while (run > 1) {
        size_t end = count_parts(k->result.smallest, part);
        run = (MIN(run, end) + 1) / 2;
        while (end && !k->was_cut_off) {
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

static void shorten_waits(shrinker *k)
{
    for (cycle longest = 1; longest < k->failed_at; longest *= 2)
        if (try_edit(k, with_short_waits(k->result.smallest, longest)))
            return;
}

shrink_result shrink_stimulus(const stimulus *s, trial_function trial, void *context, cycle budget)
{
    shrinker k = {.trial = trial, .context = context, .budget = budget};
    if (!find_failing_tail(&k, s))
        return k.result;
    uint32_t successes;
    do {
        successes = k.successes;
        simplify_timing(&k);
        remove_parts(&k, PART_WORK);
        remove_parts(&k, PART_TOKEN);
        remove_parts(&k, PART_STALL);
        shorten_waits(&k);
    } while (k.successes != successes && !k.was_cut_off);
    k.result.is_minimal = !k.was_cut_off;
    return k.result;
}
