/* DRAM alone, against closed forms in DDR4-2400's clocks. */
#include "sim/dram/replay.h"
#include "tests/memory/bench.h"

enum { CL = 17, CWL = 12, TRCD = 17, TRP = 17, TRAS = 39, TRFC = 420, TREFI = 9360, BURST = 4 };

/* Between rows of one bank, with the default mapping. */
static const uint64_t NEXT_ROW = 2ULL * 16 * 8192;

#define NO_REFRESH "dram.trefi=1000000"

static dram_replay *replay_with(const char *settings)
{
    const gpu_config config = config_with(settings);
    return dram_replay_new(&config);
}

static replay_result stream(const char *settings, uint64_t stride, uint32_t count, bool is_write)
{
    g_autoptr(dram_replay) r = replay_with(settings);
    for (uint32_t i = 0; i < count; i++)
        dram_replay_add(r, i * stride, is_write, 0);
    return dram_replay_finish(r);
}

static void expect_near(double found, double expected)
{
    cr_expect_float_eq(found, expected, 0.01 * expected, "%g, not %g", found, expected);
}

Test(dram, a_stream_gets_the_peak_less_the_refreshes)
{
    const double left = 1 - (double)(TRP + TRFC + TRCD) / TREFI;
    for (uint32_t channels = 1; channels <= 8; channels *= 2) {
        g_autofree char *settings = g_strdup_printf("dram.channels=%u", channels);
        for (int is_write = 0; is_write < 2; is_write++)
            expect_near(stream(settings, 64, 40000 * channels, is_write).gb_per_second,
                        channels * 16 / 0.83 * left);
    }
    expect_near(
        stream(NO_REFRESH " dram.bus_bits=16 dram.tck_ps=500", 64, 40000, false).gb_per_second,
        2 * 4 / 0.5);
}

Test(dram, one_bank_group_gives_a_sector_every_tccd_l)
{
    expect_near(stream(NO_REFRESH " dram.channels=1 dram.bank_groups=1", 64, 40000, false).clocks,
                40000 * 6);
}

Test(dram, a_new_row_of_one_bank_opens_every_tras_and_trp)
{
    expect_near(stream(NO_REFRESH, NEXT_ROW, 1000, false).clocks, 1000 * (TRAS + TRP));
    expect_near(stream(NO_REFRESH, NEXT_ROW, 1000, true).clocks,
                1000 * (TRCD + CWL + BURST + 18 + TRP));
}

Test(dram, new_rows_in_all_banks_open_four_in_tfaw_or_one_in_trrd)
{
    const char *const one_row_each = NO_REFRESH " dram.channels=1 dram.row_bytes=256";
    expect_near(stream(one_row_each, 256, 8000, false).clocks, 8000 * 26 / 4.0);
    g_autofree char *slower = g_strconcat(one_row_each, " dram.trrd=10", NULL);
    expect_near(stream(slower, 256, 8000, false).clocks, 8000 * 10);
}

/* Of a read that comes at `clock`, after one of address 0 at clock 0. */
static double second_latency(uint64_t address, uint64_t clock)
{
    g_autoptr(dram_replay) r = replay_with("");
    dram_replay_add(r, 0, false, 0);
    dram_replay_add(r, address, false, clock);
    return dram_replay_finish(r).clocks - (double)clock;
}

Test(dram, a_read_takes_longer_from_a_closed_bank_and_longest_from_another_row)
{
    cr_expect_float_eq(second_latency(64, 1000), CL + BURST, 1e-6);
    cr_expect_float_eq(second_latency(512, 1000), TRCD + CL + BURST, 1e-6);
    cr_expect_float_eq(second_latency(NEXT_ROW, 1000), TRP + TRCD + CL + BURST, 1e-6);
}

Test(dram, a_refresh_closes_the_rows_and_holds_reads_up)
{
    cr_expect_float_eq(second_latency(64, TREFI + 100), TRP + TRFC - 100 + TRCD + CL + BURST, 1e-6);
    cr_expect_float_eq(second_latency(64, 7 * TREFI + 100), TRFC - 100 + TRCD + CL + BURST, 1e-6);
    cr_expect_float_eq(second_latency(64, TREFI + 1000), TRCD + CL + BURST, 1e-6);
}

/* Two rows of one bank, in turns. In order of arrival, each would close the other's. */
static uint64_t conflicts(const char *settings)
{
    g_autoptr(dram_replay) r = replay_with(settings);
    for (uint64_t i = 0; i < 32; i++)
        dram_replay_add(r, i % 2 * NEXT_ROW + i / 2 * 2048, false, 0);
    return dram_replay_finish(r).count.row_conflicts;
}

Test(dram, reads_of_the_open_row_go_first)
{
    cr_expect_eq(conflicts(""), 1);
    cr_expect_eq(conflicts("dram.queue_depth=1"), 31);
}

/* With queues of one, reads and writes of one row take turns. */
Test(dram, turning_the_bus_round_and_back_costs_cl_and_twtr)
{
    for (uint64_t other_group = 0; other_group < 2; other_group++) {
        g_autoptr(dram_replay) r = replay_with(NO_REFRESH " dram.queue_depth=1");
        for (uint64_t i = 0; i < 1000; i++) {
            dram_replay_add(r, 0, false, 100 * i);
            dram_replay_add(r, 64 + 512 * other_group, true, 100 * i + 1);
            dram_replay_add(r, 0, false, 100 * i + 2);
        }
        const replay_result result = dram_replay_finish(r);
        cr_expect_eq(result.count.turnarounds, 2000);
        const double twtr = other_group ? 3 : 9;
        cr_expect_float_eq(result.clocks - 99900, CL + BURST + 2 + BURST + twtr + CL + BURST, 1e-6);
    }
}
