#include "tests/cosim/faults.h"

#define WRAPPER                                                                                 \
    "module divider import raster_pkg::*; #(parameter int Latency, Interval, FifoDepth) (\n"    \
    "  input logic clk_i, rst_ni, in_valid_i, out_ready_i, input clip_primitive_t in_data_i,\n" \
    "  output logic in_ready_o, out_valid_o, output ndc_primitive_t out_data_o);\n"             \
    "logic valid, live, hold, held_q, never_reset_q, take, offer;\n"                            \
    "logic [95:0] flip;\n"                                                                      \
    "int cycle_q;\n"                                                                            \
    "ndc_primitive_t data;\n"                                                                   \
    "sound_divider #(Latency, Interval, FifoDepth) u_sound (.clk_i, .rst_ni,\n"                 \
    "  .in_valid_i(in_valid_i || take), .in_ready_o, .in_data_i, .out_valid_o(valid),\n"        \
    "  .out_ready_i(out_ready_i && !hold), .out_data_o(data));\n"                               \
    "assign live = valid && data.tag.kind == TokenData && !data.tag.dead;\n"                    \
    "assign out_valid_o = valid && !hold || offer;\n"                                           \
    "always_ff @(posedge clk_i) held_q <= rst_ni && hold;\n"                                    \
    "always_ff @(posedge clk_i) cycle_q <= rst_ni ? cycle_q + 1 : 0;\n"                         \
    "always_comb begin\n"                                                                       \
    "  hold = 0; flip = 0; take = 0; offer = 0; %s\n"                                           \
    "  out_data_o = data; out_data_o.x = data.x ^ flip;\n"                                      \
    "end\n"                                                                                     \
    "always @(posedge clk_i) if (rst_ni) begin\n"                                               \
    "%s\n"                                                                                      \
    "end\n"                                                                                     \
    "endmodule\n"

void enter_cosim_scratch(void)
{
    enter_cli_scratch();
    g_autofree char *build = g_path_get_dirname(RASTRUM_PROGRAM);
    g_setenv("RASTRUM_CACHE", scratch_format("%s/cache", build), false);
}

void plant(const char *combinational, const char *clocked)
{
    succeed("rm -rf rtl && cp -r \"$SOURCE_DIR/rtl_model/rtl\" rtl && "
            "sed -i 's/^module divider/module sound_divider/' rtl/divider.sv");
    scratch_write_text("rtl/faulty.sv", scratch_format(WRAPPER, combinational, clocked));
}

const char *exits_with(int status, const char *command)
{
    const outcome result = shell("%s", command);
    cr_assert_eq(result.status, status, "`%s` gave %d: %s%.2000s", command, result.status,
                 result.err, result.out);
    return result.out;
}

const char *line_after(const char *text, const char *label)
{
    const char *start = strstr(text, label);
    cr_assert(start, "no \"%s\" in: %s", label, text);
    start += strlen(label);
    start += strspn(start, " ");
    return scratch_format("%.*s", (int)strcspn(start, "\n"), start);
}

uint64_t number_after(const char *text, const char *label)
{
    uint64_t value = 0;
    const char *at = line_after(text, label);
    cr_assert(g_ascii_isdigit(*at), "no number after \"%s\" in: %s", label, text);
    for (; g_ascii_isdigit(*at) || *at == ','; at++)
        value = *at == ',' ? value : 10 * value + (uint64_t)(*at - '0');
    return value;
}

bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}
