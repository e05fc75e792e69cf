/* From a cache to DRAM and back, against the formulas in the headers. */
#include "tests/memory/bench.h"

enum { READS = 2048 };

/* With these, DRAM costs a cycle or two. */
#define QUICK_DRAM                                                                      \
    "dram.tck_ps=100 dram.bus_bits=256 dram.tccd_l=1 dram.cl=1 dram.trcd=1 dram.trp=1 " \
    "dram.trefi=1000000 "

static cache_design design_with(uint32_t max_misses)
{
    return (cache_design){1, 4, REPLACE_LRU, max_misses, 256, WRITE_BACK};
}

/* Reads of tiles, `stride` apart. */
static cache_user *add_reader(memory_bench *b, uint32_t max_misses, uint32_t first, uint32_t stride,
                              uint32_t count)
{
    block_access *accesses = clock_allocate(b->board.clock, count, sizeof *accesses);
    for (uint32_t i = 0; i < count; i++)
        accesses[i] = (block_access){first + i * stride, ACCESS_READ};
    return bench_add(b, design_with(max_misses), 256, accesses, count);
}

static void expect_near(double found, double expected, double share)
{
    cr_expect_float_eq(found, expected, share * expected, "%g, not %g", found, expected);
}

static double mean_latency(const memory_bench *b)
{
    const memory_traffic *traffic = &b->memory->unclaimed.memory[CLIENT_color];
    return (double)traffic->read_cycles / (double)traffic->read_requests;
}

/* A cycle to the crossbar and one to DRAM; then trcd, three more sectors, cl and a burst. */
Test(paths, a_lone_tile_takes_the_l2s_latency_and_drams_on_its_own_clock)
{
    static const uint32_t frequencies[] = {100, 1000, 1800, 100000};
    for (size_t i = 0; i < G_N_ELEMENTS(frequencies); i++) {
        g_autofree char *settings = g_strdup_printf("gpu.clock_mhz=%u", frequencies[i]);
        g_autoptr(memory_bench) b = bench_new(settings);
        add_reader(b, 1, 0, 1, 1);
        bench_run(b);
        const double in_dram = (17 + 3 * 6 + 17 + 4) * 0.83e-3 * frequencies[i];
        cr_expect_float_eq(mean_latency(b), 2 + in_dram + 60 + 0.5, 0.51, "%s", settings);
    }
}

/* The cache holds four tiles and the L2 all five, which come round 400 times. */
Test(paths, a_hit_in_the_l2_takes_its_latency_and_the_ports_cycles)
{
    block_access accesses[2000];
    for (uint32_t i = 0; i < G_N_ELEMENTS(accesses); i++)
        accesses[i] = (block_access){i % 5, ACCESS_READ};
    g_autoptr(memory_bench) b = bench_new("crossbar.bytes_per_cycle=16 l2.latency=30");
    bench_add(b, design_with(1), 256, accesses, G_N_ELEMENTS(accesses));
    bench_run(b);
    cr_expect_eq(b->memory->l2.count.read_hits, 1995);
    expect_near(mean_latency(b), 1 + 256 / 16.0 + 30, 0.005);
}

Test(paths, a_cache_has_at_most_max_misses_in_each_round_trip)
{
    for (uint32_t most = 1; most <= 27; most *= 3) {
        g_autoptr(memory_bench) b = bench_new(QUICK_DRAM "l2.latency=500");
        const cache_user *user = add_reader(b, most, 0, 1, 40 * most - 1); /* and the fence */
        bench_run(b);
        expect_near((double)user->done_at, 40 * 506, 0.01);
    }
}

/* Each miss holds its place for a cycle to DRAM, cl, and four sectors. */
Test(paths, so_has_the_l2)
{
    g_autoptr(memory_bench) b =
        bench_new(QUICK_DRAM "dram.tck_ps=1000 dram.cl=255 l2.max_misses=4");
    const cache_user *user = add_reader(b, 1024, 0, 1, READS);
    bench_run(b);
    expect_near((double)user->done_at, READS / 4.0 * (1 + 255 + 4), 0.01);
}

Test(paths, two_caches_that_miss_together_share_one_fetch_and_both_wait_for_it)
{
    g_autoptr(memory_bench) b = bench_new("dram.tck_ps=1000 dram.cl=200");
    const cache_user *first = add_reader(b, 1, 0, 1, 1), *second = add_reader(b, 1, 0, 1, 1);
    bench_run(b);
    cr_expect_eq(first->account.memory[CLIENT_color].read_bytes, 256);
    cr_expect_eq(second->account.memory[CLIENT_color].read_bytes, 0);
    cr_expect_float_eq(mean_latency(b), 2 + 17 + 3 * 6 + 200 + 4 + 60, 1);
}

/* Even tiles lie in one channel and odd ones in the other. */
static void race(const char *policy, uint32_t second_first, double *first, double *second)
{
    g_autofree char *settings =
        g_strdup_printf(QUICK_DRAM "crossbar.bytes_per_cycle=16 crossbar.arbitration=%s", policy);
    g_autoptr(memory_bench) b = bench_new(settings);
    add_reader(b, 1024, 0, 2, READS);
    add_reader(b, 1024, second_first, 2, READS);
    bench_run(b);
    *first = (double)b->users[0].done_at / (READS * 16);
    *second = (double)b->users[1].done_at / (READS * 16);
}

Test(paths, slices_work_side_by_side_and_the_arbiter_shares_each)
{
    static const struct {
        const char *policy;
        uint32_t second_first;
        double first, second; /* in the time that each would take alone */
    } cases[] = {{"round_robin", 100001, 1, 1},
                 {"round_robin", 100000, 2, 2},
                 {"oldest", 100000, 2, 2},
                 {"fixed", 100000, 1, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double first, second;
        race(cases[i].policy, cases[i].second_first, &first, &second);
        expect_near(first, cases[i].first, 0.02);
        expect_near(second, cases[i].second, 0.02);
    }
}

/* Every tile lies in another row of the one bank, which takes 200 clocks to open. */
Test(paths, waiting_for_rows_loads_a_channel_only_while_it_has_a_backlog)
{
    enum { TILE_CLOCKS = 16 };
    for (uint32_t max_misses = 1; max_misses <= 64; max_misses *= 64) {
        g_autoptr(memory_bench) b =
            bench_new("dram.tck_ps=1000 dram.channels=1 dram.bank_groups=1 dram.banks=1 "
                      "dram.row_bytes=256 dram.trcd=200 dram.queue_depth=256");
        const cache_user *reader = add_reader(b, max_misses, 0, 1, READS);
        bench_run(b);
        expect_near((double)b->memory->l2.dram.channels[0].follower.busy,
                    max_misses == 1 ? READS * TILE_CLOCKS : (double)reader->done_at, 0.01);
    }
}

Test(paths, a_transfer_shorter_than_a_cycle_keeps_its_channel_busy_for_one)
{
    g_autoptr(memory_bench) b = bench_new("gpu.clock_mhz=1 dram.channels=1");
    add_reader(b, 1, 0, 1, READS);
    bench_run(b);
    cr_expect_eq(b->memory->l2.dram.channels[0].follower.busy, READS);
}
