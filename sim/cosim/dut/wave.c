#include "sim/cosim/dut/wave.h"

#include <inttypes.h>

enum { CYCLES_BEFORE = 4096, CYCLES_AFTER = 256, CYCLES_BETWEEN_ROOM_CHECKS = 16 };

typedef struct {
    wave_file *file;
    const wave_window *window;
    uint64_t end;
    bool is_full;
} recorder;

static void write_text(void *file, const char *text, size_t length)
{
    wave_file_write(file, text, length);
}

static void dump(void *context, dut_play *p, bool clock)
{
    recorder *r = context;
    if (p->now < r->window->from || p->now >= r->window->until || r->is_full)
        return;
    const bridge_tracer tracer = {write_text, r->file, VCD_TICKS_PER_CYCLE};
    p->instance.bridge->dump(p->instance.model, &tracer,
                             p->now * VCD_TICKS_PER_CYCLE + (clock ? 0 : VCD_TICKS_PER_CYCLE / 2));
    r->end = p->now + 1;
    r->is_full = p->now % CYCLES_BETWEEN_ROOM_CHECKS == 0 && !clock && !wave_file_room(r->file);
}

typedef struct {
    layout *layout;
    const dut_design *design;
    bool *is_shown; /* by port */
} rows;

static void show(const rows *r, dut_wire wire, row_style style)
{
    if (!wire.width || r->is_shown[wire.port])
        return;
    r->is_shown[wire.port] = true;
    const dut_port *port = dut_port_at(r->design->ports, wire.port);
    g_autofree char *path =
        port->lsb ? g_strdup_printf(DESIGN_SCOPE ".%s.%s[%d:%d]", r->design->top, port->name,
                                    (int32_t)(port->lsb + port->width - 1), (int32_t)port->lsb)
                  : g_strdup_printf(DESIGN_SCOPE ".%s.%s", r->design->top, port->name);
    layout_add(r->layout, SECTION_UNITS,
               (layout_row){path, port->name, SIGNAL_UNSIGNED, port->lsb ? 0 : port->width,
                            wire.width == port->width ? style : STYLE_HEX});
}

static void show_condition(const rows *r, const dut_condition *c)
{
    for (uint32_t i = 0; i < c->count; i++)
        show(r, c->terms[i], STYLE_PLAIN);
}

static void lay_out(layout *l, const dut_design *design, const dut_map *map)
{
    g_autofree bool *is_shown = g_new0(bool, design->ports->len);
    const rows r = {l, design, is_shown};
    const dut_input *in = &map->input;
    const dut_output *out = &map->output;
    show(&r, map->clock, STYLE_PLAIN);
    show(&r, map->reset, STYLE_PLAIN);
    layout_begin_group(l, "output", GROUP_OPEN);
    show_condition(&r, &out->valid);
    const dut_wire places[] = {out->ready, out->x, out->x_end, out->length, out->y, out->address};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        show(&r, places[i], STYLE_PLAIN);
    show(&r, out->mask, STYLE_HEX);
    for (uint32_t i = 0; i < out->result_count; i++)
        for (uint32_t lane = 0; lane < MOST_LANES; lane++)
            show(&r, out->results[i].lanes[lane], STYLE_HEX);
    layout_end_group(l);
    layout_begin_group(l, "input", GROUP_OPEN);
    show(&r, in->strobe, STYLE_PLAIN);
    show(&r, in->ready, STYLE_PLAIN);
    show(&r, in->busy, STYLE_PLAIN);
    show_condition(&r, &in->done);
    for (uint32_t i = 0; i < in->field_count; i++)
        show(&r, in->fields[i].wire, STYLE_HEX);
    layout_end_group(l);
}

bool dut_record_wave(dut_plan plan, waveform *wave, wave_window *window, GError **error)
{
    recorder r = {.file = waveform_file(wave), .window = window};
    plan.power_on.quiet = true;
    plan.max_cycles = plan.max_cycles ? MIN(plan.max_cycles, window->until) : window->until;
    plan.observer = (dut_observer){.half_cycle = dump, .context = &r};
    dut_play_free(dut_play_run(&plan));
    if (!r.end)
        return input_error(error, waveform_path(wave), 0,
                           "not written, as the design did not reach cycle %" PRIu64, window->from);
    window->until = r.end;
    window->ran_out_of_room = r.is_full;
    char end[VCD_LONGEST_NUMBER + VCD_SLACK];
    vcd_prepare();
    wave_file_write(r.file, end, (size_t)(vcd_put_time(end, r.end * VCD_TICKS_PER_CYCLE) - end));
    lay_out(waveform_layout(wave), plan.design, plan.map);
    const layout_view view = {.first = window->from,
                              .last = r.end - 1,
                              .marker = CLAMP(window->marker, window->from, r.end - 1),
                              .of_failure = window->of_failure};
    return waveform_close(wave, view, error) && waveform_commit(wave, error);
}

typedef struct {
    const dut_fault *fault;
    uint64_t from, cycle, distance;
} neighbour_search;

static void look_for_neighbour(void *context, dut_play *p, bool clock)
{
    neighbour_search *s = context;
    if (!clock || p->last_pixel + 1 != p->now || p->last_pixel < s->from ||
        p->score.current != &p->score.accounts[s->fault->account])
        return;
    const uint64_t distance = 2 * (uint64_t)abs(p->collector.last_y - s->fault->y) +
                              (uint64_t)abs(p->collector.last_x - s->fault->x);
    if (distance < s->distance)
        *s = (neighbour_search){s->fault, s->from, p->last_pixel, distance};
}

static uint64_t cycle_of_failure(const dut_play *failed)
{
    if (failed->verdict == DUT_HALTED)
        return failed->now;
    if (failed->verdict == DUT_HUNG || !failed->score.faults->len)
        return failed->last_progress;
    const dut_fault *fault = &g_array_index(failed->score.faults, dut_fault, 0);
    if (fault->kind != FAULT_MISSING)
        return fault->cycle;
    neighbour_search search = {fault, failed->burst_start, failed->last_progress, UINT64_MAX};
    dut_plan plan = failed->plan;
    plan.power_on.quiet = true;
    plan.max_cycles = failed->last_progress + 1;
    plan.observer = (dut_observer){.half_cycle = look_for_neighbour, .context = &search};
    dut_play_free(dut_play_run(&plan));
    return search.cycle;
}

wave_window dut_failure_window(const dut_play *failed)
{
    const uint64_t marker = cycle_of_failure(failed);
    return (wave_window){marker - MIN(marker, CYCLES_BEFORE), marker + CYCLES_AFTER, marker, true,
                         false};
}
