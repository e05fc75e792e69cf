/* The options for waveforms, timelines and address traces. */
#pragma once

#include "sim/dram/address_trace.h"
#include "sim/wave/trigger.h"

enum {
    FIRST_TRACE_OPTION = 512,
    OPTION_WAVE = FIRST_TRACE_OPTION,
    OPTION_TIMELINE,
    OPTION_DRAM_TRACE,
    OPTION_DRAM_FORMAT,
    OPTION_WAVE_CYCLES,
    OPTION_WAVE_DRAW,
    OPTION_WAVE_TRIGGER,
    OPTION_WAVE_BEFORE,
    OPTION_WAVE_AFTER,
    OPTION_WAVE_UNITS,
    OPTION_WAVE_LIMIT,
};

#define DEFAULT_WAVE_LIMIT_GB 4
#define DEFAULT_TRIGGER_CYCLES 2000

/* clang-format off */
#define WAVE_CYCLES_OPTION                                                                         \
    OPTION("wave-cycles", OPTION_WAVE_CYCLES, "A:B", "Record only cycles A to B")

#define WAVE_LIMIT_OPTION                                                                          \
    OPTION("wave-limit", OPTION_WAVE_LIMIT, "SIZE", "Stop the run when the waveform, as VCD, "     \
           "reaches SIZE (default: " G_STRINGIFY(DEFAULT_WAVE_LIMIT_GB) "G)")

#define TRACE_OPTIONS                                                                              \
    {.doc = "Waveforms and timelines (frames, draws and triangles count from 0):"},                \
    OPTION("wave", OPTION_WAVE, "FILE", "Write FILE.fst or FILE.vcd, and FILE.gtkw for GTKWave"),  \
    OPTION("timeline", OPTION_TIMELINE, "FILE", "Write a timeline for Perfetto, as JSON"),         \
    OPTION("dram-trace", OPTION_DRAM_TRACE, "FILE", "Write the addresses that go to DRAM"),        \
    OPTION("dram-format", OPTION_DRAM_FORMAT, "NAME",                                              \
           "For dramsim3 (the default), ramulator or ramulator2"),                                 \
    WAVE_CYCLES_OPTION,                                                                            \
    OPTION("wave-draw", OPTION_WAVE_DRAW, "[FRAME:]DRAW", "Record only one draw's cycles"),        \
    OPTION("wave-trigger", OPTION_WAVE_TRIGGER, "EVENT",                                           \
           "Record only around draw=[FRAME:]DRAW, triangle=[FRAME:]DRAW:TRIANGLE, "                \
           "pixel=[FRAME:]X,Y or deadlock"),                                                       \
    OPTION("wave-before", OPTION_WAVE_BEFORE, "N", "Cycles to keep before the event (default: "    \
           G_STRINGIFY(DEFAULT_TRIGGER_CYCLES) ") or the draw (default: 0)"),                      \
    OPTION("wave-after", OPTION_WAVE_AFTER, "N",                                                   \
           "Cycles to keep after the event or draw, with --wave-before's defaults"),               \
    OPTION("wave-units", OPTION_WAVE_UNITS, "A,B", "Put only these units in the waveform"),        \
    WAVE_LIMIT_OPTION
/* clang-format on */

/* The strings point into argv, and may be NULL. */
typedef struct {
    const char *wave, *timeline, *units, *dram_trace;
    address_format dram_format;
    bool has_dram_format;
    const char *window_option; /* the one that chose the cycles */
    cycle from, until;
    trigger trigger;
    cycle before, after; /* NEVER unless given */
    uint64_t limit;      /* 0 unless given */
} trace_options;

trace_options trace_options_default(void);
bool take_trace_option(trace_options *o, int key, const char *value, GError **error);

/* Refuses options that do not go together, and fills in the defaults that depend on others. */
bool check_trace_options(trace_options *o, uint32_t first_frame, GError **error);
