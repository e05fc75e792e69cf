#include "sim/wave/wave_probe.h"

#include "pipeline/shader/core.h"
#include "sim/wave/core_signals.h"
#include "sim/wave/link_signals.h"
#include "sim/wave/position_signals.h"
#include "sim/wave/unit_signals.h"

enum { BUFFER_BYTES = 256 << 10, MOST_UNFOLDED_UNITS = 3 };

struct wave_probe {
    probe probe;
    gpu *gpu;
    wave_file *file;
    char *buffer, *end;
    size_t flush_at; /* bytes in the buffer */
    recording recorded;

    signal_list list;
    wave_signal clock;
    position_signals position;
    uint32_t core_count;
    unit_signals units[MAX_STAGES]; /* without stages if not chosen */
    core_signals cores[MAX_CORES];

    link_signals links[MAX_LINKS];
    listings *listings;
    monitor wires;
};

static bool unknown_unit(const gpu_clock *clock, const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const clock_unit *unit = clock->units; unit < clock->units + clock->unit_count; unit++) {
        if (!g_str_equal(unit->name, unit->type->name) && unit[-1].type != unit->type)
            g_strv_builder_add(builder, unit->type->name);
        g_strv_builder_add(builder, unit->name);
    }
    g_auto(GStrv) valid = g_strv_builder_end(builder);
    return unknown_word_error(error, "--wave-units", 0, "unit", name, (const char *const *)valid);
}

bool choose_units(const gpu_clock *clock, char **names, unit_choice *choice, GError **error)
{
    memset(choice->chosen, !names, sizeof choice->chosen);
    for (char **name = names; name && *name; name++) {
        bool found = false;
        for (uint32_t i = 0; i < clock->unit_count; i++)
            if (g_str_equal(*name, clock->units[i].name) ||
                g_str_equal(*name, clock->units[i].type->name))
                found = choice->chosen[i] = true;
        if (!found)
            return unknown_unit(clock, *name, error);
    }
    return true;
}

static void declare_links(wave_probe *r, const gpu_clock *clock, uint32_t unit, link_end end,
                          bool inner)
{
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (unit_at(clock->links[i], end) == unit && is_inner_link(clock->links[i]) == inner)
            link_signals_declare(&r->links[i], &r->list, clock, clock->links[i], end);
}

static void declare_unit(wave_probe *r, const gpu_clock *clock, uint32_t unit, group_kind group)
{
    unit_signals *signals = &r->units[unit];
    signal_list_enter(&r->list, clock->units[unit].name);
    layout_begin_group(r->list.layout, clock->units[unit].name, group);
    signal_declare(&r->list, &r->clock, "clk_i", SIGNAL_UNSIGNED, 1);
    unit_signals_declare(signals, &r->list, clock, unit);
    if (clock->units[unit].type == &shader_type)
        core_signals_declare(&r->cores[r->core_count++], &r->list,
                             clock->stages[signals->stages[0]], gpu_job(r->gpu, 0)->warp.width);
    declare_links(r, clock, unit, CONSUMER_END, false);
    declare_links(r, clock, unit, PRODUCER_END, true);
    declare_links(r, clock, unit, PRODUCER_END, false);
    layout_end_group(r->list.layout);
    signal_list_leave(&r->list);
}

static void declare(wave_probe *r, const gpu_clock *clock, const unit_choice *units)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < clock->unit_count; i++)
        count += units->chosen[i];
    signal_list_enter(&r->list, "gpu");
    layout_add(r->list.layout, SECTION_POSITION,
               signal_declare(&r->list, &r->clock, "clk_i", SIGNAL_UNSIGNED, 1));
    position_signals_declare(&r->position, &r->list, clock);
    for (uint32_t i = 0; i < clock->unit_count; i++)
        if (units->chosen[i])
            declare_unit(r, clock, i, count > MOST_UNFOLDED_UNITS ? GROUP_FOLDED : GROUP_OPEN);
    signal_list_leave(&r->list);
}

