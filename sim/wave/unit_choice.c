#include "sim/wave/unit_choice.h"

static bool unknown_unit(const gpu_clock *clock, const char *name, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const clock_unit *unit = clock->units; unit < clock->units + clock->unit_count; unit++) {
        if (!g_str_equal(unit->name, unit->type->name) && unit[-1].type != unit->type)
            g_strv_builder_add(builder, unit->type->name);
        g_strv_builder_add(builder, unit->name);
    }
    g_auto(GStrv) valid = g_strv_builder_end(builder);
    return unknown_word_error(error, "--wave-units", 0, "unit", name, (const char *const *)valid);
}

bool choose_units(const gpu_clock *clock, const char *list, unit_choice *choice, GError **error)
{
    g_auto(GStrv) names = list ? g_strsplit(list, ",", -1) : NULL;
    memset(choice->chosen, !names, sizeof choice->chosen);
    for (char **name = names; name && *name; name++) {
        bool found = false;
        g_strstrip(*name);
        for (uint32_t i = 0; i < clock->unit_count; i++)
            if (g_str_equal(*name, clock->units[i].name) ||
                g_str_equal(*name, clock->units[i].type->name))
                found = choice->chosen[i] = true;
        if (!found)
            return unknown_unit(clock, *name, error);
    }
    return true;
}
