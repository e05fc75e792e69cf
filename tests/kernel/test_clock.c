/* The kernel alone, with toy stages that pass numbers along. */
#include <criterion/criterion.h>

#include "pipeline/kernel/monitor.h"

typedef struct {
    stage stage;
    fifo *in; /* NULL: it counts up from 0 */
    fifo out;
    bool has_output;
    uint32_t steps, handled, limit, interval;
    cycle free_at, first_at, last_at;
} toy;

static stage_state toy_step(void *self, cycle now)
{
    toy *t = self;
    t->steps++;
    if (now < t->free_at)
        return stage_busy_until(&t->stage, now, t->free_at);
    if (t->handled == t->limit || (t->in && !fifo_has_token(t->in, now)))
        return STAGE_STARVED;
    if (t->has_output && !fifo_has_room(&t->out, now))
        return STAGE_STALLED;
    if (t->in)
        cr_assert_eq(*(const uint32_t *)fifo_pop(t->in, now), t->handled);
    if (t->has_output)
        *(uint32_t *)fifo_push(&t->out, now) = t->handled;
    t->first_at = t->handled++ ? t->first_at : now;
    t->last_at = now;
    t->free_at = now + t->interval;
    return STAGE_BUSY;
}

static toy *add_toy(gpu_clock *clock, int number, uint32_t limit, uint32_t interval)
{
    static const unit_type type = {.name = "toy"};
    toy *t = clock_allocate(clock, 1, sizeof *t);
    t->limit = limit;
    t->interval = interval;
    clock_add_unit(clock, &type, number, NULL);
    clock_add_stage(clock, &t->stage, "step", toy_step, t);
    alarm_set(&t->stage.alarm, 0);
    return t;
}

static void join(gpu_clock *clock, toy *from, toy *to, uint32_t latency, uint32_t depth)
{
    clock_add_link(clock, &from->out, &from->stage, "numbers", uint32_t_format(), latency, depth);
    from->has_output = true;
    to->in = fifo_connect(&from->out, &to->stage);
}

Test(clock, a_link_of_depth_one_moves_a_token_every_cycle_whichever_end_steps_first)
{
    for (uint32_t latency = 1; latency < 40; latency += 3) {
        gpu_clock *clock = clock_create();
        toy *toys[] = {add_toy(clock, 0, 100, 1), add_toy(clock, 1, 100, 1)};
        toy *sink = toys[latency % 2];
        join(clock, toys[1 - latency % 2], sink, latency, 1);
        clock_run(clock, 1000);
        cr_assert_eq(sink->first_at, latency);
        cr_assert_eq(sink->last_at, latency + 99);
        clock_destroy(clock);
    }
}

Test(clock, a_link_holds_latency_plus_depth_tokens)
{
    gpu_clock *clock = clock_create();
    toy *source = add_toy(clock, 0, 100, 1);
    join(clock, source, add_toy(clock, 1, 0, 1), 5, 3);
    cr_assert_eq(clock_run(clock, 1000), CLOCK_REACHED_END);
    cr_assert_eq(source->handled, 8);
    cr_assert_eq(stage_idle_cycles(&source->stage, STAGE_STALLED, clock->now), 1000 - 8);
    clock_destroy(clock);
}

static void count_calls(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    (void)now;
    ++*(int *)context;
}

Test(clock, a_sleeping_stage_is_not_stepped_even_beyond_the_wheel)
{
    const uint32_t interval = 3 * WHEEL_CYCLES + 7;
    gpu_clock *clock = clock_create();
    toy *slow = add_toy(clock, 0, 10, interval);

    clock_run(clock, 10ULL * interval);
    cr_assert_eq(slow->last_at, 9ULL * interval);
    cr_assert_leq(slow->steps, 10 * 5);
    clock_destroy(clock);
}

Test(clock, a_probe_is_called_in_each_cycle_of_its_watch_even_while_all_sleep)
{
    gpu_clock *clock = clock_create();
    add_toy(clock, 0, 10, 100);
    int calls = 0;
    probe counter = {.observe = count_calls, .context = &calls};
    clock_add_probe_between(clock, &counter, 150, 725);
    clock_run(clock, 1000);
    cr_assert_eq(calls, 725 - 150);
    clock_destroy(clock);
}

