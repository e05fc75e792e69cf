/* dram: one channel, with its controller and one rank of banks. The defaults are DDR4-2400.
 *
 * Input       runs from the L2: up to 4 sectors of one aligned 256 bytes, to read or to write
 * Addresses   from the lowest bits: interleave_bytes of a row, channel, bank group, the rest of the
 *             row, bank, row
 * Order       waiting runs of one row, direction and client form a batch, of up to 32 sectors.
 *             Reads go first. Once none waits, or the writes fill their queue, as many writes go as
 *             are waiting. Among either, the batch that can start first goes, and of equals the
 *             oldest. A row stays open until another is needed and no batch wants it (FR-FCFS).
 * Throughput  a sector every burst = 256 / bus_bits clocks; within a bank group, every tccd_l.
 *             Every trefi, all rows close and the channel rests for trfc.
 * Latency     cl + burst from an open row; trcd more from a closed bank; trp more from another row
 *
 * It decides once for each batch, when the data bus comes free. Its precharge and activation
 * are then dated as early as its arrival and the timings allowed. */
#pragma once

#include "pipeline/board.h"
#include "pipeline/kernel/follower.h"
#include "pipeline/statistics.h"

enum { MAX_CHANNELS = 8, MAX_BANK_GROUPS = 8, MAX_GROUP_BANKS = 16, MAX_DRAM_QUEUE = 256 };

#define DRAM_CLOCKS(initial) INTEGER(initial, 1, 255)

#define DRAM_PARAMS(X)                                                                          \
    X(channels, POWER_OF_TWO(2, 1, MAX_CHANNELS), "channels, each with a slice of the L2")      \
    X(bus_bits, POWER_OF_TWO(64, 8, 256), "data pins of each, which move two bits a clock")     \
    X(tck_ps, INTEGER(830, 100, 20000), "picoseconds in a clock, the unit of the timings")      \
    X(bank_groups, POWER_OF_TWO(4, 1, MAX_BANK_GROUPS), "bank groups in a channel")             \
    X(banks, POWER_OF_TWO(4, 1, MAX_GROUP_BANKS), "banks in a group")                           \
    X(row_bytes, POWER_OF_TWO(8192, 256, 65536), "bytes in a row, across all the pins")         \
    X(interleave_bytes, POWER_OF_TWO(256, 256, 65536), "consecutive bytes that lie in one row") \
    X(queue_depth, INTEGER(32, 1, MAX_DRAM_QUEUE), "runs that can wait to read, and to write")  \
    X(cl, DRAM_CLOCKS(17), "from a read to its data")                                           \
    X(cwl, DRAM_CLOCKS(12), "from a write to its data")                                         \
    X(trcd, DRAM_CLOCKS(17), "from opening a row to using it")                                  \
    X(trp, DRAM_CLOCKS(17), "from closing a row to opening the next")                           \
    X(tras, DRAM_CLOCKS(39), "from opening a row to closing it")                                \
    X(trtp, DRAM_CLOCKS(9), "from a read to closing its row")                                   \
    X(twr, DRAM_CLOCKS(18), "from a write's last data to closing its row")                      \
    X(tccd_l, DRAM_CLOCKS(6), "between sectors in one bank group")                              \
    X(trrd, DRAM_CLOCKS(4), "between opening two rows")                                         \
    X(tfaw, DRAM_CLOCKS(26), "in which at most four rows open")                                 \
    X(twtr_s, DRAM_CLOCKS(3), "from a write's last data to a read")                             \
    X(twtr_l, DRAM_CLOCKS(9), "the same within one bank group")                                 \
    X(bus_turnaround, DRAM_CLOCKS(2), "from a read's last data to a write's first")             \
    X(trfc, INTEGER(420, 1, 4096), "that a refresh takes")                                      \
    X(trefi, INTEGER(9360, 256, 1000000), "between refreshes")

#define DRAM_COUNTERS(X)                                   \
    X(read_bytes, "bytes read")                            \
    X(write_bytes, "bytes written")                        \
    X(row_hits, "runs whose row was open")                 \
    X(row_misses, "runs whose bank had no row open")       \
    X(row_conflicts, "runs that had to close another row") \
    X(turnarounds, "changes between reading and writing")  \
    X(refreshes, "refreshes, up to the last run")

