#include "sim/cosim/rtl_wave.h"

#include <inttypes.h>

#include "sim/cli/simulation.h"
#include "sim/cosim/evidence_files.h"
#include "sim/wave/waveform.h"

enum { CYCLES_BETWEEN_ROOM_CHECKS = 16 };

struct rtl_wave {
    probe probe;
    const trace_options *asked;
    waveform *wave;
    verilated_model *model;
    cycle until; /* the cycle after the last one recorded, or 0 */
    bool out_of_room;
};

rtl_wave *rtl_wave_open(const trace_options *asked, GError **error)
{
    waveform *wave = open_asked_wave(asked, error);
    if (!wave)
        return NULL;
    rtl_wave *w = g_new(rtl_wave, 1);
    *w = (rtl_wave){.asked = asked, .wave = wave};
    return w;
}

void rtl_wave_free(rtl_wave *w)
{
    waveform_free(w->wave);
    g_free(w);
}

static void write_text(void *file, const char *text, size_t length)
{
    wave_file_write(file, text, length);
}

static void observe(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    rtl_wave *w = context;
    wave_file *file = waveform_file(w->wave);
    w->out_of_room = w->until && now % CYCLES_BETWEEN_ROOM_CHECKS == 0 && !wave_file_room(file);
    if (!w->out_of_room &&
        verilated_model_dump(w->model, &(bridge_tracer){write_text, file, VCD_TICKS_PER_CYCLE}))
        w->until = now + 1;
    else
        w->probe.until = now;
}

void rtl_wave_watch(rtl_wave *w, const c_model *c, verilated_model *model)
{
    w->model = model;
    w->probe = (probe){.observe = observe, .context = w};
    clock_add_probe_between(c->board->clock, &w->probe, w->asked->from, w->asked->until);
}

static void show_bit(layout *l, const char *signal, const char *label)
{
    g_autofree char *path = g_strconcat("bench.", signal, NULL);
    layout_add(l, SECTION_POSITION, (layout_row){path, label, SIGNAL_UNSIGNED, 1, STYLE_PLAIN});
}

static void show_handshakes(layout *l, const bench *b)
{
    static const char *const wires[] = {"valid", "ready"};
    show_bit(l, "dut.clk_i", "clk_i");
    for (const bench_link *link = b->links; link < b->links + b->link_count; link++)
        for (size_t i = 0; i < G_N_ELEMENTS(wires); i++) {
            g_autofree char *signal = bench_signal(b, link, wires[i]);
            g_autofree char *label = g_strjoin(" ", link->name, wires[i], NULL);
            show_bit(l, signal, g_strdelimit(label, ".", ' ')); /* GTKWave would cut it there */
        }
}

static bool write_files(rtl_wave *w, const bench *b, cycle marker, GError **error)
{
    const cycle first = w->asked->from, last = w->until - 1;
    char end[VCD_LONGEST_NUMBER + VCD_SLACK];
    vcd_prepare();
    wave_file_write(waveform_file(w->wave), end,
                    (size_t)(vcd_put_time(end, w->until * VCD_TICKS_PER_CYCLE) - end));
    show_handshakes(waveform_layout(w->wave), b);
    const layout_view view = {.first = first, .last = last, .marker = CLAMP(marker, first, last)};
    return waveform_close(w->wave, view, error) && waveform_commit(w->wave, error);
}

bool rtl_wave_finish(rtl_wave *w, const bench *b, const lockstep *failed, FILE *out, GError **error)
{
    const trace_options *asked = w->asked;
    if (!w->until)
        return input_error(error, asked->wave, 0,
                           "not written, as the RTL did not reach cycle %" PRIu64, asked->from);
    if (!write_files(w, b, failed ? lockstep_failed(failed)->at : 0, error))
        return false;
    g_autoptr(GString) viewer = g_string_new("gtkwave");
    waveform_append_files(w->wave, viewer);
    fprintf(out, "Signals   %s   (the RTL's, in cycles %" PRIu64 " to %" PRIu64 ")\n", viewer->str,
            asked->from, w->until - 1);
    if (w->out_of_room)
        g_set_error(error, SIMULATION_ERROR, 0,
                    "the waveform ends after cycle %" PRIu64 ", at its --wave-limit or for want of "
                    "disk space; choose cycles with --wave-cycles A:B",
                    w->until - 1);
    return !w->out_of_room;
}