Test(clock, a_deadlock_says_who_waits_on_whom)
{
    gpu_clock *clock = clock_create();
    toy *a = add_toy(clock, 0, 100, 1);
    toy *b = add_toy(clock, 1, 100, 1);
    join(clock, a, b, 1, 1);
    join(clock, b, a, 1, 1);
    for (uint32_t i = 0; i < 2; i++) {
        *(uint32_t *)fifo_push(&a->out, i) = i;
        *(uint32_t *)fifo_push(&b->out, i) = i;
    }
    cr_assert_eq(clock_run(clock, NEVER), CLOCK_DEADLOCKED);
    char report[256];
    clock_describe_waits(clock, report, sizeof report);
    cr_assert_str_eq(report, "\n  toy0.step waits on toy1.step: link 'numbers' is full"
                             "\n  toy1.step waits on toy0.step: link 'numbers' is full");
    clock_describe_waits(clock, report, 10);
    cr_assert_eq(strlen(report), 9);
    clock_destroy(clock);
}

typedef struct {
    const toy *watched;
    uint32_t busy_cycles, tokens_seen;
} watcher;

static void watch(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    watcher *w = context;
    const uint32_t *token = fifo_popped(w->watched->in, now);
    if (token)
        cr_assert_eq(*token, w->tokens_seen++);
    w->busy_cycles += stage_state_in(&w->watched->stage, now) == STAGE_OCCUPIED;
}

Test(clock, a_probe_sees_every_token_and_every_busy_cycle)
{
    gpu_clock *clock = clock_create();
    toy *sink = add_toy(clock, 0, 50, 1);
    join(clock, add_toy(clock, 1, 50, 3), sink, 7, 2);
    watcher seen = {.watched = sink};
    probe p = {.observe = watch, .context = &seen};
    clock_add_probe(clock, &p);
    clock_run(clock, 1000);
    cr_assert_eq(seen.tokens_seen, 50);
    cr_assert_eq(seen.busy_cycles, 50);
    clock_destroy(clock);
}

typedef struct {
    monitor wires;
    char valid[2][32], ready[2][32], fill[2][32];
} scope;

static void draw_wires(void *context, gpu_clock *clock, cycle now)
{
    scope *s = context;
    monitor_read(&s->wires, clock, now);
    for (int i = 0; i < 2; i++) {
        const link_wires wires = s->wires.links[i];
        s->valid[i][now] = (char)(wires.token ? '0' + *(const uint32_t *)wires.token : '.');
        s->ready[i][now] = wires.ready ? 'r' : '.';
        s->fill[i][now] = (char)('0' + wires.fill);
    }
}

/* Worked out by hand. Four numbers cross a link of latency 2, then one that holds three, to a sink
 * that takes one in cycles 3, 9, 15 and 21. The middle stage fills that link in cycle 5, so
 * although it is idle it is not ready again until cycle 10. */
Test(clock, a_monitor_shows_valid_ready_and_fill)
{
    gpu_clock *clock = clock_create();
    toy *source = add_toy(clock, 0, 4, 1), *middle = add_toy(clock, 1, 9, 1);
    join(clock, source, middle, 2, 1);
    join(clock, middle, add_toy(clock, 2, 9, 6), 1, 2);
    static scope seen;
    probe p = {.observe = draw_wires, .context = &seen};
    clock_add_probe(clock, &p);
    clock_run(clock, 29);
    cr_expect_str_eq(seen.valid[0], "..0123.......................");
    cr_expect_str_eq(seen.ready[0], "rrrrrr....rrrrrrrrrrrrrrrrrrr");
    cr_expect_str_eq(seen.fill[0], "00111100000000000000000000000");
    cr_expect_str_eq(seen.valid[1], "...0111111222222333333.......");
    cr_expect_str_eq(seen.ready[1], "rrrr.....r.....r.....r.....rr");
    cr_expect_str_eq(seen.fill[1], "00011233332222221111110000000");
    clock_destroy(clock);
}
