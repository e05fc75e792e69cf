#include "sim/sweep/resources.h"

#include <glib.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

resource_kind resource_kind_of(const param_info *param)
{
    if (param->kind != PARAM_INTEGER && param->kind != PARAM_POWER_OF_TWO)
        return NO_RESOURCE;
    if (matches("^(interval|command_cycles|edge_cycles)$", param->name))
        return RESOURCE_INTERVAL;
    const bool is_time = matches("(latency|timeout|cycles|interval|_ns|_mhz)$|^t_", param->name) ||
                         matches("^(\\w+ )?(cycles|clocks) ", param->meaning);
    const bool is_shape = matches(
        "(_size|line_bytes|row_bytes|burst_bytes|interleave\\w*|width|height)$", param->name);
    const bool is_limit = matches("instructions$", param->name);
    return is_time || is_shape || is_limit ? NO_RESOURCE : RESOURCE_AMOUNT;
}
