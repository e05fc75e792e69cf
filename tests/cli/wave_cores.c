/* What a waveform says of a shader core. */
#include "tests/cli/dump.h"

CLI_SUITE(wave_cores);

/* The eight lanes left of x = 2 take a square root, which holds the core four times as long. */
#define BRANCHING_SCENE                                                                     \
    "size: [8, 4]\ncamera: none\ndraws:\n"                                                  \
    "  - positions: [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]]\n"                                \
    "    fragment_shader: |\n      FRAG\n      DCL IN[0], POSITION, LINEAR\n"               \
    "      DCL OUT[0], COLOR\n      DCL TEMP[0]\n      IMM[0] FLT32 {2.0, 0.0, 0.0, 0.0}\n" \
    "      SLT TEMP[0].x, IN[0].xxxx, IMM[0].xxxx\n      IF TEMP[0].xxxx\n"                 \
    "      SQRT OUT[0].x, IN[0].yyyy\n      ENDIF\n      END\n"

Test(wave_cores, a_core_shows_each_instruction_for_its_cycles_with_its_lanes)
{
    scratch_write_text("branch.yaml", BRANCHING_SCENE);
    succeed("rastrum run branch.yaml --wave w.vcd --set shader.cores=1");
    const char *listing = succeed("rastrum shaders branch.yaml");
    json_int_t instructions = 0, root_cycles = 0, waits = 0;
    uint64_t last_pc = UNKNOWN;
    for (dump *d = dump_open("w.vcd"); dump_step(d);) {
        const uint64_t pc = as_number(dump_get(d, "gpu.shader0.pc"));
        const char *text = as_text(dump_get(d, "gpu.shader0.instruction"));
        const char *stall = as_text(dump_get(d, "gpu.shader0.stall_reason"));
        const char *state = as_text(dump_get(d, "gpu.shader0.state"));
        cr_assert_eq(pc != UNKNOWN, g_str_equal(state, "busy"));
        cr_assert_eq(pc != UNKNOWN, g_str_equal(stall, "none"));
        cr_assert_eq(g_str_equal(state, "starved"), g_str_equal(stall, "no_warp"));
        waits += g_str_equal(stall, "scoreboard");
        instructions += pc != UNKNOWN && pc != last_pc;
        last_pc = pc;
        if (pc != UNKNOWN)
            expect_text(listing, scratch_format(" %lu  %s", pc, text));
        if (g_str_has_prefix(text, "sqrt")) {
            root_cycles++;
            cr_assert_eq(__builtin_popcountll(as_number(dump_get(d, "gpu.shader0.lane_mask"))), 8);
        }
    }
    cr_expect_eq(instructions, number(read_json("out/stats.json"), "units.shader0.instructions"));
    cr_expect_eq(root_cycles, 32 / 4);
    cr_expect_gt(waits, 0);
}

/* With one warp in a core, it stalls for a reason only just after the instruction that gives it. */
static json_int_t count_stalls(const char *reason, int registers_kb, const char *last_instruction)
{
    succeed(scratch_format(
        "rastrum run lit.yaml --wave w.vcd --set shader.cores=1 --set shader.warps=1 "
        "--set shader.latency=9 --set shader.registers_kb=%d",
        registers_kb));
    json_int_t stalls = 0;
    const char *instruction = "";
    for (dump *d = dump_open("w.vcd"); dump_step(d);) {
        if (!g_str_equal(instruction, "-") &&
            g_str_equal(as_text(dump_get(d, "gpu.shader0.stall_reason")), reason)) {
            cr_assert(g_str_has_prefix(instruction, last_instruction), "%s", instruction);
            stalls++;
        }
        instruction = as_text(dump_get(d, "gpu.shader0.instruction"));
    }
    return stalls;
}

Test(wave_cores, a_stall_has_the_reason_that_the_last_instruction_gives)
{
    scratch_write_text(
        "lit.yaml",
        "size: [12, 12]\ndraws:\n  - {shape: cube, texture: {size: 8}, shading: unlit}");
    cr_expect_gt(count_stalls("texture", 64, "wait"), 0);
    cr_expect_gt(count_stalls("finishing", 64, "end"), 0);
    succeed("sed -i s/unlit/phong/ lit.yaml");
    const json_int_t spills = count_stalls("spill", 1, "");
    cr_expect_gt(spills, 0);
    cr_expect_eq(spills, number(read_json("out/stats.json"), "units.shader0.spills"));
}
