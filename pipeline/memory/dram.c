#include "pipeline/memory/dram.h"

#include "pipeline/memory/tags.h"

DEFINE_UNIT_TYPE(dram, DRAM_PARAMS, DRAM_COUNTERS, "a channel of memory, with its controller");

enum { NO_ROW = -1, MOST_BATCH_SECTORS = 32, ROWS_AT_ONCE = 8, BACKLOG_RUNS = 8 };

static void convert_timings(dram *d, uint64_t clock_mhz)
{
    const dram_params *p = &d->param;
    const dram_time clock = ((p->tck_ps * clock_mhz << DRAM_TIME_BITS) + 500000) / 1000000;
    const uint32_t burst = SECTOR_BYTES * 8 / 2 / p->bus_bits;
    const uint64_t spacing = later(burst, p->tccd_l);
    const uint32_t read_end = p->cl + burst, write_end = p->cwl + burst;
    const uint64_t read_to_write = later(read_end + p->bus_turnaround, write_end) - p->cwl;
    d->time = (__typeof__(d->time)){
        .clock = clock,
        .burst = clock * burst,
        .spacing = clock * spacing,
        .trcd = clock * p->trcd,
        .trp = clock * p->trp,
        .tras = clock * p->tras,
        .trrd = clock * p->trrd,
        .tfaw = clock * p->tfaw,
        .trfc = clock * p->trfc,
        .trefi = clock * p->trefi,
        .to_data_end = {clock * read_end, clock * write_end},
        .to_close = {clock * p->trtp, clock * (write_end + p->twr)},
        .to_turn = {clock * read_to_write, clock * (write_end + p->twtr_s)},
        .to_turn_in_group = {clock * spacing, clock * later(write_end + p->twtr_l, spacing)},
    };
}

static uint32_t bank_count(const dram *d)
{
    return d->param.bank_groups * d->param.banks;
}

static void close_rows(const dram *d, dram_channel *channel, dram_time until)
{
    for (uint32_t i = 0; i < bank_count(d); i++)
        channel->banks[i] = (dram_bank){.closable_at = until, .row = NO_ROW};
}

void dram_init(dram *d, board *b, step_function step, void *owner)
{
    const dram_params *p = &d->param;
    d->param = BOARD_PARAMS(b, dram);
    convert_timings(d, config_clock_mhz(b->config));
    d->channel_shift = log2_of(p->interleave_bytes / SECTOR_BYTES);
    d->group_shift = d->channel_shift + log2_of(p->channels);
    d->bank_shift = log2_of(p->row_bytes / SECTOR_BYTES * p->channels * p->bank_groups);
    const uint32_t channel_and_group = (p->channels * p->bank_groups - 1) << d->channel_shift;
    d->row_mask = UINT32_MAX << d->bank_shift | channel_and_group;
    d->channels = clock_allocate(b->clock, p->channels, sizeof *d->channels);
    for (uint32_t i = 0; i < p->channels; i++) {
        dram_channel *channel = &d->channels[i];
        clock_add_unit(b->clock, &dram_type, (int)i, &channel->count);
        clock_add_stage(b->clock, &channel->follower.stage, "serve", step, channel);
        channel->owner = owner;
        channel->decides_at = NEVER;
        channel->refresh_at = d->time.trefi;
        close_rows(d, channel, 0);
    }
}

uint32_t dram_peak_bytes(const dram *d)
{
    const uint64_t bytes = (uint64_t)d->param.channels * SECTOR_BYTES << DRAM_TIME_BITS;
    return (uint32_t)((bytes + d->time.burst - 1) / d->time.burst);
}

uint64_t dram_bytes_before(const dram *d, memory_client client, bool is_write, cycle end)
{
    uint64_t bytes = d->served_bytes[client][is_write];
    for (uint32_t i = 0; i < d->param.channels; i++) {
        const dram_channel *channel = &d->channels[i];
        const dram_time left =
            channel->bus_free_at - earlier(channel->bus_free_at, end << DRAM_TIME_BITS);
        if (channel->last_client == client && channel->wrote_last == is_write)
            bytes -=
                earlier(left, channel->last_sectors * d->time.burst) * SECTOR_BYTES / d->time.burst;
    }
    return bytes;
}

/* The index of the newest batch in the row, or -1. */
ALWAYS_INLINE int32_t find_row(const dram_queue *queue, int32_t row)
{
    for (uint32_t end = queue->count; end;) {
        const uint32_t first = (end - 1) & -ROWS_AT_ONCE;
        i32x8 rows;
        memcpy(&rows, &queue->rows[first], sizeof rows);
        const uint32_t found =
            i32x8_signs(i32x8_equal(rows, i32x8_splat(row))) & ((1U << (end - first)) - 1);
        if (found)
            return (int32_t)first + 31 - __builtin_clz(found);
        end = first;
    }
    return -1;
}

