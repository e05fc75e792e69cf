#include "tests/memory/bench.h"

#include "sim/cli/settings.h"

gpu_config config_with(const char *settings)
{
    gpu_config config = config_default();
    g_auto(GStrv) words = g_strsplit(settings, " ", -1);
    for (char **word = words; *word; word++)
        cr_assert(apply_setting(&config, *word, NULL), "%s", *word);
    cr_assert(config_check(&config, &(config_conflict){0}), "%s", settings);
    return config;
}

memory_bench *bench_new(const char *settings)
{
    memory_bench *b = g_new0(memory_bench, 1);
    b->config = config_with(settings);
    b->board = (board){.clock = clock_create(), .config = &b->config};
    return b;
}

void bench_free(memory_bench *b)
{
    clock_destroy(b->board.clock);
    g_free(b);
}

static stage_state user_step(void *self, cycle now)
{
    cache_user *user = self;
    cache_receive(&user->cache, now);
    if (user->fence) {
        if (cache_has_served(&user->cache, user->fence, now) && !user->done_at)
            user->done_at = now;
        return STAGE_STARVED;
    }
    if (!cache_is_ready(&user->cache, now))
        return STAGE_WAITING;
    if (user->next < user->count) {
        const block_access *next = &user->accesses[user->next++];
        cache_lookup(&user->cache, next->block, next->access, &user->account, now);
    } else if (cache_flush(&user->cache, &user->account, now)) {
        user->fence = cache_fence(&user->cache, now);
    }
    return STAGE_BUSY;
}

cache_user *bench_add(memory_bench *b, cache_design design, uint32_t block_bytes,
                      const block_access *accesses, uint32_t count)
{
    cache_user *user = &b->users[b->user_count];
    *user = (cache_user){.accesses = accesses, .count = count};
    clock_add_unit(b->board.clock, &memory_type, (int)b->user_count++, NULL);
    clock_add_stage(b->board.clock, &user->stage, "use", user_step, user);
    cache_init(&user->cache, &b->board,
               (cache_shape){design, block_bytes, CLIENT_color, &user->hits, &user->misses},
               &user->stage);
    cache_connect(&user->cache, &user->stage);
    alarm_set(&user->stage.alarm, 0);
    return user;
}

void bench_run(memory_bench *b)
{
    b->memory = crossbar_create(&b->board);
    cr_assert_eq(clock_run(b->board.clock, NEVER), CLOCK_DEADLOCKED); /* all is still */
    memory_catch_up(b->memory, b->board.clock->now);
    for (uint32_t i = 0; i < b->user_count; i++)
        cr_assert(b->users[i].done_at, "user %u never finished", i);
}
