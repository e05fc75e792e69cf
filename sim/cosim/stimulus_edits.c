#include "sim/cosim/stimulus_edits.h"

static token_kind kind_at(const stimulus *s, size_t index)
{
    return stimulus_input_at(s, index)->token.tag.kind;
}

/* Whether an input of this kind is the last of a part. */
static bool ends_part(token_kind kind, stimulus_part part)
{
    return part == PART_WORK ? kind == MARKER_END : kind == TOKEN_DATA || kind == MARKER_RELEASE;
}

size_t count_parts(const stimulus *s, stimulus_part part)
{
    if (part == PART_STALL)
        return s->stalls->len;
    size_t count = 0;
    for (size_t i = 0; i < s->inputs->len; i++)
        count += ends_part(kind_at(s, i), part);
    return count;
}

static stimulus *copy_stalls(const stimulus *s)
{
    stimulus *copy = stimulus_listed();
    g_array_append_vals(copy->stalls, s->stalls->data, s->stalls->len);
    return copy;
}

static void copy_inputs(stimulus *copy, const stimulus *s, size_t first, size_t count)
{
    if (count)
        g_array_append_vals(copy->inputs, stimulus_input_at(s, first), count);
}

stimulus *copy_stimulus(const stimulus *s)
{
    stimulus *copy = copy_stalls(s);
    copy_inputs(copy, s, 0, s->inputs->len);
    return copy;
}

stimulus *without_parts(const stimulus *s, stimulus_part part, size_t first, size_t count)
{
    if (part == PART_STALL) {
        stimulus *copy = copy_stimulus(s);
        g_array_remove_range(copy->stalls, first, count);
        return copy;
    }
    stimulus *copy = copy_stalls(s);
    size_t number = 0;
    for (size_t i = 0; i < s->inputs->len; i++) {
        const bool ends = ends_part(kind_at(s, i), part);
        const bool in_a_part = ends || part == PART_WORK;
        if (!in_a_part || number < first || number >= first + count)
            copy_inputs(copy, s, i, 1);
        number += ends;
    }
    return copy;
}

stimulus *last_primitives(const stimulus *s, uint64_t primitives)
{
    size_t first = s->inputs->len;
    while (first && primitives)
        primitives -= kind_at(s, --first) == TOKEN_DATA;
    if (!first)
        return copy_stimulus(s);
    size_t begin = first;
    while (kind_at(s, begin) != MARKER_BEGIN)
        begin--;
    stimulus *copy = copy_stalls(s);
    copy_inputs(copy, s, begin, 1);
    copy_inputs(copy, s, first, s->inputs->len - first);
    stimulus_start_at(copy, later(stimulus_input_at(s, first)->at, 1) - 1);
    return copy;
}

stimulus *cut_short(const stimulus *s, cycle last)
{
    stimulus *copy = stimulus_listed();
    for (size_t i = 0; i < s->inputs->len && stimulus_input_at(s, i)->at <= last; i++)
        copy_inputs(copy, s, i, 1);
    stimulus_end_draw(copy, last + 1);
    for (size_t i = 0; i < s->stalls->len && stimulus_stall_at(s, i)->from <= last; i++) {
        output_stall stall = *stimulus_stall_at(s, i);
        stall.until = earlier(stall.until, last + 1);
        g_array_append_val(copy->stalls, stall);
    }
    return copy;
}

stimulus *without_gaps(const stimulus *s)
{
    stimulus *copy = copy_stimulus(s);
    for (size_t i = 0; i < copy->inputs->len; i++)
        stimulus_input_at(copy, i)->at = 0;
    return copy;
}

stimulus *with_one_stall(const stimulus *s, cycle until)
{
    stimulus *copy = without_gaps(s);
    g_array_set_size(copy->stalls, until > 0);
    if (until)
        *stimulus_stall_at(copy, 0) = (output_stall){0, until};
    return copy;
}

static int compare_times(const void *a, const void *b)
{
    const cycle first = **(cycle *const *)a;
    const cycle second = **(cycle *const *)b;
    return (first > second) - (first < second);
}

stimulus *with_short_waits(const stimulus *s, cycle longest)
{
    stimulus *copy = copy_stimulus(s);
    g_autoptr(GPtrArray) times = g_ptr_array_new();
    for (size_t i = 0; i < copy->inputs->len; i++)
        g_ptr_array_add(times, &stimulus_input_at(copy, i)->at);
    for (size_t i = 0; i < copy->stalls->len; i++) {
        g_ptr_array_add(times, &stimulus_stall_at(copy, i)->from);
        g_ptr_array_add(times, &stimulus_stall_at(copy, i)->until);
    }
    g_ptr_array_sort(times, compare_times);
    cycle was = 0, is = 0;
    for (guint i = 0; i < times->len; i++) {
        cycle *time = times->pdata[i];
        is += earlier(*time - was, longest);
        was = *time;
        *time = is;
    }
    return copy;
}

stimulus *only_markers(const stimulus *s, size_t count, cycle until)
{
    stimulus *copy = with_one_stall(s, until);
    size_t begin = 0;
    while (kind_at(s, begin) != MARKER_BEGIN)
        begin++;
    g_array_remove_range(copy->inputs, 0, begin);
    g_array_set_size(copy->inputs, 1);
    const stimulus_input release = {
        .token.tag = {.kind = MARKER_RELEASE, .slot = stimulus_input_at(copy, 0)->token.tag.slot}};
    for (size_t i = 0; i < count; i++)
        g_array_append_val(copy->inputs, release);
    stimulus_end_draw(copy, 0);
    return copy;
}
