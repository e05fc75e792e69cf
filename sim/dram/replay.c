#include "sim/dram/replay.h"

#include "pipeline/memory/memory.h"
#include "sim/model/import/text.h"
#include "sim/util/file.h"

struct dram_replay {
    gpu_config config;
    gpu_clock *clock; /* only owns the channels */
    dram dram;
    dram_run run; /* still growing, if it has sectors */
    uint64_t run_clock;
    dram_time now, end;
    __int128 read_time; /* less the ends of the reads that wait */
    uint64_t reads;
};

dram_replay *dram_replay_new(const gpu_config *config)
{
    dram_replay *r = g_new0(dram_replay, 1);
    r->config = *config;
    *config_find(&r->config, "gpu.clock_mhz", NULL) = 1000; /* so that LAST_CLOCK_BITS fit a time */
    r->clock = clock_create();
    dram_init(&r->dram, &(board){.clock = r->clock, .config = &r->config}, NULL, NULL);
    return r;
}

void dram_replay_free(dram_replay *r)
{
    clock_destroy(r->clock);
    g_free(r);
}

static void decide(dram_replay *r, dram_channel *channel)
{
    dram_result result;
    dram_decide(&r->dram, channel, &result);
    r->end = later(r->end, dram_done_at(&result, result.batch.sectors));
    r->reads += result.is_write ? 0 : result.batch.runs;
    r->read_time += result.is_write ? 0
                                    : (__int128)result.first_done * result.batch.runs +
                                          result.batch.ticket * result.step;
}

/* A batch's ticket sums the sectors that come before each of its runs' last. */
static void send_run(dram_replay *r)
{
    if (!r->run.sectors)
        return;
    dram_channel *channel = &r->dram.channels[dram_channel_of(&r->dram, r->run.address)];
    r->now = later(r->now, r->run_clock * r->dram.time.clock);
    while (channel->decides_at < r->now ||
           channel->queues[r->run.is_write].runs == r->dram.param.queue_depth) {
        r->now = later(r->now, channel->decides_at);
        decide(r, channel);
    }
    dram_batch *batch = dram_add(&r->dram, r->run, r->now);
    batch->ticket += batch->sectors - 1;
    r->read_time -= r->run.is_write ? 0 : r->now;
    r->run.sectors = 0;
}

void dram_replay_add(dram_replay *r, uint64_t address, bool is_write, uint64_t clock)
{
    const uint32_t sector = (uint32_t)(address / SECTOR_BYTES);
    dram_run run = {sector & -MAX_SPAN_SECTORS, (uint8_t)(1 << sector % MAX_SPAN_SECTORS),
                    .is_write = is_write};
    if (run.address != r->run.address || clock != r->run_clock || is_write != r->run.is_write ||
        run.sectors & r->run.sectors)
        send_run(r);
    run.sectors |= r->run.sectors;
    r->run = run;
    r->run_clock = clock;
}

replay_result dram_replay_finish(dram_replay *r)
{
    const dram *d = &r->dram;
    replay_result result = {0};
    send_run(r);
    for (dram_channel *channel = d->channels; channel < d->channels + d->param.channels;
         channel++) {
        while (channel->decides_at != NEVER)
            decide(r, channel);
#define ADD_COUNTER(name, meaning) result.count.name += channel->count.name;
        DRAM_COUNTERS(ADD_COUNTER)
    }
    const double clock = (double)d->time.clock, clock_ns = d->param.tck_ps / 1000.0;
    result.clocks = (double)r->end / clock;
    result.read_clocks = r->reads ? (double)r->read_time / (double)r->reads / clock : 0;
    result.gb_per_second =
        (double)(result.count.read_bytes + result.count.write_bytes) / result.clocks / clock_ns;
    result.peak_gb_per_second = d->param.channels * d->param.bus_bits / 4.0 / clock_ns;
    return result;
}

/* Returns -1 for any other word. */
static int is_write_word(span word)
{
    static const char *const words[] = {"READ", "WRITE", "R", "W", "LD", "ST"};
    for (int i = 0; i < (int)G_N_ELEMENTS(words); i++)
        if (span_is(word, words[i]))
            return i % 2;
    return -1;
}

/* As in those simulators, an address without 0x is decimal only after LD or ST. */
static bool read_address(span word, bool may_be_decimal, uint64_t *address)
{
    g_autofree char *text = span_copy(word);
    const bool has_prefix = !g_ascii_strncasecmp(text, "0x", 2);
    return g_ascii_string_to_unsigned(text + (has_prefix ? 2 : 0),
                                      may_be_decimal && !has_prefix ? 10 : 16, 0, UINT64_MAX,
                                      address, NULL);
}

static bool add_line(dram_replay *r, text_reader *t)
{
    const span line = t->line;
    const span first = text_word(t), second = text_word(t), time = text_word(t);
    const bool verb_leads = is_write_word(first) >= 0;
    const int is_write = is_write_word(verb_leads ? first : second);
    uint64_t address;
    int64_t clock = 0;
    if (is_write < 0 || !read_address(verb_leads ? second : first, verb_leads, &address) ||
        (!span_is_empty(time) && (verb_leads || !span_integer(time, &clock))) ||
        !span_is_empty(text_word(t)))
        return TEXT_FAIL(
            t, "expected a line such as '0x1F40 READ 12', '0x1F40 W' or 'LD 0x1F40'; found '%.*s'",
            SPAN_SHOWN(line));
    if ((uint64_t)clock >> LAST_CLOCK_BITS)
        return TEXT_FAIL(t, "the clock must be from 0 to below 2^%d; found '%.*s'", LAST_CLOCK_BITS,
                         SPAN_SHOWN(time));
    dram_replay_add(r, address, is_write, (uint64_t)clock);
    return true;
}

bool dram_replay_add_file(dram_replay *r, const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return false;
    text_reader t = text_open(path, file, error);
    if (!text_check(&t))
        return false;
    while (text_next_line(&t)) {
        text_drop_comment(&t);
        if (!span_is_empty(t.line) && !add_line(r, &t))
            return false;
    }
    return r->run.sectors || input_error(error, path, 0, "the trace has no requests");
}
