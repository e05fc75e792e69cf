#include "rtl_model/bench.h"

#include "pipeline/units.h"
#include "rtl_model/package.h"

#define LAYOUT_ADVICE "as in the C model; see rastrum config --systemverilog"

static const char *const stateful_tops[] = {RTL_TOP,    "clipper", "culler",
                                            "viewport", "setup",   NULL};

static bool is_whole(const bench *b)
{
    return g_str_equal(b->top, RTL_TOP);
}

static bool has_state(const bench *b)
{
    return g_strv_contains(stateful_tops, b->top);
}

static bool has_unit(const bench *b, const char *unit)
{
    for (uint32_t i = 1; i < b->link_count; i++)
        if (!g_strcmp0(b->links[i].producer, unit))
            return true;
    return false;
}

static bool is_cut_at(const bench *b, const bench_cut *cut)
{
    for (uint32_t i = 0; i < b->link_count; i++)
        if (!b->links[i].consumer && g_str_equal(b->links[i].producer, cut->after))
            return true;
    return false;
}

static void append_parameter(GString *text, const char *unit, const char *param, uint32_t value)
{
    g_autofree char *words = g_strjoin(".", unit, param, NULL);
    g_autofree char *name = rtl_constant_name(words);
    g_string_append_printf(text, "%s\n    .%s(%u)", g_str_has_suffix(text->str, "(") ? "" : ",",
                           name, value);
}

static void append_parameters(GString *text, const bench *b, const gpu_config *config)
{
    const command_processor_params *commands =
        (const void *)config_values(config, &command_processor_type);
    if (has_state(b))
        append_parameter(text, "", "slots", commands->draws_in_flight);
    const scan_converter_params *scan = (const void *)config_values(config, &scan_converter_type);
    if (g_str_equal(b->top, interpolator_type.name))
        append_parameter(text, "", "quads_per_cycle", scan->quads_per_cycle);
    for (const bench_cut *cut = bench_cuts; is_whole(b) && cut < bench_cuts + BENCH_CUTS; cut++)
        append_parameter(text, "cut_at", cut->unit, is_cut_at(b, cut));
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *unit = config_group(g);
        for (size_t p = 0; has_unit(b, unit->name) && p < unit->param_count; p++)
            append_parameter(text, is_whole(b) ? unit->name : "", unit->params[p].name,
                             config->values[g][p]);
    }
}

static void append_port(GString *text, const bench *b, uint32_t index)
{
    const bench_link *link = &b->links[index];
    const char *port = link->port;
    if (link->producer)
        g_string_append_printf(text, ",\n    .%s_valid_o(), .%s_ready_i(in_q[%u]), .%s_data_o()",
                               port, port, index, port);
    else
        g_string_append_printf(
            text, ",\n    .%s_valid_i(in_q[%u]), .%s_ready_o(), .%s_data_i(in_q[%u+:%u])", port,
            index, port, port, 32 * link->fed_word, link->layout->bits);
}

static void append_unused_ports(GString *text, const char *unit)
{
    g_string_append_printf(text,
                           ",\n    .to_%s_valid_o(), .to_%s_ready_i('0), .to_%s_data_o(),\n"
                           "    .from_%s_valid_i('0), .from_%s_ready_o(), .from_%s_data_i('0)",
                           unit, unit, unit, unit, unit, unit);
}

static void append_design(GString *text, const bench *b, const gpu_config *config)
{
    g_string_append_printf(text, "  /* verilator tracing_on */\n  %s #(", b->top);
    append_parameters(text, b, config);
    g_string_append(text, "\n  ) dut (\n    .clk_i, .rst_ni(rst_nq)");
    if (has_state(b))
        g_string_append_printf(text, ",\n    .state_i(in_q[%u+:%u])", 32 * b->state_word,
                               b->state->bits);
    for (uint32_t i = 0; i < b->link_count; i++)
        if (b->links[i].port)
            append_port(text, b, i);
    for (const bench_cut *cut = bench_cuts; is_whole(b) && cut < bench_cuts + BENCH_CUTS; cut++)
        if (!is_cut_at(b, cut))
            append_unused_ports(text, cut->unit);
    g_string_append(text, "\n  );\n  /* verilator tracing_off */\n");
}

/* The top's own ports stand for the links that have the C model at one end. */
char *bench_signal(const bench *b, const bench_link *link, const char *wire)
{
    const bool is_input = g_str_equal(wire, "ready") == (link->producer != NULL);
    g_autofree char *scope =
        is_whole(b) && !link->port ? g_strconcat("dut.u_", link->producer, NULL) : g_strdup("dut");
    if (link->stage)
        return g_strdup_printf("%s.%s_%s", scope, link->stage, wire);
    return g_strdup_printf("%s.%s_%s_%c", scope, link->port ? link->port : "out", wire,
                           is_input ? 'i' : 'o');
}

