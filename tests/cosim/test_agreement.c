/* The product's own RTL. */
#include <signal.h>

#include "tests/cosim/faults.h"

COSIM_SUITE(agreement);

Test(agreement, the_package_is_what_the_c_tables_give)
{
    succeed("rastrum config --systemverilog | diff - \"$SOURCE_DIR/rtl_model/rtl/raster_pkg.sv\"");
}

Test(agreement, on_random_triangles)
{
    const char *out = exits_with(0, CLUSTER_MEMORY "rastrum cosim --random 5000 --seed 12");
    expect_text(out, "seed 12\n");
    expect_text(out, "Hard cases");
    cr_expect_geq(number_after(out, "clipper.in"), 5000);
    cr_expect_gt(number_after(out, "interpolator.out"), 0);
    cr_expect_gt(number_after(out, "Passed: no mismatch in"), 5000);
    cr_expect(!exists("out"));
}

Test(agreement, on_a_scene_with_the_cycles_and_tokens_of_a_run)
{
    const char *input = "\"$SOURCE_DIR/traces/clipping.yaml\" --size 160x120 --frames 2";
    succeed(scratch_format("rastrum run %s && cp -r out before", input));
    const char *out = exits_with(0, scratch_format("rastrum cosim %s", input));
    succeed("diff -r out before");

    const json_t *stats = read_json("out/stats.json");
    cr_expect_eq(number_after(out, "no mismatch in"), (uint64_t)number(stats, "cycles"));
    const char *links[] = {"clipper.classify", "divider.out", "setup.expand", "interpolator.out"};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        cr_expect_eq(number_after(out, links[i]),
                     (uint64_t)number(member(stats, "links"), links[i]), "%s", links[i]);
}

Test(agreement, on_both_sides_of_a_cut_and_with_a_plain_link_in_its_place)
{
    const char *command = "rastrum cosim \"$SOURCE_DIR/traces/wireframe_cube.yaml\" --size 160x120";
    const char *cut = exits_with(0, command);
    cr_expect_gt(number_after(cut, "scan_converter.in"), 0);
    const char *plain = exits_with(0, scratch_format("%s --set hiz.enabled=false", command));
    cr_expect_null(strstr(plain, "scan_converter.in"));
    cr_expect_gt(number_after(plain, "interpolator.out"), number_after(cut, "interpolator.out"));
}

Test(agreement, on_both_sides_of_the_binner)
{
    const char *mirror = "rastrum cosim \"$SOURCE_DIR/traces/mirror.rtrace\" --frames 1";
    const char *tiled = exits_with(0, scratch_format("%s --set render.mode=tiled", mirror));
    const char *deferred =
        exits_with(0, scratch_format("%s --set render.mode=tiled_deferred", mirror));
    cr_expect_eq(number_after(tiled, "setup.out"), number_after(deferred, "setup.out"));
    cr_expect_gt(number_after(deferred, "tile_walker.in"), number_after(tiled, "tile_walker.in"));
}

Test(agreement, of_a_later_unit_alone_with_state_and_other_parameters)
{
    const char *out = exits_with(0, "rastrum cosim --random 2000 --unit viewport "
                                    "--set viewport.interval=3 --set viewport.fifo_depth=1 "
                                    "--set command_processor.draws_in_flight=3");
    cr_expect_gt(number_after(out, "viewport.in"), 1000);
    cr_expect_gt(number_after(out, "viewport.out"), 1000);
}

Test(agreement, with_the_least_and_the_greatest_parameters)
{
    exits_with(0, "rastrum cosim --random 2000 --unit clipper --set clipper.latency=4 "
                  "--set clipper.fifo_depth=1 --set clipper.edge_cycles=3 "
                  "--set command_processor.draws_in_flight=1");
    exits_with(0, "rastrum cosim --random 100 --unit scan_converter "
                  "--set scan_converter.latency=1024 --set scan_converter.interval=1024 "
                  "--set scan_converter.fifo_depth=4096 --set scan_converter.quads_per_cycle=4");
}

Test(agreement, in_the_other_orders_and_block_sizes)
{
    exits_with(0, "rastrum cosim --random 2000 --unit tile_walker "
                  "--set tile_walker.order=serpentine --set tile_walker.block_size=16");
    exits_with(0, "rastrum cosim --random 2000 --unit tile_walker "
                  "--set tile_walker.order=columns --set tile_walker.block_size=8");
}

Test(agreement, on_no_primitive_is_no_pass)
{
    scratch_write_text("away.yaml", "size: [16, 16]\ncamera: none\n"
                                    "draws: [{positions: [[5, 5, 0], [6, 5, 0], [5, 6, 0]]}]\n");
    succeed("mkdir out && touch out/mismatch.fst");
    expect_failure(1, "rastrum cosim away.yaml --unit divider", "nothing was checked");
    cr_expect(exists("out/mismatch.fst"));
}

Test(agreement, up_to_a_limit_or_a_signal_is_no_pass)
{
    expect_failure(3, "rastrum cosim --random 9999 --unit divider --max-cycles 500",
                   "limit of 500 cycles");
    expect_failure(3, "rastrum cosim small.yaml --unit divider --max-cycles 500", "limit of 500");

    /* The signal comes once the check has started, which its first line shows. */
    exits_with(128 + SIGTERM, "rastrum cosim --random 1000000000 --unit divider >log & "
                              "until [ -s log ]; do sleep 0.1; done; kill $!; wait $!");
    succeed("! grep Passed log");
}

Test(agreement, with_a_benchmark)
{
    const char *out = exits_with(0, "rastrum cosim --random 500 --unit divider --benchmark");
    expect_text(out, "Verilated RTL alone");
    expect_text(out, "C rasterizer alone");
    expect_text(out, "Lockstep costs");
}

Test(agreement, with_coverage_names_the_lines_never_run)
{
    plant("", "if (cycle_q < 0) begin\n$display(1);\nend else begin\n$write(\"\");\nend");
    const char *out = exits_with(0, COSIM_PLANTED " --random 300 --coverage lines.dat");
    expect_text(out, "Line coverage: ");
    cr_expect_str_eq(line_after(out, "rtl/faulty.sv:"),
                     scratch_format("%d-%d", FAULT_LINE, FAULT_LINE + 1));
    exits_with(0, "verilator_coverage --annotate-all --annotate notes lines.dat");
    cr_expect(exists("notes/faulty.sv"));
}
