#include "tests/cli/dump.h"
#include "tests/cosim/faults.h"

COSIM_SUITE(rtl_wave);

/* Against the waveform of `run`, and the wrapper's own count of cycles. */
Test(rtl_wave, a_window_has_the_c_models_cycles_and_inner_signals)
{
    plant("", "");
    succeed("rastrum run small.yaml --wave run.vcd --wave-units divider");
    exits_with(0, COSIM_PLANTED " small.yaml --wave rtl.fst --wave-cycles 100:1099");
    dump *c = dump_open("run.vcd"), *rtl = dump_open("rtl.fst");
    uint64_t cycles = 0, tokens = 0;
    for (; dump_step(rtl); cycles++) {
        while (dump_step(c) && c->cycle < rtl->cycle)
            ;
        cr_assert_eq(rtl->cycle, 100 + cycles);
        cr_assert_eq(as_number(dump_get(rtl, "bench.dut.cycle_q")), rtl->cycle);
        const uint64_t valid = as_number(dump_get(c, "gpu.divider.out_valid_o"));
        cr_assert_eq(as_number(dump_get(rtl, "bench.dut.u_sound.u_flow.out_valid_o")), valid);
        tokens += valid;
    }
    cr_expect_eq(cycles, 1000);
    cr_expect_gt(tokens, 0);
    expect_text(succeed("cat rtl.gtkw"), "bench.dut.out_valid_o\n");

    exits_with(3, COSIM_PLANTED " --random 500 --wave short.vcd --wave-limit 100K");
    succeed("test $(stat -c %s short.vcd) -lt 1000000");
    expect_failure(2, COSIM_PLANTED " small.yaml --wave late.vcd --wave-cycles 9000000:9000001",
                   "did not reach cycle 9000000");
    expect_failure(2, COSIM_PLANTED " small.yaml --wave out/mismatch.fst", "a failure's own");
}

Test(rtl_wave, it_ends_with_the_cycle_whose_assertion_fails)
{
    plant("", "assert (cycle_q != 50);");
    exits_with(1, COSIM_PLANTED " small.yaml --wave rtl.vcd");
    dump *d = dump_open("rtl.vcd");
    uint64_t last = 0;
    while (dump_step(d))
        last = d->cycle;
    cr_expect_eq(last, 50);
    expect_text(succeed("cat rtl.gtkw"), " 50000\n[treeopen]");
}
