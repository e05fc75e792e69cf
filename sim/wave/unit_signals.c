#include "sim/wave/unit_signals.h"

#include "sim/report/states.h"

bool write_state_colors(FILE *file, void *unused)
{
    (void)unused;
    static const char *const colors[] = {"", "?red3?", "?orange4?", "?green4?"};
    fputs("# The names and colours of states, for the GTKWave layout beside this file.\n", file);
    for (int state = 0; state < SHOWN_STATES; state++)
        fprintf(file, "%d %s%s\n", state, colors[state], SHOWN_STATE_NAMES[state]);
    return true;
}

void unit_signals_declare(unit_signals *s, signal_list *list, const gpu_clock *clock, uint32_t unit)
{
    for (uint32_t i = 0; i < clock->stage_count; i++)
        if (clock->stages[i]->unit_index == unit)
            s->stages[s->stage_count++] = i;
    g_assert(s->stage_count <= MAX_UNIT_STAGES);

    signal_declare(list, &s->state, "state", SIGNAL_TEXT, 1);
    layout_row row = signal_declare(list, &s->state_code, "state_code", SIGNAL_UNSIGNED, 2);
    row.style = STYLE_STATE;
    row.label = clock->units[unit].name;
    layout_add(list->layout, SECTION_STATES, row);
    row.label = "state";
    layout_add(list->layout, SECTION_UNITS, row);
    for (uint32_t i = 0; s->stage_count > 1 && i < s->stage_count; i++) {
        g_autofree char *name = g_strconcat(clock->stages[s->stages[i]]->name, "_state", NULL);
        signal_show(list, &s->stage_states[i], name, SIGNAL_TEXT, 1);
    }
}

/* A unit is in the highest state of its stages. */
void unit_signals_sample(unit_signals *s, changes *c, const monitor *wires)
{
    uint32_t highest = SHOWN_STARVED;
    for (uint32_t i = 0; i < s->stage_count; i++) {
        const uint32_t state = shown_state_of(wires->states[s->stages[i]]);
        highest = MAX(highest, state);
        if (s->stage_count > 1)
            set_name(c, &s->stage_states[i], SHOWN_STATE_NAMES, state);
    }
    set_name(c, &s->state, SHOWN_STATE_NAMES, highest);
    set_vector(c, &s->state_code, highest);
}
