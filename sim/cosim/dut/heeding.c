#include "sim/cosim/dut/heeding.h"

#include "sim/cli/commands.h"
#include "sim/util/text.h"

/* Fewer outputs could all have been on their way already. And a design that looks only between
 * triangles could have missed every stall. */
enum { TELLING_OUTPUTS = 100, TELLING_TRIANGLES = 48 };

bool dut_heeds_allow(const dut_play *stalled, GError **error)
{
    const uint64_t outputs = stalled->collector.outputs_in_stalls;
    if (outputs < TELLING_OUTPUTS || stalled->sent < TELLING_TRIANGLES)
        return true;
    dut_map map = *stalled->plan.map;
    map.limits.stalls = false;
    dut_plan plan = stalled->plan;
    plan.map = &map;
    g_autoptr(dut_play) unstalled = dut_play_run(&plan);
    if (unstalled->verdict != DUT_PASSED || unstalled->busy_cycles != stalled->busy_cycles)
        return true;
    g_autofree char *name = dut_wire_name(map.ports, map.output.ready);
    g_set_error(error, CHECK_ERROR, 0,
                "the design ignores %s: %s outputs came while it was stalled, and it took no "
                "cycle longer than with no stall",
                name, grouped(outputs).text);
    return false;
}
