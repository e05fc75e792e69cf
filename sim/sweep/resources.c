#include "sim/sweep/resources.h"

#include <glib.h>

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

/* A unit with a clock of its own, as DRAM is, has the bare names of a datasheet for its timings. */
static bool is_datasheet_timing(const unit_type *unit, const param_info *param)
{
    bool has_clock = false;
    for (size_t p = 0; p < unit->param_count; p++)
        has_clock |= g_str_has_suffix(unit->params[p].name, "_ps");
    return has_clock && param->kind == PARAM_INTEGER && !g_str_has_suffix(param->name, "depth");
}

resource_kind resource_kind_of(const unit_type *unit, const param_info *param)
{
    if ((param->kind != PARAM_INTEGER && param->kind != PARAM_POWER_OF_TWO) ||
        is_datasheet_timing(unit, param))
        return NO_RESOURCE;
    if (matches("^interval$|_cycles$", param->name))
        return RESOURCE_INTERVAL;
    const bool is_time =
        matches("(latency|timeout|_mhz)$", param->name) || matches("^cycles ", param->meaning);
    const bool is_shape = matches("(_size|(line|row|interleave)_bytes)$", param->name);
    const bool is_limit = matches("instructions$", param->name);
    return is_time || is_shape || is_limit ? NO_RESOURCE : RESOURCE_AMOUNT;
}