ALWAYS_INLINE dram_batch *begin_batch(const dram *d, dram_channel *channel, dram_run run,
                                      dram_time arrival)
{
    const dram_params *p = &d->param;
    dram_queue *queue = &channel->queues[run.is_write];
    const uint32_t bank = (run.address >> d->bank_shift & (p->banks - 1)) * p->bank_groups +
                          (run.address >> d->group_shift & (p->bank_groups - 1));
    channel->decides_at = earlier(channel->decides_at, later(arrival, channel->bus_free_at));
    queue->rows[queue->count] = (int32_t)(run.address & d->row_mask);
    dram_batch *batch = &queue->batches[queue->count++];
    *batch = (dram_batch){arrival, .bank = (uint8_t)bank, .client = run.client};
    return batch;
}

__attribute__((cold)) static void log_run(dram *d, dram_run run, dram_time arrival)
{
    d->logged = arrival == d->logged_arrival ? d->logged : 0;
    d->logged_arrival = arrival;
    d->log[d->logged++] = run;
}

dram_batch *dram_add(dram *d, dram_run run, dram_time arrival)
{
    dram_channel *channel = &d->channels[dram_channel_of(d, run.address)];
    if (UNLIKELY(stage_is_in_step(&channel->follower.stage)))
        log_run(d, run, arrival);
    dram_queue *queue = &channel->queues[run.is_write];
    const uint32_t sectors = (uint32_t)__builtin_popcount(run.sectors);
    const int32_t index = find_row(queue, (int32_t)(run.address & d->row_mask));
    dram_batch *batch = &queue->batches[index < 0 ? 0 : index];
    if (index < 0 || batch->sectors + sectors > MOST_BATCH_SECTORS || batch->client != run.client)
        batch = begin_batch(d, channel, run, arrival);
    d->full_queues += ++queue->runs == d->param.queue_depth;
    batch->sectors += sectors;
    batch->runs++;
    return batch;
}

/* Of several that have come due since the last run, only the first finds rows open. */
__attribute__((cold)) static void refresh(const dram *d, dram_channel *channel)
{
    const uint64_t due = (channel->decides_at - channel->refresh_at) / d->time.trefi + 1;
    dram_time start = channel->refresh_at + (due - 1) * d->time.trefi;
    for (uint32_t i = 0; i < bank_count(d); i++) {
        const dram_bank *bank = &channel->banks[i];
        const dram_time closing = later(bank->closable_at, channel->refresh_at);
        start = later(start, closing + (bank->row == NO_ROW ? 0 : d->time.trp));
    }
    close_rows(d, channel, start + d->time.trfc);
    channel->refresh_at += due * d->time.trefi;
    channel->count.refreshes += due;
}

ALWAYS_INLINE bool turn_to_write(const dram *d, dram_channel *channel)
{
    const uint32_t reads = channel->queues[false].runs, writes = channel->queues[true].runs;
    const bool begins =
        (channel->writes_due == 0) & ((reads == 0) | (writes >= d->param.queue_depth));
    channel->writes_due = begins ? writes : channel->writes_due;
    const bool is_write = channel->writes_due;
    channel->count.turnarounds += is_write != channel->wrote_last;
    channel->wrote_last = is_write;
    return is_write;
}

ALWAYS_INLINE dram_time opening_time(const dram *d, const dram_channel *channel,
                                     const dram_batch *batch)
{
    const dram_bank *bank = &channel->banks[batch->bank];
    const dram_time closed =
        later(batch->arrival, bank->closable_at) + d->time.trp * (bank->row != NO_ROW);
    return later(closed, channel->next_opening);
}

ALWAYS_INLINE uint32_t group_of(const dram *d, const dram_batch *batch)
{
    return batch->bank & (d->param.bank_groups - 1);
}

/* Returns the batch's index, and moves `start` on to the time at which it can. */
ALWAYS_INLINE uint32_t first_ready(const dram *d, const dram_channel *channel, bool is_write,
                                   dram_time *start)
{
    const dram_queue *queue = &channel->queues[is_write];
    dram_time best = NEVER;
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < queue->count && best > *start; i++) {
        const dram_batch *batch = &queue->batches[i];
        const dram_bank *bank = &channel->banks[batch->bank];
        const bool hits = bank->row == queue->rows[i];
        const dram_time opened = opening_time(d, channel, batch) + d->time.trcd;
        const dram_time ready = later(hits ? bank->usable_at : opened,
                                      channel->group_free_at[group_of(d, batch)][is_write]);
        if (ready < best && (hits || find_row(queue, bank->row) < 0)) {
            chosen = i;
            best = ready;
        }
    }
    *start = later(*start, best);
    return chosen;
}

