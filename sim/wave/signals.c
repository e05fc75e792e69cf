#include "sim/wave/signals.h"

signal_list signal_list_new(layout *l)
{
    vcd_prepare();
    return (signal_list){.header = vcd_header_new(),
                         .scope = g_string_new(NULL),
                         .path = g_string_new(NULL),
                         .layout = l};
}

void signal_list_clear(signal_list *list)
{
    g_string_free(list->header, true);
    g_string_free(list->scope, true);
    g_string_free(list->path, true);
}

size_t signal_list_cycle_bytes(const signal_list *list)
{
    return list->header->len + list->most_bytes + 4 * (size_t)VCD_LONGEST_NUMBER;
}

void signal_list_enter(signal_list *list, const char *scope)
{
    g_string_append_printf(list->header, "$scope module %s $end\n", scope);
    g_string_append_printf(list->scope, "%s.", scope);
}

void signal_list_leave(signal_list *list)
{
    const char *outer_dot = memrchr(list->scope->str, '.', list->scope->len - 1);
    g_string_truncate(list->scope, outer_dot ? outer_dot + 1 - list->scope->str : 0);
    g_string_append(list->header,
                    outer_dot ? "$upscope $end\n" : "$upscope $end\n$enddefinitions $end\n");
}

layout_row signal_declare(signal_list *list, wave_signal *s, const char *name, signal_kind kind,
                          uint32_t bits)
{
    if (!s->code.length) {
        s->code = vcd_code_for(list->count++);
        list->most_bytes += VCD_LONGEST_NUMBER + (kind == SIGNAL_TEXT ? VCD_LONGEST_TEXT : 0);
    }
    vcd_declare(list->header, name, kind, bits, s->code);
    g_string_printf(list->path, "%s%s", list->scope->str, name);
    return (layout_row){list->path->str, list->path->str + list->scope->len, kind, bits,
                        STYLE_PLAIN};
}

void signal_show(signal_list *list, wave_signal *s, const char *name, signal_kind kind,
                 uint32_t bits)
{
    layout_add(list->layout, SECTION_UNITS, signal_declare(list, s, name, kind, bits));
}
