/* Faults in a design that sends whole rows, which are checked by their ends alone. */
#include "tests/dut/harness.h"

DUT_SUITE(spans);

enum { SOUND, ROW_LOST, ROW_DOUBLED, ENDS_SHORT, STARTS_EARLY, WRONG_ID, IN_TWO_PARTS };

/* Its 8 rows of centres hold 7, 6, ... 0 pixels. The faults are all in row 3, which has 4. */
#define HALF_SQUARE "- {vertices: [[16, 0], [24, 0], [16, 8]]}\n"

static void plant_faults(void)
{
    const char *file = "span_walk.sv";
    edit(file, "input logic clk,", "input logic [2:0] fault, input logic clk,");
    edit(file, "logic working;", "logic working, again; logic [11:0] whole_last;");
    edit(file, "    valid <= left <= right;",
         "if (row == 3 && fault == 1) right = -1;\n"
         "if (row == 3 && fault == 3) right--;\n"
         "if (row == 3 && fault == 4) left--;\n"
         "again <= row == 3 && (fault == 2 || fault == 6) && left < right;\n"
         "whole_last <= 12'(right);\n"
         "if (row == 3 && fault == 6 && left < right) right = left;\n"
         "valid <= left <= right;");
    edit(file, "row, id_q};", "row, id_q ^ 8'(row == 3 && fault == 5)};");
    edit(file, "{working, valid} <= 0;",
         "{working, valid, again} <= 0;\n"
         "end else if (again) begin\n"
         "if (ready) {again, valid, first, last} <= {2'b01, first + 12'(fault == 6), whole_last};");
    edit(file, "= !working;", "= !working && !again;");
    scratch_write_text("half.triangles", HALF_SQUARE);
}

static const char *check(int status, int fault, const char *arguments)
{
    scratch_write_text(
        "s.yaml", scratch_format("%sconstants: {fault: %d}\n", text_of("span_walk.yaml"), fault));
    return dut(status, scratch_format("s.yaml %s", arguments));
}

Test(spans, each_fault_is_counted_to_the_pixel)
{
    plant_faults();
    edit("span_walk.yaml", "4096, 4096", "64, 64");
    expect_text(check(0, SOUND, "half.triangles"), "Passed: 28 pixels");
    expect_text(check(0, IN_TWO_PARTS, "half.triangles"), "Passed: 28 pixels");
    expect_text(check(1, ROW_LOST, "half.triangles"), ":\n  4 missing pixels\n  (16, 3)");
    expect_text(check(1, ROW_DOUBLED, "half.triangles"), ":\n  4 doubled pixels\n  (16, 3)");
    expect_text(check(1, ENDS_SHORT, "half.triangles"), ":\n  1 missing pixel\n  (19, 3)");
    expect_text(check(1, STARTS_EARLY, "half.triangles"), ":\n  1 extra pixel\n  (15, 3)");
    expect_text(check(1, WRONG_ID, "half.triangles"), ":\n  4 wrong-valued pixels\n  (16, 3)");
}

Test(spans, a_row_may_come_in_parts_on_a_large_screen)
{
    plant_faults();
    cr_expect_eq(number_after(check(0, SOUND, "--random 60"), "Passed:"),
                 number_after(check(0, IN_TWO_PARTS, "--random 60"), "Passed:"));
}
