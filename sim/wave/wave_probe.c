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

static void declare_links(wave_probe *p, const gpu_clock *clock, uint32_t unit, link_end end,
                          bool inner)
{
    for (uint32_t i = 0; i < clock->link_count; i++)
        if (unit_at(clock->links[i], end) == unit && is_inner_link(clock->links[i]) == inner)
            link_signals_declare(&p->links[i], &p->list, clock, clock->links[i], end);
}

static void declare_unit(wave_probe *p, const gpu_clock *clock, uint32_t unit, group_kind group)
{
    unit_signals *signals = &p->units[unit];
    signal_list_enter(&p->list, clock->units[unit].name);
    layout_begin_group(p->list.layout, clock->units[unit].name, group);
    signal_declare(&p->list, &p->clock, "clk_i", SIGNAL_UNSIGNED, 1);
    unit_signals_declare(signals, &p->list, clock, unit);
    if (clock->units[unit].type == &shader_type)
        core_signals_declare(&p->cores[p->core_count++], &p->list,
                             clock->stages[signals->stages[0]], gpu_job(p->gpu, 0)->warp.width);
    declare_links(p, clock, unit, CONSUMER_END, false);
    declare_links(p, clock, unit, PRODUCER_END, true);
    declare_links(p, clock, unit, PRODUCER_END, false);
    layout_end_group(p->list.layout);
    signal_list_leave(&p->list);
}

static void declare(wave_probe *p, const gpu_clock *clock, const unit_choice *units)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < clock->unit_count; i++)
        count += units->chosen[i];
    signal_list_enter(&p->list, "gpu");
    layout_add(p->list.layout, SECTION_POSITION,
               signal_declare(&p->list, &p->clock, "clk_i", SIGNAL_UNSIGNED, 1));
    position_signals_declare(&p->position, &p->list, p->gpu);
    for (uint32_t i = 0; i < clock->unit_count; i++)
        if (units->chosen[i])
            declare_unit(p, clock, i, count > MOST_UNFOLDED_UNITS ? GROUP_FOLDED : GROUP_OPEN);
    signal_list_leave(&p->list);
}

/* Returns whether the file can take more. */
static bool flush(wave_probe *p)
{
    p->recorded.bytes += (uint64_t)(p->end - p->buffer);
    wave_file_write(p->file, p->buffer, (size_t)(p->end - p->buffer));
    p->end = p->buffer;
    p->flush_at = earlier(wave_file_room(p->file), BUFFER_BYTES);
    return p->flush_at;
}

static void sample(void *context, changes *c, cycle now)
{
    wave_probe *p = context;
    const gpu_clock *clock = gpu_get_clock(p->gpu);
    monitor_read(&p->wires, clock, now);
    position_signals_sample(&p->position, c, p->gpu, &p->wires, now);
    FOR_EACH_INDEX (i, &p->wires.changed_stages, clock->stage_count) {
        const uint32_t unit = clock->stages[i]->unit_index;
        if (unit != NO_UNIT && p->units[unit].stage_count)
            unit_signals_sample(&p->units[unit], c, &p->wires);
    }
    for (uint32_t i = 0; i < p->core_count; i++)
        core_signals_sample(&p->cores[i], c, p->gpu, p->listings, now);
    FOR_EACH_INDEX (i, &p->wires.changed_links, clock->link_count)
        if (link_signals_are_declared(&p->links[i]))
            link_signals_sample(&p->links[i], c, p->gpu, p->wires.links[i]);
}

static void observe(void *context, gpu_clock *clock, cycle now)
{
    (void)clock;
    wave_probe *p = context;
    if (p->end > p->buffer && (size_t)(p->end - p->buffer) >= p->flush_at && !flush(p)) {
        p->recorded.out_of_room = true;
        p->probe.until = now;
        gpu_interrupt(p->gpu);
        return;
    }
    changes c = {p->end, now == p->recorded.from};
    put_cycle(&c, &p->list, &p->clock, now, sample, p);
    p->end = c.at;
    p->recorded.until = now + 1;
}

wave_probe *wave_probe_new(gpu *g, const unit_choice *units, cycle from, cycle until,
                           wave_file *file, layout *l)
{
    wave_probe *p = g_new0(wave_probe, 1);
    p->probe = (probe){.observe = observe, .context = p};
    p->gpu = g;
    p->file = file;
    p->recorded = (recording){.from = from, .until = from};
    p->list = signal_list_new(l);
    p->listings = listings_new();
    declare(p, gpu_get_clock(g), units);
    p->end = p->buffer = g_malloc(BUFFER_BYTES + signal_list_cycle_bytes(&p->list));
    clock_add_probe_between(gpu_get_clock(g), &p->probe, from, until);
    return p;
}

recording wave_probe_finish(wave_probe *p)
{
    p->end = vcd_put_time(p->end, p->recorded.until * VCD_TICKS_PER_CYCLE);
    flush(p);
    return p->recorded;
}

void wave_probe_free(wave_probe *p)
{
    clock_remove_probe(gpu_get_clock(p->gpu), &p->probe);
    for (uint32_t i = 0; i < MAX_LINKS; i++)
        link_signals_clear(&p->links[i]);
    g_hash_table_unref(p->listings);
    signal_list_clear(&p->list);
    g_free(p->buffer);
    g_free(p);
}
