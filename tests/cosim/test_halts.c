/* RTL that stops, one way or another. Each is a failure with a waveform. */
#include <inttypes.h>

#include "tests/cli/dump.h"
#include "tests/cosim/faults.h"

COSIM_SUITE(halts);

static const char *expect_halt(const char *headline)
{
    const outcome result = shell(COSIM_PLANTED " --random 20");
    cr_assert_eq(result.status, 1, "%s%s", result.out, result.err);
    expect_text(result.err, headline);
    dump *d = dump_open("out/mismatch.fst");
    uint64_t marked = 0;
    while (dump_step(d))
        marked += as_number(dump_get(d, "gpu.failure"));
    cr_expect_eq(marked, 1);
    cr_expect(exists("out/mismatch.gtkw"));
    return result.out;
}

Test(halts, a_hang)
{
    plant("hold = live;", "");
    expect_text(expect_halt("divider.out, valid: C 1, RTL 0"), "does not answer: it hangs");
}

Test(halts, an_assertion)
{
    plant("", "assert (cycle_q != 30) else $error(\"planted <%0d>\", cycle_q);");
    const char *out = expect_halt("an assertion failed in cycle 30");
    expect_text(out, "planted <30>");
    expect_text(out, scratch_format("rtl/faulty.sv:%d", FAULT_LINE));
}

Test(halts, an_assertion_at_the_last_edge)
{
    plant("", "if (cycle_q >= 0) $display(\"edge %0d\", cycle_q);");
    const char *edges = exits_with(0, COSIM_PLANTED " --random 20 | grep ^edge | tail -n 1");
    const uint64_t last = number_after(edges, "edge");
    plant("", scratch_format("assert (cycle_q != %" PRIu64 ");", last));
    expect_halt(scratch_format("an assertion failed in cycle %" PRIu64, last));
}

Test(halts, a_finish)
{
    plant("", "if (live) $finish;");
    expect_text(expect_halt("the RTL called $finish"), "Shrunk to 1 primitive");
}

/* Left to itself, Verilator 5.006 then exits with status 0. */
Test(halts, two_finishes_in_the_first_cycle)
{
    plant("", "$finish; $finish;");
    expect_halt("the RTL called $finish in cycle 0");
}

Test(halts, a_fatal)
{
    plant("", "if (cycle_q == 30) $fatal(1, \"given up\");");
    expect_text(expect_halt("in cycle 30"), "given up");
}

Test(halts, logic_that_never_settles)
{
    plant("hold = cycle_q == 30 && !wobble; end wire wobble = hold; always_comb begin", "");
    expect_text(expect_halt("the RTL hangs"), "did not converge");
}

Test(halts, a_loop_that_never_ends)
{
    plant("flip[0] = never_reset_q && cycle_q < 0;",
          "for (int i = 0; cycle_q == 3 && i >= 0; i = (i + 1) % 7) never_reset_q = i[0];");
    expect_text(expect_halt("the RTL hangs in cycle 3"), "a loop in the RTL never ends");
}

Test(halts, a_final_block_runs_only_after_a_whole_run)
{
    plant("end final $error(\"at the end\"); always_comb begin", "");
    expect_text(expect_halt("an assertion failed"), "at the end");
    exits_with(3, COSIM_PLANTED " --random 20 --max-cycles 10");
}
