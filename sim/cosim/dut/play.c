#include "sim/cosim/dut/play.h"

#include "rtl_model/model_library.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/terminal.h"

enum {
    CYCLES_AFTER_RESET = 4,
    LAST_DRAIN = 1024,      /* for what comes late of the last triangle */
    LATE_PIXEL_WAIT = 4096, /* once the design has said that it is finished */
    HASTY_CYCLES_PER_PIXEL = 8,
    CYCLES_BETWEEN_LOOKS = 1 << 12, /* at the limits, and for an interrupt */
};

ALWAYS_INLINE const char *set_clock(dut_play *p, bool level)
{
    pin_write(&p->clock, level);
    return p->instance.bridge->settle(p->instance.model, p->now);
}

ALWAYS_INLINE void observe(dut_play *p, bool clock)
{
    if (UNLIKELY(p->plan.observer.half_cycle))
        p->plan.observer.half_cycle(p->plan.observer.context, p, clock);
}

ALWAYS_INLINE const char *fall(dut_play *p)
{
    const char *halt = set_clock(p, false);
    observe(p, false);
    return halt;
}

ALWAYS_INLINE const char *rise(dut_play *p)
{
    const char *halt = set_clock(p, true);
    if (UNLIKELY(halt))
        return halt;
    p->now++;
    observe(p, true);
    watchdog_feed();
    return NULL;
}

/* Assertions are off meanwhile, since registers start with any value. */
static const char *hold_reset(void *play)
{
    dut_play *p = play;
    const char *halt = NULL;
    while (!halt && p->now < p->plan.map->reset_cycles && !(halt = fall(p)))
        halt = rise(p);
    return halt;
}

/* How long a burst may go on, in cycles of a ready output. */
typedef struct {
    uint64_t drain, timeout, most_faults;
} patience;

static patience patience_for(const dut_play *p)
{
    const dut_map *map = p->plan.map;
    uint64_t timeout = map->timeout;
    if (p->plan.longest_lull) {
        uint64_t side = 0;
        for (uint32_t i = 0; i < p->score.count; i++)
            side = MAX(side, (uint64_t)dut_extent(&p->score.accounts[i].triangle) / SUBPIXELS + 4);
        timeout = MIN(timeout, 2 * p->plan.longest_lull + HASTY_CYCLES_PER_PIXEL * side * side);
    }
    const uint64_t drain = map->output.drain + (p->is_last_burst ? LAST_DRAIN : 0);
    return (patience){drain, timeout + drain,
                      ((uint64_t)map->size[0] * map->size[1] + 1024) * p->score.count};
}

/* Returns whether the burst is over. `lull` has gone by since any progress, `quiet` since that or
 * any pixel. */
static bool decide(dut_play *p, const patience *limit, uint64_t lull, uint64_t quiet)
{
    const bool is_idle = feeder_is_idle(&p->feeder);
    const bool owes = is_idle && scoreboard_owes(&p->score);
    const uint64_t wait = !owes                          ? limit->drain
                          : feeder_hears_end(&p->feeder) ? limit->drain + LATE_PIXEL_WAIT
                                                         : limit->timeout;
    if (is_idle && (quiet >= wait || (lull >= limit->timeout && quiet >= limit->drain))) {
        p->verdict = owes || scoreboard_faults(&p->score) ? DUT_WRONG : DUT_PASSED;
    } else if (scoreboard_faults(&p->score) > limit->most_faults) {
        p->verdict = DUT_FLOODED;
    } else if (lull >= limit->timeout + limit->drain) {
        p->verdict = quiet < lull / 2 ? DUT_FLOODED : DUT_HUNG;
    } else {
        return false;
    }
    return true;
}

static bool must_stop(dut_play *p)
{
    if (!is_interrupted() && !(p->plan.max_cycles && p->now >= p->plan.max_cycles))
        return false;
    p->verdict = scoreboard_faults(&p->score) ? DUT_WRONG : DUT_UNFINISHED;
    return true;
}

static void feed(dut_play *p)
{
    const uint32_t offered = p->score.offered;
    feeder_advance(&p->feeder);
    if (p->score.offered != offered)
        collector_set_pattern(&p->collector, p->score.accounts[offered].triangle.ready);
}

