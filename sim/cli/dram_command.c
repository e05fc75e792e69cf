#include "sim/cli/commands.h"
#include "sim/dram/replay.h"
#include "sim/report/json_writer.h"
#include "sim/report/summary.h"
#include "sim/util/text.h"

static void print_json(const replay_result *result)
{
    json_writer w = {.file = stdout, .line_depth = 1};
    json_open(&w, NULL, '{');
    json_put_number(&w, "clocks", (uint64_t)(result->clocks + 0.5));
    json_put_real(&w, "gb_per_second", result->gb_per_second);
    json_put_real(&w, "peak_gb_per_second", result->peak_gb_per_second);
    json_put_real(&w, "mean_read_clocks", result->read_clocks);
#define PUT_COUNTER(name, meaning) json_put_number(&w, #name, result->count.name);
    DRAM_COUNTERS(PUT_COUNTER)
    json_close(&w, '}');
    putchar('\n');
}

static void print_text(const replay_result *result)
{
    const dram_counters *count = &result->count;
    print_row(stdout, LABEL_WIDTH, "Traffic", "%s bytes read and %s written, in %s clocks",
              grouped(count->read_bytes).text, grouped(count->write_bytes).text,
              grouped((uint64_t)(result->clocks + 0.5)).text);
    print_row(stdout, LABEL_WIDTH, "Bandwidth", "%.2f GB/s, %.1f%% of the peak",
              result->gb_per_second, 100 * result->gb_per_second / result->peak_gb_per_second);
    if (count->read_bytes)
        print_row(stdout, LABEL_WIDTH, "Latency", "%.1f clocks for a read, on average",
                  result->read_clocks);
    print_row(stdout, LABEL_WIDTH, "Rows", "hits %s, misses %s, conflicts %s",
              grouped(count->row_hits).text, grouped(count->row_misses).text,
              grouped(count->row_conflicts).text);
}

static bool replay_addresses(const options *given, GError **error)
{
    if (!given->input)
        return input_error(error, NULL, 0, "name an address trace; see 'rastrum dram --help'");
    g_autoptr(dram_replay) r = dram_replay_new(&given->config);
    if (!dram_replay_add_file(r, given->input, error))
        return false;
    const replay_result result = dram_replay_finish(r);
    (given->json ? print_json : print_text)(&result);
    return true;
}

static const struct argp_option dram_options[] = {
    OPTION("json", OPTION_JSON, NULL, "Print the results as JSON"),
    CONFIG_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command dram_command = {
    .name = "dram",
    .summary = "Simulate the DRAM alone, on a trace of addresses",
    .operands = "TRACE",
    .most_operands = 1,
    .description =
        "Play TRACE, in the format of DRAMsim3, Ramulator or Ramulator 2, on the DRAM that the "
        "dram.* parameters describe. Each line moves 64 bytes. Lines without a time go as fast as "
        "the queues take them."
        "\vExamples:\n"
        "  rastrum run scene.yaml --dram-trace frame.trace\n"
        "  rastrum dram frame.trace --set dram.queue_depth=8",
    .options = dram_options,
    .run = replay_addresses,
};
