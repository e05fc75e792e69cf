#include "sim/cosim/dut/triangle_file.h"

#include "pipeline/raster/state.h"

#define KEYS "vertices", "values", "pause", "burst", "ready", "stretch", "pixels"

static bool read_vertices(const yaml_node *node, dut_triangle *t, GError **error)
{
    if (!yaml_list(node, 3, 3, error))
        return false;
    for (int i = 0; i < 3; i++) {
        if (!yaml_list(&node->items[i], 2, 2, error))
            return false;
        for (int axis = 0; axis < 2; axis++) {
            const yaml_node *number = &node->items[i].items[axis];
            double pixels;
            if (!yaml_number(number, &pixels, error))
                return false;
            if (!(fabs(pixels) <= MAX_WINDOW_COORDINATE) ||
                pixels * SUBPIXELS != floor(pixels * SUBPIXELS))
                return yaml_expected(error, number, "pixels on the screen, in steps of 1/256");
            (axis ? t->y : t->x)[i] = (int32_t)(pixels * SUBPIXELS);
        }
    }
    return true;
}

static bool read_pattern(const yaml_node *node, ready_pattern *pattern, GError **error)
{
    if (!node)
        return true;
    if (node->kind != NODE_SCALAR ||
        !g_regex_match_simple("^(?=.*1)[01]{1,64}\\z", node->text, 0, 0))
        return yaml_expected(error, node, "up to 64 zeros and ones, not all zeros");
    pattern->bits = 0;
    for (pattern->length = 0; node->text[pattern->length]; pattern->length++)
        pattern->bits |= (uint64_t)(node->text[pattern->length] == '1') << pattern->length;
    return true;
}

static bool read_spans(const yaml_node *node, const dut_map *map, GArray *spans, GError **error)
{
    if (!yaml_list(node, 0, UINT32_MAX, error))
        return false;
    for (const yaml_node *item = node->items; item && item < node->items + node->count; item++) {
        uint32_t y, first, last;
        if (!yaml_list(item, 3, 3, error) ||
            !yaml_integer(&item->items[0], 0, map->size[1] - 1, &y, error) ||
            !yaml_integer(&item->items[1], 0, map->size[0] - 1, &first, error) ||
            !yaml_integer(&item->items[2], first, map->size[0] - 1, &last, error))
            return false;
        g_array_append_vals(spans, &(pixel_span){(int32_t)y, (int32_t)first, (int32_t)last}, 1);
    }
    return true;
}

static bool read_triangle(const yaml_node *node, const dut_map *map, dut_stimulus *s,
                          GError **error)
{
    dut_triangle t = {.values = (uint32_t)s->count, .ready = ALWAYS_READY};
    const yaml_node *vertices = yaml_get(node, "vertices"), *pixels = yaml_get(node, "pixels");
    if (!yaml_mapping(node, (const char *const[]){KEYS, NULL}, error))
        return false;
    if (!vertices)
        return yaml_error(error, node, "a triangle needs 'vertices'");
    if (!pixels != !s->spans)
        return yaml_error(error, node, "either every triangle has 'pixels', or none");
    t.first_span = pixels ? s->spans->len : 0;
    if (!read_vertices(vertices, &t, error) ||
        !yaml_integer(yaml_get(node, "values"), 0, UINT32_MAX, &t.values, error) ||
        !yaml_integer(yaml_get(node, "pause"), 0, 1000000, &t.pause, error) ||
        !yaml_boolean(yaml_get(node, "burst"), &t.starts_burst, error) ||
        !read_pattern(yaml_get(node, "ready"), &t.ready, error) ||
        !yaml_integer(yaml_get(node, "stretch"), 1, 1024, &t.ready.stretch, error) ||
        (pixels && !read_spans(pixels, map, s->spans, error)))
        return false;
    t.span_count = pixels ? s->spans->len - t.first_span : 0;
    dut_triangle admitted = t;
    if (!dut_admit(map, &admitted) || memcmp(t.x, admitted.x, sizeof t.x) != 0 ||
        memcmp(t.y, admitted.y, sizeof t.y) != 0)
        return yaml_error(error, vertices,
                          "the port map allows no such triangle: see its size, its sub-pixel bits "
                          "and its 'stimulus'");
    dut_stimulus_add(s, &t);
    return true;
}

bool triangle_file_read(const char *path, const dut_map *map, dut_stimulus *s, GError **error)
{
    *s = dut_stimulus_listed(NULL);
    g_autoptr(yaml_file) file = yaml_load(path, error);
    const yaml_node *list = file ? yaml_root(file) : NULL;
    if (!list || !yaml_list(list, 1, UINT32_MAX, error))
        return false;
    if (yaml_get(list->items, "pixels"))
        s->spans = g_array_new(false, false, sizeof(pixel_span));
    for (uint32_t i = 0; i < list->count; i++)
        if (!read_triangle(&list->items[i], map, s, error))
            return false;
    return true;
}

void append_vertices(GString *text, const dut_triangle *t)
{
    for (int i = 0; i < 3; i++)
        g_string_append_printf(text, "%s[%.14g, %.14g]", i ? ", " : "[",
                               (double)t->x[i] / SUBPIXELS, (double)t->y[i] / SUBPIXELS);
    g_string_append_c(text, ']');
}

void append_ready_pattern(GString *text, ready_pattern pattern)
{
    for (uint32_t i = 0; i < pattern.length; i++)
        g_string_append_c(text, '0' + (pattern.bits >> i & 1));
}

static void append_triangle(GString *text, const dut_triangle *t, const GArray *spans)
{
    append_vertices(g_string_append(text, "- {vertices: "), t);
    g_string_append_printf(text, ", values: %u%s", t->values,
                           t->starts_burst ? ", burst: true" : "");
    if (t->pause)
        g_string_append_printf(text, ", pause: %u", t->pause);
    if (t->ready.length > 1) {
        append_ready_pattern(g_string_append(text, ", ready: \""), t->ready);
        g_string_append_printf(text, "\", stretch: %u", t->ready.stretch);
    }
    if (spans)
        g_string_append(text, ",\n   pixels: [");
    for (uint32_t i = 0; spans && i < t->span_count; i++) {
        const pixel_span span = g_array_index(spans, pixel_span, t->first_span + i);
        g_string_append_printf(text, "%s[%d,%d,%d]", i ? "," : "", span.y, span.first, span.last);
    }
    g_string_append(text, spans ? "]}\n" : "}\n");
}

bool triangle_file_write(FILE *file, void *stimulus)
{
    const dut_stimulus *s = stimulus;
    g_autoptr(GString) text = g_string_new("# Triangles for rastrum cosim --dut.\n");
    if (s->spans)
        g_string_append(text, "# Their pixels are pinned, as [y, first x, last x].\n");
    for (uint64_t i = 0; i < s->count; i++)
        append_triangle(text, dut_triangle_at(s, i), s->spans);
    return fputs(text->str, file) >= 0;
}

void pin_burst(void *stimulus, const scoreboard *score)
{
    dut_stimulus *s = stimulus;
    for (const account *a = score->accounts; a < score->accounts + score->count; a++) {
        dut_triangle t = a->triangle;
        t.first_span = s->spans->len;
        for (int32_t y = a->box.y0; y <= a->box.y1; y++)
            for (int32_t x = a->box.x0; x <= a->box.x1; x++) {
                const int32_t first = x;
                while (account_has_drawn(a, x, y))
                    x++;
                if (x > first)
                    g_array_append_vals(s->spans, &(pixel_span){y, first, x - 1}, 1);
            }
        t.span_count = s->spans->len - t.first_span;
        dut_stimulus_add(s, &t);
    }
}
