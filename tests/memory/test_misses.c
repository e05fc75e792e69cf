/* The caches against a model written from docs/memory.md, on the same addresses. */
#include "tests/memory/bench.h"

enum { ACCESSES = 1500 };

typedef struct {
    uint64_t line, time; /* a time of 0 is an empty way */
    bool filled[32], dirty[32];
} model_way;

typedef struct {
    cache_design design;
    uint32_t part_bytes;
    bool writing_fills;
    model_way *ways;
    uint32_t random;
    uint64_t time, misses, read_bytes, write_bytes;
} model;

static uint32_t line_count(const model *m)
{
    return m->design.size_kb * 1024 / m->design.line_bytes;
}

static void model_evict(model *m, model_way *way)
{
    for (int part = 0; part < 32; part++)
        m->write_bytes += way->dirty[part] ? m->part_bytes : 0;
    *way = (model_way){0};
}

static model_way *model_find(model *m, uint64_t line, bool *found)
{
    const uint32_t ways = m->design.ways;
    const double place = (double)(line * 0x9E3779B1 % 0x100000000) / 0x1p32;
    const uint32_t sets = line_count(m) / ways;
    model_way *set = m->ways + (size_t)(place * sets) * ways, *oldest = set;
    for (model_way *way = set; way < set + ways; way++) {
        if ((*found = way->time && way->line == line))
            return way;
        oldest = way->time < oldest->time ? way : oldest;
    }
    if (oldest->time && m->design.replacement == REPLACE_RANDOM) {
        m->random = 1664525 * m->random + 1013904223;
        oldest = set + (size_t)(m->random / 0x1p32 * ways);
    }
    model_evict(m, oldest);
    oldest->line = line;
    return oldest;
}

static void model_use(model *m, uint64_t address, cache_access access)
{
    bool found = false;
    model_way *way = model_find(m, address / m->design.line_bytes, &found);
    if (!found || m->design.replacement == REPLACE_LRU)
        way->time = ++m->time;
    const uint64_t part = address % m->design.line_bytes / m->part_bytes;
    const bool fetches = access != ACCESS_WRITE && !way->filled[part];
    m->misses += !found || fetches;
    m->read_bytes += fetches ? m->part_bytes : 0;
    way->filled[part] |= fetches || m->writing_fills;
    if (access != ACCESS_READ && m->design.write_policy == WRITE_THROUGH)
        m->write_bytes += m->part_bytes;
    else if (access != ACCESS_READ)
        way->dirty[part] = true;
}

/* Near the last block, or anywhere in three times the cache. */
static void choose_accesses(GRand *random, block_access *accesses, int32_t cache_blocks)
{
    int32_t block = 0;
    for (int i = 0; i < ACCESSES; i++) {
        block = g_rand_boolean(random) ? block + g_rand_int_range(random, -2, 3)
                                       : g_rand_int_range(random, 0, 3 * cache_blocks);
        accesses[i] = (block_access){(uint32_t)(123456 + block), g_rand_int_range(random, 1, 4)};
    }
}

/* Every shape of 1, 4 and 16 KB, with every policy. */
static GArray *every_design(uint32_t least_line)
{
    GArray *designs = g_array_new(false, false, sizeof(cache_design));
    for (uint32_t kb = 1; kb <= 16; kb *= 4)
        for (uint32_t line = least_line; line <= MAX_LINE_BYTES; line *= 2)
            for (uint32_t ways = 1; ways <= MAX_WAYS && ways * line <= kb * 1024; ways *= 2)
                for (uint32_t policy = 0; policy < 6; policy++)
                    g_array_append_vals(
                        designs, &(cache_design){kb, ways, policy % 3, 16, line, policy / 3}, 1);
    return designs;
}

#define DESIGN_TEXT(d)                                                              \
    "%u KB, %u ways of %u bytes, replacement %u, writes %u", (d).size_kb, (d).ways, \
        (d).line_bytes, (d).replacement, (d).write_policy

