/* What a shader costs the simulated core: instructions, registers, waits and stalls. */
#include "tests/shader/bench.h"

TestSuite(cost, .init = seed_random);

static void open_vertex_shader(bench *b, const char *body)
{
    static const float constants[8 * 4] = {0};
    g_autofree char *text =
        g_strconcat("VERT\nDCL IN[0..1]\nDCL OUT[0], POSITION\nDCL CONST[0..7]\n"
                    "DCL TEMP[0..2999]\nDCL SAMP[0..3]\nDCL ADDR[0]\n"
                    "IMM[0] FLT32 {0, 1, 2, 3}\n",
                    body, "\nEND", NULL);
    bench_open(b, text, 8);
    b->binding.constants = constants;
}

static uint32_t registers_of(const bench *b)
{
    return b->program->register_count - FIRST_REGISTER;
}

Test(cost, only_real_work_takes_instructions)
{
    static const struct {
        const char *body;
        uint32_t instructions; /* apart from END */
    } cases[] = {
        {"MOV TEMP[0], IN[0].wzyx\nMOV OUT[0], TEMP[0]", 0},
        {"MOV OUT[0], TEMP[5]", 0},
        {"SIN TEMP[0], IN[0]\nTEX TEMP[1], IN[0], SAMP[0], 2D", 0},
        {"MOV TEMP[0], -|IN[0]|\nMUL TEMP[1].x, TEMP[0], -CONST[0]\nMOV_SAT OUT[0].x, TEMP[1]", 1},
        {"MUL TEMP[0], IN[0], IN[1]\nADD OUT[0], CONST[0], -TEMP[0]", 4},
        {"POW TEMP[0], IMM[0].z, IMM[0].w\nADD OUT[0].x, IN[0], TEMP[0]", 1},
        {"DP3 OUT[0], IN[0], IN[1]", 3},
        {"ARL ADDR[0].x, IN[0]\nMOV OUT[0].xw, CONST[ADDR[0].x]", 1 + 2},
        {"MOV OUT[0], IN[0]\nBGNLOOP\nADD OUT[0].x, OUT[0], CONST[0]\n"
         "FSGE TEMP[0].x, OUT[0], IMM[0]\nUIF TEMP[0]\nBRK\nENDIF\nENDLOOP",
         5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        AUTO_BENCH b;
        open_vertex_shader(&b, cases[i].body);
        cr_expect_eq(b.program->instruction_count - 1, cases[i].instructions, "%u for\n%s",
                     b.program->instruction_count - 1, cases[i].body);
    }
}

Test(cost, only_what_is_read_is_asked_for)
{
    AUTO_BENCH b;
    open_vertex_shader(&b, "MUL TEMP[0], IN[1], CONST[7]\nTEX TEMP[1], IN[1], SAMP[0], 2D\n"
                           "TEX TEMP[2], IN[0], SAMP[2], 2D\nADD OUT[0].x, TEMP[2], CONST[3]");
    cr_assert_eq(b.program->constant_count, 4);
    cr_assert_eq(b.program->samplers_used, 1 << 2);
    for (int i = 0; i < 8; i++)
        cr_assert_eq(b.program->inputs[i / 4][i % 4] != SINK_REGISTER, i < 2);
    cr_assert_eq(b.program->outputs[0].registers[1], ZERO_REGISTER);

    AUTO_BENCH fragment;
    bench_open(&fragment,
               "FRAG\nDCL IN[0..3], GENERIC[4], PERSPECTIVE\nDCL OUT[0], COLOR\nDCL TEMP[0]\n"
               "ADD TEMP[0], IN[2], IN[2]\nMOV OUT[0], TEMP[0].z\nEND",
               8);
    cr_assert_eq(fragment.program->varying_count, 1);
    cr_assert(fragment.program->varyings[0].semantic.index == 6 &&
              fragment.program->varyings[0].component == 2);
}

Test(cost, thousands_of_temporaries_share_a_few_registers)
{
    g_autoptr(GString) body = g_string_new("MOV TEMP[0], IN[0]\n");
    for (int i = 1; i < 3000; i++)
        g_string_append_printf(body, "MAD TEMP[%d], TEMP[%d], CONST[0], CONST[1]\n", i, i - 1);
    AUTO_BENCH b;
    open_vertex_shader(&b, g_string_append(body, "MOV OUT[0], TEMP[2999]")->str);
    cr_assert_eq(registers_of(&b), 4);
}

Test(cost, busier_registers_have_lower_numbers)
{
    AUTO_BENCH b;
    open_vertex_shader(
        &b, "MOV OUT[0], IN[0]\nMUL TEMP[0], IN[1].w, IN[1].w\nMUL OUT[0].x, TEMP[0], IN[1].w");
    cr_assert_eq(b.program->inputs[1][3], FIRST_REGISTER);
}

Test(cost, dot_products_interleave)
{
    AUTO_BENCH b;
    open_vertex_shader(&b, "DP4 OUT[0].x, IN[0], CONST[0]\nDP4 OUT[0].y, IN[0], CONST[1]\n"
                           "DP4 OUT[0].z, IN[0], CONST[2]\nDP4 OUT[0].w, IN[0], CONST[3]");
    const issue_info *issue = b.program->issue;
    for (uint32_t i = 1; i < b.program->instruction_count; i++)
        for (int r = 0; r < 4; r++)
            cr_assert_neq(issue[i].reads[r], issue[i - 1].writes, "instruction %u", i);
}

Test(cost, independent_requests_share_a_wait_and_go_first)
{
    AUTO_BENCH b;
    open_vertex_shader(&b, "SIN TEMP[3], IN[0]\nTEX TEMP[0], IN[0], SAMP[0], 2D\n"
                           "MUL TEMP[0], TEMP[0], TEMP[3]\nTEX TEMP[1], IN[1], SAMP[1], 2D\n"
                           "MUL OUT[0], TEMP[0], TEMP[1]");
    bench_run(&b);
    cr_assert_eq(b.waits, 1);
    cr_assert(b.program->issue[0].pipe == PIPE_TEXTURE && b.program->issue[1].pipe == PIPE_TEXTURE);
    cr_assert_eq(b.program->issue[2].pipe, PIPE_SPECIAL);
}

Test(cost, many_requests_hold_a_bounded_number_of_registers)
{
    g_autoptr(GString) body = g_string_new("");
    for (int i = 0; i < 100; i++)
        g_string_append(body, "ADD TEMP[0], TEMP[0], IN[0]\nTEX TEMP[1], TEMP[0], SAMP[0], 2D\n"
                              "ADD OUT[0], OUT[0], TEMP[1]\n");
    AUTO_BENCH b;
    open_vertex_shader(&b, body->str);
    bench_run(&b);
    cr_assert_eq(b.waits, 100 / 4);
    cr_assert_lt(registers_of(&b), 64);
}

Test(cost, a_path_that_no_lane_takes_is_skipped)
{
    AUTO_BENCH b;
    open_vertex_shader(&b, "MOV OUT[0], IN[1]\nUIF IN[0].x\nMUL OUT[0], OUT[0], CONST[0]\nENDIF");
    for (uint32_t taking = 0; taking < 2; taking++) {
        for (uint32_t lane = 0; lane < 8; lane++)
            bench_set_input(&b, 0, 0, lane, (word){.u = lane < taking});
        bench_run(&b);
        cr_assert_eq(b.executed, 3 + 4 * taking); /* UIF, ENDIF and END, and four products */
    }
}

Test(cost, an_endless_loop_stops_on_every_turn)
{
    AUTO_BENCH b;
    open_vertex_shader(&b, "BGNLOOP\nENDLOOP");
    bench_run(&b);
    cr_assert(!b.ended && b.branches == b.executed);
}

Test(cost, unused_lanes_keep_no_loop_alive)
{
    AUTO_BENCH b;
    open_vertex_shader(&b, "BGNLOOP\nUIF IN[0].x\nBRK\nENDIF\nENDLOOP");
    b.warp.lane_count = 3;
    for (uint32_t lane = 0; lane < 8; lane++)
        bench_set_input(&b, 0, 0, lane, (word){.u = lane < 3});
    bench_run(&b);
    cr_assert(b.ended);
}
