/* The example testbenches pass, and fail once their design has a fault. */
#include "tests/api/harness.h"

API_SUITE(examples);

#define VECTORS "rastrum vectors --random 300 --links scan_converter.in,scan_converter.cover"
#define COPY "cp \"$EXAMPLES\"/* ."
#define IGNORE_TIES "sed -i 's/value == 0 && excludes_ties\\[e\\]/1'\\''b0/' tile_coverage.v"

/* All builds share one folder, and make keeps the runtime's objects that it finds there. */
#define VERILATOR                                                                                \
    "verilator --binary -fno-expand --unroll-count 1 --prefix Vbench -MAKEFLAGS \"OPT_FAST=-O0 " \
    "OPT_GLOBAL=-O0 "                                                                            \
    "$(find . -name 'verilated*.o' -printf '--old-file=%f ')\" "

static void expect_fatal(const char *command, const char *text)
{
    const outcome result = shell("ulimit -c 0; %s 2>&1", command);
    cr_expect_neq(result.status, 0);
    expect_text(result.out, text);
    cr_expect_null(strstr(result.out, "PASS"));
}

Test(examples, readmemh_under_icarus)
{
    const char *run = "iverilog -I my\\ * readmemh_tb.v tile_coverage.v && vvp a.out";
    succeed(COPY " && " VECTORS " -o 'my `vectors`'");
    expect_text(succeed(run), "PASS");
    succeed(IGNORE_TIES);
    expect_fatal(run, "pixels are");
}

static void check_readmemh(void)
{
    succeed(VECTORS " && " VERILATOR "-Iout readmemh_tb.v tile_coverage.v");
    expect_text(succeed("obj_dir/Vbench"), "PASS");
    succeed("sed -i '99s/.......$/5555555/' out/scan_converter.cover.hex");
    expect_fatal("obj_dir/Vbench", "token 97");
    succeed("rm out/*.hex");
    expect_fatal("obj_dir/Vbench", "scan_converter.in.hex");
}

static void check_dpi(void)
{
    const char *build =
        VERILATOR "--top-module dpi_tb -LDFLAGS \"$(pkg-config --libs rastrum)\" "
                  "\"$(pkg-config --variable dpi_package rastrum)\" dpi_tb.sv tile_coverage.v "
                  "\"$SOURCE_DIR/tests/api/dpi_calls.sv\"";
    scratch_write_text("orange.yaml", "clear: {color: [1, 0.4, 0, 1]}\ncamera: none\n"
                                      "draws: [{positions: [[0, 0, 0], [0, 0, 0], [0, 0, 0]]}]\n");
    succeed(build);
    const char *out = succeed("obj_dir/Vbench");
    expect_text(out, "PASS");
    expect_text(out, "weights 0.125000 0.250000, back 1\nfloats -2.5 1.4013e-45\n"
                     "pixel ff6600ff of 5\n");
    expect_fatal("obj_dir/Vbench +mistake", "rastrum: absent.yaml");
    succeed(IGNORE_TIES);
    succeed(build);
    expect_fatal("obj_dir/Vbench", "is extra");
}

Test(examples, both_under_verilator)
{
    succeed(COPY);
    check_readmemh();
    check_dpi();
}
