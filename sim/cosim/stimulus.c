#include "sim/cosim/stimulus.h"

stimulus *stimulus_random(uint64_t triangles, uint64_t seed)
{
    stimulus *s = g_new(stimulus, 1);
    *s = (stimulus){.triangles = triangles, .seed = seed};
    return s;
}

stimulus *stimulus_listed(void)
{
    stimulus *s = g_new0(stimulus, 1);
    s->inputs = g_array_new(false, false, sizeof(stimulus_input));
    s->stalls = g_array_new(false, false, sizeof(output_stall));
    return s;
}

void stimulus_free(stimulus *s)
{
    if (s && s->inputs) {
        g_array_unref(s->inputs);
        g_array_unref(s->stalls);
    }
    g_free(s);
}

uint64_t stimulus_primitives(const stimulus *s)
{
    uint64_t count = 0;
    for (size_t i = 0; i < s->inputs->len; i++)
        count += stimulus_input_at(s, i)->token.tag.kind == TOKEN_DATA;
    return count;
}

/* Field by field, as padding may differ. */
static bool is_same_value(const token_format *format, const char *a, const char *b)
{
    if (format->kind != FORMAT_STRUCT)
        return memcmp(a, b, format->size) == 0;
    for (const token_field *field = format->fields; field < format->fields + format->count; field++)
        for (uint32_t i = 0; i < field->elements; i++) {
            const size_t offset = field->offset + i * field->format()->size;
            if (!is_same_value(field->format(), a + offset, b + offset))
                return false;
        }
    return true;
}

static bool is_same_input(const stimulus_input *a, const stimulus_input *b)
{
    return a->at == b->at &&
           is_same_value(assembled_primitive_format(), (const char *)&a->token,
                         (const char *)&b->token) &&
           is_same_value(raster_state_format(), (const char *)&a->state, (const char *)&b->state);
}

bool stimulus_equal(const stimulus *a, const stimulus *b)
{
    if (a->inputs->len != b->inputs->len || a->stalls->len != b->stalls->len)
        return false;
    for (size_t i = 0; i < a->inputs->len; i++)
        if (!is_same_input(stimulus_input_at(a, i), stimulus_input_at(b, i)))
            return false;
    return !a->stalls->len ||
           memcmp(a->stalls->data, b->stalls->data, a->stalls->len * sizeof(output_stall)) == 0;
}

void stimulus_end_draw(stimulus *s, cycle at)
{
    const token_tag *last =
        s->inputs->len ? &stimulus_input_at(s, s->inputs->len - 1)->token.tag : NULL;
    if (!last || last->kind == MARKER_END)
        return;
    const stimulus_input end = {.token.tag = {.kind = MARKER_END, .slot = last->slot}, .at = at};
    g_array_append_val(s->inputs, end);
}

static cycle since(cycle start, cycle time)
{
    return later(time, start) - start;
}

void stimulus_start_at(stimulus *s, cycle start)
{
    for (size_t i = 0; i < s->inputs->len; i++)
        stimulus_input_at(s, i)->at = since(start, stimulus_input_at(s, i)->at);
    guint kept = 0;
    for (size_t i = 0; i < s->stalls->len; i++) {
        const output_stall stall = *stimulus_stall_at(s, i);
        if (stall.until > start)
            *stimulus_stall_at(s, kept++) =
                (output_stall){since(start, stall.from), since(start, stall.until)};
    }
    g_array_set_size(s->stalls, kept);
}

three_floats spread_over_lanes(const float *values, uint32_t vertices)
{
    const float last = values[vertices - 1];
    return canonical_f32x4((three_floats){values[0], values[vertices > 1], last, last});
}

assembled_primitive assemble_primitive(token_tag tag, const f32x4 *positions,
                                       const float *point_sizes)
{
    assembled_primitive p = {
        .tag = tag,
        .extras = {{0, 1, 0, 0}, {0, 0, 1, 1}, spread_over_lanes(point_sizes, tag.vertices)}};
    for (int lane = 0; lane < 4; lane++) {
        const int vertex = MIN(lane, tag.vertices - 1);
        const f32x4 position = canonical_f32x4(positions[vertex]);
        p.x[lane] = position[0];
        p.y[lane] = position[1];
        p.z[lane] = position[2];
        p.w[lane] = position[3];
    }
    return p;
}