static void append_handshakes(GString *text, const bench *b, const char *wire, uint32_t word)
{
    g_string_append_printf(text, "  assign out_o[%u+:32] = 32'({", 32 * word);
    for (uint32_t i = b->link_count; i-- > 0;) {
        g_autofree char *reference = bench_signal(b, &b->links[i], wire);
        g_string_append_printf(text, "\n    1'(%s)%s", reference, i ? "," : "});\n");
    }
}

static void append_misfits(GString *text, const bench *b)
{
    g_string_append_printf(text, "  assign out_o[%d+:32] = 32'({", 32 * BENCH_MISFITS);
    if (has_state(b))
        g_string_append_printf(text, "\n    $bits(dut.state_i) != %u,", b->state->bits);
    for (uint32_t i = b->link_count; i-- > 0;) {
        g_autofree char *data = bench_signal(b, &b->links[i], "data");
        g_string_append_printf(text, "\n    $bits(%s) != %u%s", data, b->links[i].layout->bits,
                               i ? "," : "});\n");
    }
}

char *bench_misfit(const bench *b, const uint32_t *outputs)
{
    if (!outputs[BENCH_MISFITS])
        return NULL;
    const uint32_t i = (uint32_t)g_bit_nth_lsf(outputs[BENCH_MISFITS], -1);
    const token_layout *layout = i < b->link_count ? b->links[i].layout : b->state;
    g_autofree char *signal =
        i < b->link_count ? bench_signal(b, &b->links[i], "data") : g_strdup("dut.state_i");
    return g_strdup_printf("%s%s has the wrong width: it must be a %s_t of %u bits, " LAYOUT_ADVICE,
                           b->top, strchr(signal, '.'), layout->format->name, layout->bits);
}

/* Idle links cost no copy. */
static void append_data(GString *text, const bench *b, const bench_link *link)
{
    g_autofree char *valid = bench_signal(b, link, "valid");
    g_autofree char *data = bench_signal(b, link, "data");
    const uint32_t padded = 32 * link->layout->words;
    g_string_append_printf(text, "  always_latch if (%s) out_o[%u+:%u] = %u'(%s);\n", valid,
                           32 * link->word, padded, padded, data);
}

static void append_field_checks(GString *text, const token_format *format, GHashTable *checked)
{
    if (format->kind != FORMAT_STRUCT || !g_hash_table_add(checked, (void *)format->name))
        return;
    uint32_t position = 0;
    for (const token_field *f = format->fields + format->count; f-- > format->fields;) {
        const uint32_t bits = packed_field_bits(f);
        append_field_checks(text, f->format(), checked);
        g_string_append_printf(
            text,
            "  localparam raster_pkg::%s_t %s_%s = '{%s: '1, default: '0};\n"
            "  if (%s_%s != {{%u{1'b1}}, {%u{1'b0}}, 1'b0} >> 1)\n"
            "    $error(\"raster_pkg: %s must be bits %u:%u of %s_t, " LAYOUT_ADVICE "\");\n",
            format->name, format->name, f->name, f->name, format->name, f->name, bits, position,
            f->name, position + bits - 1, position, format->name);
        position += bits;
    }
}

char *bench_text(const bench *b, const gpu_config *config)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "/* verilator coverage_off */\n"
                    "module bench (\n"
                    "  /* verilator tracing_off */\n"
                    "  input logic clk_i, rst_ni,\n"
                    "  input logic [%u:0] in_i,\n"
                    "  output logic [%u:0] out_o\n);\n"
                    "  logic rst_nq = 0;\n"
                    "  logic [$bits(in_i)-1:0] in_q = 0;\n"
                    "  always_ff @(posedge clk_i) rst_nq <= rst_ni;\n"
                    "  always_ff @(posedge clk_i) in_q <= in_i;\n",
                    32 * b->input_words - 1, 32 * b->output_words - 1);
    append_design(text, b, config);
    append_handshakes(text, b, "valid", BENCH_VALIDS);
    append_handshakes(text, b, "ready", BENCH_READIES);
    append_misfits(text, b);
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    for (const bench_link *link = b->links; link < b->links + b->link_count; link++) {
        append_field_checks(text, link->layout->format, checked);
        append_data(text, b, link);
    }
    if (has_state(b))
        append_field_checks(text, b->state->format, checked);
    return g_string_free(g_string_append(text, "endmodule\n"), false);
}