/* Returns whether the file can take more. */
static bool flush(wave_probe *r)
{
    r->recorded.bytes += (uint64_t)(r->end - r->buffer);
    wave_file_write(r->file, r->buffer, (size_t)(r->end - r->buffer));
    r->end = r->buffer;
    r->flush_at = earlier(wave_file_room(r->file), BUFFER_BYTES);
    return r->flush_at;
}

static void sample(wave_probe *r, changes *c, const gpu_clock *clock, cycle now)
{
    monitor_read(&r->wires, clock, now);
    position_signals_sample(&r->position, c, r->gpu, &r->wires, now);
    FOR_EACH_INDEX (i, &r->wires.changed_stages, clock->stage_count) {
        const uint32_t unit = clock->stages[i]->unit_index;
        if (unit != NO_UNIT && r->units[unit].stage_count)
            unit_signals_sample(&r->units[unit], c, &r->wires);
    }
    for (uint32_t i = 0; i < r->core_count; i++)
        core_signals_sample(&r->cores[i], c, r->gpu, r->listings, now);
    FOR_EACH_INDEX (i, &r->wires.changed_links, clock->link_count)
        if (link_signals_are_declared(&r->links[i]))
            link_signals_sample(&r->links[i], c, r->gpu, r->wires.links[i]);
}

/* Signals change on the rising edge, and hold for the cycle. */
static void record_cycle(wave_probe *r, const gpu_clock *clock, cycle now)
{
    changes c = {r->end, now == r->recorded.from};
    if (c.first)
        c.at = stpcpy(c.at, r->list.header->str);
    const char *rise = c.at;
    c.at = vcd_put_time(c.at, now * VCD_TICKS_PER_CYCLE);
    const size_t time_length = (size_t)(c.at - rise);
    if (c.first)
        c.at = stpcpy(c.at, "$dumpvars\n");
    c.at = vcd_put_bit(c.at, true, r->clock.code);
    sample(r, &c, clock, now);
    if (c.first)
        c.at = stpcpy(c.at, "$end\n");
    c.at = vcd_put_half_cycle_after(c.at, rise, time_length);
    r->end = vcd_put_bit(c.at, false, r->clock.code);
    r->recorded.until = now + 1;
}

static void observe(void *context, gpu_clock *clock, cycle now)
{
    wave_probe *r = context;
    if (r->end > r->buffer && (size_t)(r->end - r->buffer) >= r->flush_at && !flush(r)) {
        r->recorded.out_of_room = true;
        r->probe.until = now;
        gpu_interrupt(r->gpu);
        return;
    }
    record_cycle(r, clock, now);
}

wave_probe *wave_probe_new(gpu *g, const unit_choice *units, cycle from, cycle until,
                           wave_file *file, layout *l)
{
    wave_probe *r = g_new0(wave_probe, 1);
    r->probe = (probe){.observe = observe, .context = r};
    r->gpu = g;
    r->file = file;
    r->recorded = (recording){.from = from, .until = from};
    r->list = signal_list_new(l);
    r->listings = listings_new();
    declare(r, gpu_get_clock(g), units);
    r->end = r->buffer = g_malloc(BUFFER_BYTES + r->list.header->len + r->list.most_bytes +
                                  4 * (size_t)VCD_LONGEST_NUMBER);
    clock_add_probe_between(gpu_get_clock(g), &r->probe, from, until);
    return r;
}

recording wave_probe_finish(wave_probe *r)
{
    r->end = vcd_put_time(r->end, r->recorded.until * VCD_TICKS_PER_CYCLE);
    flush(r);
    return r->recorded;
}

void wave_probe_free(wave_probe *r)
{
    clock_remove_probe(gpu_get_clock(r->gpu), &r->probe);
    for (uint32_t i = 0; i < MAX_LINKS; i++)
        link_signals_clear(&r->links[i]);
    g_hash_table_unref(r->listings);
    signal_list_clear(&r->list);
    g_free(r->buffer);
    g_free(r);
}