static void check_unit_cache(cache_design design, uint32_t block_bytes, GRand *random)
{
    block_access accesses[ACCESSES];
    choose_accesses(random, accesses, (int32_t)(design.size_kb * 1024 / block_bytes));
    model m = {design, .part_bytes = block_bytes == 256 ? 256 : design.line_bytes};
    g_autofree model_way *ways = m.ways = g_new0(model_way, line_count(&m));
    for (int i = 0; i < ACCESSES; i++)
        model_use(&m, (uint64_t)accesses[i].block * block_bytes, accesses[i].access);
    for (uint32_t i = 0; i < line_count(&m); i++)
        model_evict(&m, &ways[i]);

    g_autoptr(memory_bench) b = bench_new("l2.size_kb=64");
    const cache_user *user = bench_add(b, design, block_bytes, accesses, ACCESSES);
    bench_run(b);
    cr_assert_eq(user->misses, m.misses, DESIGN_TEXT(design));
    cr_assert_eq(user->hits, ACCESSES - m.misses);
    cr_assert_eq(b->memory->count.read_bytes, m.read_bytes, DESIGN_TEXT(design));
    cr_assert_eq(b->memory->count.write_bytes, m.write_bytes, DESIGN_TEXT(design));
}

Test(misses, of_a_units_cache_equal_the_models_in_every_design)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint32_t block_bytes = 64; block_bytes <= 256; block_bytes *= 4) {
        g_autoptr(GArray) designs = every_design(block_bytes);
        cr_assert_gt(designs->len, 200);
        for (guint i = 0; i < designs->len; i++)
            check_unit_cache(g_array_index(designs, cache_design, i), block_bytes, random);
    }
}

/* The L2 is driven directly, and DRAM drains between accesses. */
static void check_l2(cache_design design, GRand *random)
{
    block_access accesses[ACCESSES];
    choose_accesses(random, accesses, (int32_t)design.size_kb * 16);
    model m = {design, .part_bytes = 64, .writing_fills = true};
    g_autofree model_way *ways = m.ways = g_new0(model_way, line_count(&m));
    g_autoptr(memory_bench) b = bench_new("");
    *config_find(&b->config, "l2.size_kb", NULL) = design.size_kb;
    *config_find(&b->config, "l2.ways", NULL) = design.ways;
    *config_find(&b->config, "l2.line_bytes", NULL) = design.line_bytes;
    *config_find(&b->config, "l2.replacement", NULL) = design.replacement;
    *config_find(&b->config, "l2.write_policy", NULL) = design.write_policy;
    l2_cache *l2 = &crossbar_create(&b->board)->l2;
    work_statistics account = {0};
    pending_reply unanswered = {.awaited = 1};
    cycle now = 0;
    for (int i = 0; i < ACCESSES; i++, now += 1000) {
        const bool writes = accesses[i].access == ACCESS_WRITE;
        model_use(&m, accesses[i].block * 64ULL, writes ? ACCESS_WRITE : ACCESS_READ);
        memory_request request = {.account = &account};
        memory_spans_add(writes ? &request.writes : &request.reads, accesses[i].block, 1);
        l2_catch_up(l2, now);
        cr_assert_eq(l2_room_from(l2, now), now);
        l2_take(l2, &request, CLIENT_depth, &unanswered, now);
    }
    for (uint32_t i = 0; i < line_count(&m); i++)
        model_evict(&m, &ways[i]);
    do
        l2_catch_up(l2, now += 1000);
    while (l2_clean(l2, &account, now));
    const dram_channel *channels = l2->dram.channels;
    cr_assert_eq(l2->count.read_misses + l2->count.write_misses, m.misses, DESIGN_TEXT(design));
    cr_assert_eq(channels[0].count.read_bytes + channels[1].count.read_bytes, m.read_bytes);
    cr_assert_eq(channels[0].count.write_bytes + channels[1].count.write_bytes, m.write_bytes);
    cr_assert_eq(account.memory[CLIENT_depth].read_bytes, m.read_bytes);
    cr_assert_eq(account.memory[CLIENT_depth].write_bytes, m.write_bytes);
}

Test(misses, of_the_l2_equal_the_models_in_every_design)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GArray) designs = every_design(64);
    for (guint i = 0; i < designs->len; i++)
        check_l2(g_array_index(designs, cache_design, i), random);
}
