/* The example testbenches pass, and fail once their design has a fault. */
#include "tests/api/harness.h"

API_SUITE(examples);

#define VECTORS "rastrum vectors --random 300 --links scan_converter.in,scan_converter.cover"
#define COPY "cp \"$EXAMPLES\"/* ."
#define IGNORE_TIES "sed -i 's/value == 0 && excludes_ties\\[e\\]/1'\\''b0/' tile_coverage.v"
#define VERILATOR "verilator --binary -MAKEFLAGS 'OPT_FAST=-O0 OPT_GLOBAL=-O0' "

static void expect_fatal(const char *command, const char *text)
{
    const outcome result = shell("ulimit -c 0; %s 2>&1", command);
    cr_expect_neq(result.status, 0);
    expect_text(result.out, text);
    cr_expect_null(strstr(result.out, "PASS"));
}

Test(examples, readmemh_under_icarus)
{
    const char *run = "iverilog -I 'my vectors' readmemh_tb.v tile_coverage.v && vvp a.out";
    succeed(COPY " && " VECTORS " -o 'my vectors'");
    expect_text(succeed(run), "PASS");
    succeed(IGNORE_TIES);
    expect_fatal(run, "pixels are");
}

Test(examples, readmemh_under_verilator)
{
    succeed(COPY " && " VECTORS " && " VERILATOR "-Iout readmemh_tb.v tile_coverage.v");
    expect_text(succeed("obj_dir/Vreadmemh_tb"), "PASS");
    succeed("sed -i '99s/.......$/5555555/' out/scan_converter.cover.hex");
    expect_fatal("obj_dir/Vreadmemh_tb", "token 97");
    succeed("rm out/*.hex");
    expect_fatal("obj_dir/Vreadmemh_tb", "scan_converter.in.hex");
}

Test(examples, dpi_under_verilator)
{
    const char *build =
        VERILATOR "--top-module dpi_tb -LDFLAGS \"$(pkg-config --libs rastrum)\" "
                  "\"$(pkg-config --variable dpi_package rastrum)\" dpi_tb.sv tile_coverage.v";
    succeed(COPY);
    succeed(build);
    expect_text(succeed("obj_dir/Vdpi_tb"), "PASS");
    succeed(IGNORE_TIES);
    succeed(build);
    expect_fatal("obj_dir/Vdpi_tb", "is extra");
}
