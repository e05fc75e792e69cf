#include "tests/stimulus/rig_tools.h"

#include "pipeline/chain.h"
#include "sim/cosim/stimulus_recorder.h"

gpu_config config_with(const char *name, uint32_t value)
{
    gpu_config config = config_default();
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            if (strcmp(config_group(g)->params[p].name, name) == 0)
                config.values[g][p] = value;
    return config;
}

gpu_config extreme_config(bool largest)
{
    gpu_config config = {0};
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            config.values[g][p] =
                largest ? config_group(g)->params[p].max : config_group(g)->params[p].min;
    return config;
}

static void mix(uint64_t *sum, uint64_t value)
{
    *sum = (*sum ^ value) * 0x100000001B3ULL;
    *sum ^= *sum >> 29;
}

static void mix_token(uint64_t *sum, const token_format *format, const char *token)
{
    for (uint32_t i = 0; i < format->count; i++) {
        if (format->kind != FORMAT_STRUCT) {
            uint64_t lane = 0;
            memcpy(&lane, token + i * format->lane_size, format->lane_size);
            mix(sum, lane);
            continue;
        }
        const token_field *field = &format->fields[i];
        for (uint32_t e = 0; e < field->elements; e++)
            mix_token(sum, field->format(), token + field->offset + e * field->format()->size);
    }
}

static void digest_cycle(void *context, gpu_clock *clock, cycle now)
{
    link_digest *digest = context;
    const chain *c = digest->board->chain;
    monitor_read(&digest->monitor, clock, now);
    uint32_t first = 0;
    while (clock->links[first] != &c->flows[0]->out)
        first++;
    uint32_t input = 0;
    while (clock->links[input] != c->flows[0]->in)
        input++;
    for (uint32_t i = 0; i <= c->count; i++) {
        const uint32_t index = i ? first + i - 1 : input;
        const link_wires *wires = &digest->monitor.links[index];
        mix(&digest->running, (uint64_t)wires->fill << 1 | wires->ready);
        if (wires->token && wires->ready)
            mix_token(&digest->running, clock->links[index]->format, wires->token);
    }
    if (fifo_popped(&c->flows[c->count - 1]->out, now))
        digest->sum = digest->running;
}

link_digest *link_digest_watch(const board *b)
{
    link_digest *digest = g_new0(link_digest, 1);
    digest->probe = (probe){.observe = digest_cycle, .context = digest};
    digest->board = b;
    clock_add_probe(b->clock, &digest->probe);
    return digest;
}

uint64_t digest_on_rig(const gpu_config *config, const stimulus *s)
{
    g_autoptr(raster_rig) rig = raster_rig_new(config, s);
    g_autofree link_digest *digest = link_digest_watch(raster_rig_board(rig));
    cr_assert(raster_rig_run(rig, NEVER));
    return digest->sum;
}

stimulus *recorded_random(const gpu_config *config, uint64_t triangles, uint64_t seed)
{
    g_autoptr(stimulus) random = stimulus_random(triangles, seed);
    g_autoptr(raster_rig) rig = raster_rig_new(config, random);
    g_autoptr(stimulus_recorder) recorder = stimulus_recorder_watch(raster_rig_board(rig));
    cr_assert(raster_rig_run(rig, NEVER));
    return stimulus_recorded(recorder);
}

/* Criterion's assertions are too slow for one on each token. */
void assert_well_formed(const stimulus *s)
{
    token_tag before = {.kind = MARKER_END};
    for (size_t i = 0; i < s->inputs->len; i++) {
        const token_tag tag = stimulus_input_at(s, i)->token.tag;
        const bool fits = before.kind == MARKER_END
                              ? tag.kind == MARKER_BEGIN || tag.kind == MARKER_END
                              : tag.kind != MARKER_BEGIN && tag.slot == before.slot;
        if (!fits)
            cr_assert_fail("input %zu is out of place", i);
        before = tag;
    }
    if (before.kind != MARKER_END)
        cr_assert_fail("the last draw is open");
    cycle free_from = 0;
    for (size_t i = 0; i < s->stalls->len; i++) {
        const output_stall stall = *stimulus_stall_at(s, i);
        if (stall.from < free_from || stall.until <= stall.from)
            cr_assert_fail("stall %zu is out of order", i);
        free_from = stall.until;
    }
}

uint64_t count_kind(const stimulus *s, token_kind kind)
{
    uint64_t count = 0;
    for (size_t i = 0; i < s->inputs->len; i++)
        count += stimulus_input_at(s, i)->token.tag.kind == kind;
    return count;
}