static const char *play_burst(void *play)
{
    dut_play *p = play;
    const patience limit = patience_for(p);
    uint64_t lull = 0, quiet = 0, progress = p->score.paid + p->feeder.progress, next_look = 0;
    p->last_progress = p->burst_start = p->now;
    for (;;) {
        const char *halt = fall(p);
        if (UNLIKELY(halt))
            return halt;
        const bool has_pixel = collector_look(&p->collector, p->now);
        const bool must_feed = feeder_look(&p->feeder);
        p->last_pixel = has_pixel ? p->now : p->last_pixel;
        p->pixel_cycles += has_pixel;
        lull += p->collector.is_ready;
        quiet = has_pixel ? 0 : quiet + p->collector.is_ready;
        if (UNLIKELY(halt = rise(p)))
            return halt;
        if (must_feed)
            feed(p);
        collector_drive(&p->collector);

        const uint64_t latest = p->score.paid + p->feeder.progress;
        if (latest != progress) {
            progress = latest;
            p->longest_lull = MAX(p->longest_lull, lull);
            p->last_progress = p->now;
            lull = quiet = 0;
        } else if (lull >= limit.drain && (lull % 8 == 0 || has_pixel) &&
                   decide(p, &limit, lull, quiet)) {
            break;
        }
        if (UNLIKELY(p->now >= next_look)) {
            if (must_stop(p))
                break;
            next_look = p->now + CYCLES_BETWEEN_LOOKS;
            if (p->plan.max_cycles)
                next_look = MIN(next_look, p->plan.max_cycles);
        }
    }
    const uint64_t first_offer = p->burst_start + 1 + (p->passed ? 0 : CYCLES_AFTER_RESET);
    p->busy_cycles += p->last_progress - MIN(first_offer, p->last_progress);
    return NULL;
}

static void note_halt(dut_play *p, const char *halt)
{
    if (!halt)
        return;
    p->verdict = DUT_HALTED;
    p->is_in_endless_loop = halt == watchdog_complaint;
    p->halt = g_strchomp(dut_design_message(p->plan.design, halt));
}

static void reset(dut_play *p)
{
    const dut_pin pin = dut_instance_pin(&p->instance, p->plan.map->reset);
    pin_write(&pin, true);
    pin_write(&p->clock, false);
    p->instance.bridge->check_assertions(p->instance.model, false);
    const char *halt = dut_instance_power_on(&p->instance);
    note_halt(p, halt ? halt : watchdog_run(hold_reset, p));
    p->instance.bridge->check_assertions(p->instance.model, true);
    pin_write(&pin, false);
}

typedef struct {
    dut_cursor cursor;
    dut_triangle next;
    bool has_next;
    uint64_t loaded;
} source;

static void load_burst(dut_play *p, source *s)
{
    scoreboard *score = &p->score;
    scoreboard_begin_burst(score);
    p->passed = s->loaded;
    for (; s->has_next; s->loaded++, s->has_next = dut_cursor_next(&s->cursor, &s->next)) {
        if (!dut_is_sent(p->plan.map, &s->next))
            continue;
        if ((s->next.starts_burst && score->count) || !scoreboard_add(score, &s->next))
            break;
        score->accounts[score->count - 1].number = s->loaded;
    }
    scoreboard_open_burst(score);
    p->loaded = s->loaded;
    p->is_last_burst = !s->has_next;
    feeder_begin_burst(&p->feeder);
    if (!p->sent)
        p->feeder.pause += CYCLES_AFTER_RESET;
    p->sent += score->count;
}

dut_play *dut_play_run(const dut_plan *plan)
{
    dut_play *p = g_new0(dut_play, 1);
    p->plan = *plan;
    dut_instance_start(&p->instance, plan->design, plan->map, plan->power_on);
    p->clock = dut_instance_pin(&p->instance, plan->map->clock);
    scoreboard_init(&p->score, plan->map, plan->stimulus->spans);
    feeder_init(&p->feeder, &p->instance, plan->map, &p->score);
    collector_init(&p->collector, &p->instance, plan->map, &p->score);
    reset(p);

    source s = {.cursor = dut_cursor_start(plan->map, plan->stimulus)};
    s.has_next = dut_cursor_next(&s.cursor, &s.next);
    progress_line progress = progress_start(plan->design->top);
    while (p->verdict == DUT_PASSED && s.has_next) {
        load_burst(p, &s);
        if (p->score.count)
            note_halt(p, watchdog_run(play_burst, p));
        if (p->verdict == DUT_WRONG || plan->observer.burst_passed)
            scoreboard_keep_by_tiles(&p->score);
        if (p->verdict == DUT_WRONG && feeder_is_idle(&p->feeder))
            scoreboard_close(&p->score);
        if (p->verdict == DUT_PASSED && plan->observer.burst_passed)
            plan->observer.burst_passed(plan->observer.context, &p->score);
        if (plan->shows_progress)
            progress_update(&progress, 0, 0, p->now);
    }
    progress_erase(&progress);
    if (p->verdict == DUT_PASSED)
        note_halt(p, watchdog_call(p->instance.bridge->finish, p->instance.model));
    if (dut_play_failed(p)) /* for its picture */
        scoreboard_keep_by_tiles(&p->score);
    return p;
}

void dut_play_free(dut_play *p)
{
    dut_instance_stop(&p->instance);
    scoreboard_clear(&p->score);
    g_free(p->halt);
    g_free(p);
}
