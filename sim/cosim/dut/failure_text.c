#include "sim/cosim/dut/failure_text.h"

#include <inttypes.h>

#include "sim/cosim/dut/triangle_file.h"
#include "sim/util/text.h"

enum { MOST_PIXELS_LISTED = 6, MOST_TRIANGLES_LISTED = 6 };

static const char *const fault_words[] = {"missing", "extra", "doubled", "wrong-valued"};

const account *dut_failed_account(const dut_play *p)
{
    const scoreboard *score = &p->score;
    if (score->faults->len)
        return &score->accounts[g_array_index(score->faults, dut_fault, 0).account];
    return score->count ? &score->accounts[MAX(score->offered, 1) - 1] : NULL;
}

static void append_counts(GString *text, const dut_play *p)
{
    const char *separator = "";
    for (fault_kind kind = 0; kind < FAULT_KINDS; kind++) {
        const uint64_t count = p->score.fault_counts[kind];
        if (!count)
            continue;
        g_string_append_printf(text, "%s%s %s pixel%s", separator, grouped(count).text,
                               fault_words[kind], plural(count));
        separator = ", ";
    }
    if (!p->pixel_cycles)
        g_string_append(text, ": the design output nothing");
    else if (p->plan.stimulus->spans)
        g_string_append(text, ", against the baseline");
}

static void append_hang(GString *text, const dut_play *p)
{
    bool level;
    const dut_wire wire = feeder_awaited(&p->feeder, &level);
    g_autofree char *name = wire.width ? dut_wire_name(p->plan.map->ports, wire) : NULL;
    g_string_append_printf(text, "the design hangs: no progress from cycle %s to the timeout in %s",
                           grouped(p->last_progress).text, grouped(p->now).text);
    if (name)
        g_string_append_printf(text, ", waiting for %s to %s", name, level ? "rise" : "fall");
}

char *dut_failure_headline(const dut_play *p)
{
    GString *text = g_string_new(NULL);
    if (p->verdict == DUT_WRONG)
        append_counts(text, p);
    else if (p->verdict == DUT_HUNG)
        append_hang(text, p);
    else if (p->verdict == DUT_FLOODED)
        g_string_printf(text,
                        "the design hangs with pixels that never end: still coming in cycle %s",
                        grouped(p->now).text);
    else
        g_string_printf(text, "the design stopped in cycle %s: %s", grouped(p->now).text, p->halt);
    if (strstr(text->str, "did not converge"))
        g_string_append(text, " (a combinational loop never settles)");
    return g_strdelimit(g_string_free(text, false), "\n", ' ');
}

static void append_wrong_value(GString *text, const dut_play *p, const dut_fault *fault)
{
    const result_field *field = &p->plan.map->output.results[fault->result];
    const char *name = dut_result_words[field->kind];
    if (field->kind == RESULT_COLOR) {
        g_string_append_printf(text, ": color is 0x%" PRIx64 ", not 0x%" PRIx64, fault->found,
                               p->score.accounts[fault->account].fields.bits[FIELD_COLOR][0]);
        return;
    }
    g_string_append_printf(text, ": %s is %.9g, not within %.3g of %.9g", name,
                           dut_decode(field->format, field->lanes[0].width, 1, fault->found),
                           field->tolerance / field->step, fault->expected / field->step);
}

char *dut_failure_pixels(const dut_play *p)
{
    const scoreboard *score = &p->score;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(score->faults->len, MOST_PIXELS_LISTED); i++) {
        const dut_fault *fault = &g_array_index(score->faults, dut_fault, i);
        g_string_append_printf(text, "  (%d, %d) is %s", fault->x, fault->y,
                               fault_words[fault->kind]);
        if (fault->kind != FAULT_MISSING)
            g_string_append_printf(text, " in cycle %s", grouped(fault->cycle).text);
        if (p->plan.stimulus->count > 1)
            g_string_append_printf(text, ", of triangle %s",
                                   grouped(score->accounts[fault->account].number).text);
        if (fault->kind == FAULT_VALUE)
            append_wrong_value(text, p, fault);
        g_string_append_c(text, '\n');
    }
    if (scoreboard_faults(score) > MOST_PIXELS_LISTED)
        g_string_append(text, "  ...\n");
    return g_string_free(text, false);
}

static void append_ports(GString *text, const dut_map *map, const dut_triangle *t)
{
    dut_fields fields;
    dut_fields_of(map, t, &fields);
    g_string_append(text, "\n    ");
    for (uint32_t i = 0; i < map->input.field_count; i++) {
        const input_field *field = &map->input.fields[i];
        const bool by_beat = field->index == EACH_BEAT && field->kind < FIELD_MIN_X;
        if (field->kind >= FIELD_INDEX)
            continue;
        g_autofree char *name = dut_wire_name(map->ports, field->wire);
        g_string_append_printf(text, " %s=", name);
        for (uint32_t beat = 0; beat < (by_beat ? 3U : 1U); beat++)
            g_string_append_printf(text, "%s0x%" PRIx64, beat ? "," : "",
                                   fields.bits[field->kind][by_beat ? beat : field->index % 3] &
                                       ones(field->wire.width));
    }
}

char *dut_case_text(const dut_map *map, const dut_stimulus *s)
{
    GString *text = g_string_new(NULL);
    for (uint64_t i = 0; i < MIN(s->count, MOST_TRIANGLES_LISTED); i++) {
        const dut_triangle *t = dut_triangle_at(s, i);
        g_string_append_printf(text, "  %" PRIu64 ": ", i);
        append_vertices(text, t);
        g_string_append(text, !dut_area(t)               ? ", no area"
                              : dut_is_clockwise(map, t) ? ", cw"
                                                         : ", ccw");
        if (t->ready.length > 1 && map->output.ready.width)
            append_ready_pattern(g_string_append(text, ", output ready as "), t->ready);
        if (t->ready.length > 1 && map->output.ready.width && t->ready.stretch > 1)
            g_string_append_printf(text, " for %u cycles each", t->ready.stretch);
        append_ports(text, map, t);
        g_string_append_c(text, '\n');
    }
    if (s->count > MOST_TRIANGLES_LISTED)
        g_string_append(text, "  ...\n");
    return g_string_free(text, false);
}
