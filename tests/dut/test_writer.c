/* A framebuffer writer, checked from its drafted map. Its faults leave every pixel in its place. */
#include "tests/dut/harness.h"

DUT_SUITE(writer);

enum { SOUND, IGNORES_ENABLE, WRONG_DEPTH, DOUBLES, DOUBLES_IN_ANOTHER_COLOR };

static void draft(void)
{
    succeed("rastrum cosim --draft writer.v > draft.yaml");
    edit("draft.yaml", "center, ties: top-left", "corner, ties: inclusive");
}

static const char *check(int status, int fault)
{
    succeed("cp draft.yaml w.yaml");
    edit("w.yaml", "fault: 0", scratch_format("fault: %d", fault));
    return dut(status, "w.yaml --random 300");
}

Test(writer, the_draft_checks_its_depth_and_what_is_left_out_is_listed)
{
    draft();
    expect_text(check(0, SOUND), "checked too: depth within 1, color.");
    expect_text(check(1, WRONG_DEPTH), "depth is");
    edit("draft.yaml", "depth: fb_z, ", "");
    expect_text(check(0, WRONG_DEPTH), "are not checked: fb_z\n");
}

Test(writer, it_must_heed_its_enable)
{
    draft();
    expect_text(check(1, IGNORES_ENABLE), "the design ignores oe");
    append_to("draft.yaml", "stimulus: {stalls: false}");
    check(0, IGNORES_ENABLE);
}

Test(writer, a_double_that_is_allowed_must_have_the_right_values)
{
    draft();
    append_to("draft.yaml", "tolerance: {doubles: true}");
    check(0, DOUBLES);
    expect_text(check(1, DOUBLES_IN_ANOTHER_COLOR), "color is");
}

Test(writer, an_error_is_shown_for_its_own_language)
{
    edit("writer.v", "fb_we <= inside", "fb_we <= insdie");
    expect_text(exits_with(2, "rastrum cosim --draft writer.v 2>&1"), "variable: 'insdie'");
}