ALWAYS_INLINE void open_row(const dram *d, dram_channel *channel, const dram_batch *batch,
                            int32_t row)
{
    dram_bank *bank = &channel->banks[batch->bank];
    const dram_time opened = opening_time(d, channel, batch);
    channel->count.row_misses += bank->row == NO_ROW;
    channel->count.row_conflicts += bank->row != NO_ROW;
    *bank = (dram_bank){opened + d->time.trcd, opened + d->time.tras, row};
    channel->window_ends[channel->openings++ % 4] = opened + d->time.tfaw;
    channel->next_opening =
        later(opened + d->time.trrd, channel->window_ends[channel->openings % 4]);
}

ALWAYS_INLINE void remove_batch(dram *d, dram_queue *queue, uint32_t index)
{
    const bool was_full = queue->runs >= d->param.queue_depth;
    queue->runs -= queue->batches[index].runs;
    d->full_queues -= was_full & (queue->runs < d->param.queue_depth);
    queue->count--;
    for (; index < queue->count;
         index += ROWS_AT_ONCE) { /* a branch for each block, not each batch */
        memmove(&queue->rows[index], &queue->rows[index + 1], ROWS_AT_ONCE * sizeof *queue->rows);
        for (uint32_t i = index; i < index + ROWS_AT_ONCE; i += 2)
            memmove(&queue->batches[i], &queue->batches[i + 1], 2 * sizeof *queue->batches);
    }
}

ALWAYS_INLINE void delay_to(dram_time *time, dram_time least)
{
    *time = later(*time, least);
}

/* A batch in another group fills the gaps that the one before leaves, and so ends sooner. */
ALWAYS_INLINE void transfer(dram *d, dram_channel *channel, dram_result *result, dram_time start)
{
    const dram_batch *batch = &result->batch;
    const bool is_write = result->is_write;
    const uint64_t sectors = batch->sectors;
    result->step = start < channel->gaps_until ? d->time.burst : d->time.spacing;
    result->first_done = start + d->time.to_data_end[is_write];
    const dram_time last = start + (sectors - 1) * result->step;
    dram_time *group_free_at = channel->group_free_at[group_of(d, batch)];
    group_free_at[is_write] = channel->gaps_until = start + sectors * d->time.spacing;
    delay_to(&group_free_at[!is_write], last + d->time.to_turn_in_group[is_write]);
    delay_to(&channel->turned_at[!is_write], last + d->time.to_turn[is_write]);
    delay_to(&channel->banks[batch->bank].closable_at, last + d->time.to_close[is_write]);
    channel->bus_free_at = start + sectors * d->time.burst;
    *(is_write ? &channel->count.write_bytes : &channel->count.read_bytes) +=
        sectors * SECTOR_BYTES;
    d->served_bytes[batch->client][is_write] += sectors * SECTOR_BYTES;
    channel->last_client = batch->client;
    channel->last_sectors = batch->sectors;
}

/* A cycle is busy if any part of it is. */
ALWAYS_INLINE void book_busy(dram_channel *channel, dram_time from)
{
    follower_book(&channel->follower, later(from >> DRAM_TIME_BITS, channel->follower.until),
                  ((channel->bus_free_at - 1) >> DRAM_TIME_BITS) + 1);
}

void dram_decide(dram *d, dram_channel *channel, dram_result *result)
{
    const dram_time now = channel->decides_at;
    if (UNLIKELY(now >= channel->refresh_at))
        refresh(d, channel);
    /* Without one, a wait for a row or a turn is only latency, and no load on the channel. */
    const bool has_backlog = channel->queues[0].runs + channel->queues[1].runs >=
                             earlier(d->param.queue_depth, BACKLOG_RUNS);
    const bool is_write = turn_to_write(d, channel);
    dram_queue *queue = &channel->queues[is_write];
    dram_time start = later(now, channel->turned_at[is_write]);
    const uint32_t index = first_ready(d, channel, is_write, &start);
    result->batch = queue->batches[index];
    result->is_write = is_write;
    const bool misses = channel->banks[result->batch.bank].row != queue->rows[index];
    if (misses)
        open_row(d, channel, &result->batch, queue->rows[index]);
    channel->count.row_hits += result->batch.runs - (uint32_t)misses;
    channel->writes_due -= (uint32_t)earlier(channel->writes_due, result->batch.runs);

    transfer(d, channel, result, start);
    remove_batch(d, queue, index);
    book_busy(channel, has_backlog ? now : start);
    channel->decides_at =
        channel->queues[0].count | channel->queues[1].count ? channel->bus_free_at : NEVER;
}