DECLARE_UNIT_TYPE(dram, DRAM_PARAMS, DRAM_COUNTERS);

/* DRAM has its own clock, so its times are in fractions of the GPU's cycle. */
typedef uint64_t dram_time;
enum { DRAM_TIME_BITS = 20 };

typedef struct {
    uint32_t address; /* in sectors, inside the aligned 256 bytes */
    uint8_t sectors;  /* a bit for each of those four */
    uint8_t client;
    bool is_write;
} dram_run;

typedef struct {
    dram_time arrival; /* of its first run */
    uint16_t ticket;   /* 0 at first, and then the sender's to use */
    uint8_t sectors, runs;
    uint8_t bank, client;
} dram_batch;

/* A sender looks for room once, and may then add this many runs. */
enum { MOST_RUNS_AT_ONCE = 320, DRAM_QUEUE_PLACES = MAX_DRAM_QUEUE + MOST_RUNS_AT_ONCE + 8 };

typedef struct {
    uint32_t runs, count;
    int32_t rows[DRAM_QUEUE_PLACES];       /* of the batches, for searching */
    dram_batch batches[DRAM_QUEUE_PLACES]; /* in order of arrival */
} dram_queue;

/* A row is named by the address of its first sector, so no two banks have the same. */
typedef struct {
    dram_time usable_at, closable_at; /* without a row: when one can open */
    int32_t row;
} dram_bank;

/* Arrays of two are indexed by `is_write`. */
typedef struct {
    follower follower;
    void *owner;
    dram_time decides_at; /* NEVER while no run waits */
    dram_time bus_free_at, refresh_at;
    dram_time turned_at[2];
    dram_time group_free_at[MAX_BANK_GROUPS][2];
    dram_time window_ends[4]; /* tfaw after each of the last rows opened */
    dram_time next_opening;
    dram_time gaps_until; /* which tccd_l leaves on the bus in the last batch */
    uint32_t openings;
    uint32_t writes_due;
    bool wrote_last;
    uint8_t last_client, last_sectors;
    dram_counters count;
    dram_bank banks[MAX_BANK_GROUPS * MAX_GROUP_BANKS];
    dram_queue queues[2];
} dram_channel;

typedef struct {
    dram_params param;
    struct {
        dram_time clock, burst, spacing, trcd, trp, tras, trrd, tfaw, trfc, trefi;
        /* From a run's last command: */
        dram_time to_data_end[2], to_close[2], to_turn[2], to_turn_in_group[2];
    } time;
    uint32_t channel_shift, group_shift, bank_shift, row_mask;
    uint32_t full_queues;
    uint64_t served_bytes[CLIENT_COUNT][2]; /* counted as each batch is decided */
    dram_channel *channels;
    /* For probes, while in step: the runs that arrived last. */
    dram_time logged_arrival;
    uint32_t logged;
    dram_run log[MOST_RUNS_AT_ONCE];
} dram;

/* Adds the channels as units, whose stages call `step` with their dram_channel. */
void dram_init(dram *d, board *b, step_function step, void *owner);

ALWAYS_INLINE uint32_t dram_channel_of(const dram *d, uint32_t address)
{
    return address >> d->channel_shift & (d->param.channels - 1);
}

/* Every decision before `arrival` must have been made. Returns the batch that the run now ends,
 * which is valid until the next decision. */
dram_batch *dram_add(dram *d, dram_run run, dram_time arrival);

typedef struct {
    dram_batch batch;
    dram_time first_done, step; /* when its first sector has crossed the pins, and to each next */
    bool is_write;
} dram_result;

ALWAYS_INLINE dram_time dram_done_at(const dram_result *result, uint32_t sectors)
{
    return result->first_done + (sectors - 1) * result->step;
}

/* Makes the decision that is due at `decides_at`. */
void dram_decide(dram *d, dram_channel *channel, dram_result *result);

/* For probes: a client's bytes that have had their turn on a bus before cycle `end`. */
uint64_t dram_bytes_before(const dram *d, memory_client client, bool is_write, cycle end);

/* Bytes that all channels can move in a cycle of the GPU, rounded up. */
uint32_t dram_peak_bytes(const dram *d);
