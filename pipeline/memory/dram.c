#include "pipeline/memory/dram.h"

#include "pipeline/memory/tags.h"

DEFINE_UNIT_TYPE(dram, DRAM_PARAMS, DRAM_COUNTERS, "a channel of memory, with its controller");

#define NO_ROW UINT32_MAX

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
    d->row_shift = d->bank_shift + log2_of(p->banks);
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

dram_time dram_add(dram *d, dram_run run, bool is_write)
{
    const dram_params *p = &d->param;
    dram_channel *channel = &d->channels[dram_channel_of(d, run.address)];
    run.row = run.address >> d->row_shift;
    run.bank = (run.address >> d->bank_shift & (p->banks - 1)) * p->bank_groups +
               (run.address >> d->group_shift & (p->bank_groups - 1));
    dram_bank *bank = &channel->banks[run.bank];
    bank->wanted[is_write] += bank->row == run.row;
    dram_queue *queue = &channel->queues[is_write];
    *dram_queue_at(queue, queue->count++) = run;
    d->full_queues += queue->count == p->queue_depth;
    channel->decides_at = earlier(channel->decides_at, later(run.arrival, channel->bus_free_at));
    return channel->decides_at;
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
    const uint32_t reads = channel->queues[false].count, writes = channel->queues[true].count;
    if (!channel->writes_due && (!reads || writes >= d->param.queue_depth))
        channel->writes_due = writes;
    const bool is_write = channel->writes_due;
    channel->writes_due -= is_write;
    channel->count.turnarounds += is_write != channel->wrote_last;
    channel->wrote_last = is_write;
    return is_write;
}

ALWAYS_INLINE dram_time opening_time(const dram *d, const dram_channel *channel,
                                     const dram_run *run)
{
    const dram_bank *bank = &channel->banks[run->bank];
    const dram_time closed =
        later(run->arrival, bank->closable_at) + (bank->row == NO_ROW ? 0 : d->time.trp);
    return later(closed, channel->next_opening);
}

ALWAYS_INLINE uint32_t group_of(const dram *d, const dram_run *run)
{
    return run->bank & (d->param.bank_groups - 1);
}

/* Returns the run's index, and moves `start` on to the time at which it can. */
ALWAYS_INLINE uint32_t first_ready(const dram *d, const dram_channel *channel, bool is_write,
                                   dram_time *start)
{
    const dram_queue *queue = &channel->queues[is_write];
    dram_time best = NEVER;
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < queue->count && best > *start; i++) {
        const dram_run *run = dram_queue_at(queue, i);
        const dram_bank *bank = &channel->banks[run->bank];
        dram_time ready = bank->usable_at;
        if (bank->row != run->row)
            ready = bank->wanted[is_write] ? NEVER : opening_time(d, channel, run) + d->time.trcd;
        ready = later(ready, channel->group_free_at[group_of(d, run)][is_write]);
        chosen = ready < best ? i : chosen;
        best = earlier(best, ready);
    }
    *start = later(*start, best);
    return chosen;
}

static uint16_t count_in_row(const dram_queue *queue, const dram_run *run)
{
    uint16_t count = 0;
    for (uint32_t i = 0; i < queue->count; i++) {
        const dram_run *other = dram_queue_at(queue, i);
        count += (other->row == run->row) & (other->bank == run->bank);
    }
    return count;
}

static void open_row(const dram *d, dram_channel *channel, const dram_run *run)
{
    dram_bank *bank = &channel->banks[run->bank];
    const dram_time opened = opening_time(d, channel, run);
    ++*(bank->row == NO_ROW ? &channel->count.row_misses : &channel->count.row_conflicts);
    *bank = (dram_bank){
        opened + d->time.trcd,
        opened + d->time.tras,
        run->row,
        {count_in_row(&channel->queues[0], run), count_in_row(&channel->queues[1], run)}};
    channel->window_ends[channel->openings++ % 4] = opened + d->time.tfaw;
    channel->next_opening =
        later(opened + d->time.trrd, channel->window_ends[channel->openings % 4]);
}

ALWAYS_INLINE void remove_run(dram *d, dram_queue *queue, uint32_t index)
{
    for (; index; index--)
        *dram_queue_at(queue, index) = *dram_queue_at(queue, index - 1);
    d->full_queues -= queue->count-- == d->param.queue_depth;
    queue->first = queue->count ? queue->first + 1 : 0; /* keeps to few of the host's lines */
}

ALWAYS_INLINE void delay_to(dram_time *time, dram_time least)
{
    *time = later(*time, least);
}

/* The gaps that tccd_l leaves on the bus are free for a run in another group. Returns the time of
 * the last command. */
ALWAYS_INLINE dram_time transfer(dram *d, dram_channel *channel, const dram_run *run, bool is_write,
                                 dram_time start)
{
    const uint64_t sectors = (uint32_t)__builtin_popcount(run->sectors);
    const dram_time last = start + (sectors - 1) * d->time.spacing;
    dram_time *group_free_at = channel->group_free_at[group_of(d, run)];
    group_free_at[is_write] = last + d->time.spacing;
    delay_to(&group_free_at[!is_write], last + d->time.to_turn_in_group[is_write]);
    delay_to(&channel->turned_at[!is_write], last + d->time.to_turn[is_write]);
    delay_to(&channel->banks[run->bank].closable_at, last + d->time.to_close[is_write]);
    channel->bus_free_at = start + sectors * d->time.burst;
    *(is_write ? &channel->count.write_bytes : &channel->count.read_bytes) +=
        sectors * SECTOR_BYTES;
    d->served_bytes[run->client][is_write] += sectors * SECTOR_BYTES;
    channel->last_client = run->client;
    channel->last_sectors = (uint8_t)sectors;
    return last;
}

dram_result dram_decide(dram *d, dram_channel *channel)
{
    const dram_time now = channel->decides_at;
    if (UNLIKELY(now >= channel->refresh_at))
        refresh(d, channel);
    const bool is_write = turn_to_write(d, channel);
    dram_queue *queue = &channel->queues[is_write];
    dram_time start = later(now, channel->turned_at[is_write]);
    const uint32_t index = first_ready(d, channel, is_write, &start);
    const dram_run *run = dram_queue_at(queue, index);
    if (channel->banks[run->bank].row == run->row)
        channel->count.row_hits++;
    else
        open_row(d, channel, run);
    channel->banks[run->bank].wanted[is_write]--;

    const dram_time last = transfer(d, channel, run, is_write, start);
    const dram_result result = {run->arrival, last + d->time.to_data_end[is_write], run->ticket,
                                is_write};
    remove_run(d, queue, index);
    follower_book(&channel->follower, now >> DRAM_TIME_BITS,
                  channel->bus_free_at >> DRAM_TIME_BITS);
    channel->decides_at =
        channel->queues[0].count | channel->queues[1].count ? channel->bus_free_at : NEVER;
    return result;
}
