/* Chooses the cycles to open in a waveform. */
#include "sim/history/report.h"

enum { MARGIN = 10, LONGEST_WINDOW = 100000 };

static void include(cycle_window *window, const trail *t)
{
    for (step s = 0; s < STEP_COUNT; s++) {
        if (t->at[s]) {
            window->first = earlier(window->first, t->at[s]);
            window->last = later(window->last, t->at[s]);
        }
    }
}

/* Where the fragments are too far apart, it ends with the one that gave the colour. */
static cycle_window window_of_fragments(const history *h)
{
    cycle_window all = {NEVER, 0, true}, chosen = {NEVER, 0, false};
    const fragment *latest = NULL;
    for (guint i = 0; i < h->fragments->len; i++) {
        const fragment *f = history_fragment(h, i);
        if (h->query.has_primitive && !is_of_primitive(f, &h->query))
            continue;
        include(&all, &f->trail);
        if (!latest || latest->outcome != OUTCOME_WRITTEN || f->outcome == OUTCOME_WRITTEN)
            latest = f;
    }
    if (!latest || all.last - all.first <= LONGEST_WINDOW)
        return all;
    include(&chosen, &latest->trail);
    if (chosen.last - chosen.first > LONGEST_WINDOW)
        chosen.first = chosen.last - LONGEST_WINDOW;
    return chosen;
}

static cycle_window window_of_primitive(const primitive_record *p)
{
    cycle_window window = {NEVER, 0, true};
    include(&window, &p->first);
    include(&window, &p->last);
    if (window.last - window.first > LONGEST_WINDOW)
        return (cycle_window){window.first, window.first + LONGEST_WINDOW, false};
    return window;
}

static cycle_window window_of_last_clear(const history *h)
{
    const guint count = h->clears->len;
    const cycle done =
        count ? g_array_index(h->clears, clear_record, count - 1).done_at : h->began_at;
    return (cycle_window){done, done, true};
}

cycle_window history_window(const history *h)
{
    cycle_window window = window_of_fragments(h);
    if (window.first == NEVER)
        window =
            h->query.has_primitive ? window_of_primitive(&h->primitive) : window_of_last_clear(h);
    window.first -= earlier(window.first, MARGIN);
    window.last += MARGIN;
    return window;
}
