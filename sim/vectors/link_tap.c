#include "sim/vectors/link_tap.h"

#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "rtl_model/bench.h"
#include "sim/report/ports.h"

typedef struct {
    char *name;
    const fifo *link;
    bool gives_state;
} tap_point;

static void clear_point(void *point)
{
    g_free(((tap_point *)point)->name);
}

static void add_point(GArray *points, const char *unit, const char *port, const fifo *link)
{
    const tap_point point = {g_strjoin(".", unit, port, NULL), link, g_str_equal(port, "state")};
    g_array_append_val(points, point);
}

static void add_unit(GArray *points, const gpu_clock *clock, uint32_t unit)
{
    const char *name = clock->units[unit].name;
    for (int end = CONSUMER_END; end >= PRODUCER_END; end--)
        for (uint32_t i = 0; i < clock->link_count; i++) {
            const fifo *link = clock->links[i];
            const bool counts_credits = link->format->kind != FORMAT_STRUCT;
            if (counts_credits || unit_at(link, end) != unit ||
                (is_inner_link(link) && end == CONSUMER_END))
                continue;
            g_autofree char *port = port_name(clock, link, end);
            add_point(points, name, port, link);
            if (g_str_equal(port, "in") && starts_with_tag(link->format))
                add_point(points, name, "state", link);
        }
}

static GArray *list_points(const board *b)
{
    GArray *points = g_array_new(false, false, sizeof(tap_point));
    g_array_set_clear_func(points, clear_point);
    const chain *rasterizer = b->chain;
    add_point(points, RTL_TOP, "in", rasterizer->flows[0]->in);
    add_point(points, RTL_TOP, "state", rasterizer->flows[0]->in);
    add_point(points, RTL_TOP, "out", &rasterizer->flows[rasterizer->count - 1]->out);
    for (uint32_t unit = 0; unit < b->clock->unit_count; unit++)
        add_unit(points, b->clock, unit);
    return points;
}

GStrv link_tap_names(const board *b)
{
    g_autoptr(GArray) points = list_points(b);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (guint i = 0; i < points->len; i++)
        g_strv_builder_add(names, g_array_index(points, tap_point, i).name);
    return g_strv_builder_end(names);
}

static bool find_link(link_tap *tap, const board *b)
{
    g_autoptr(GArray) points = list_points(b);
    for (guint i = 0; i < points->len; i++) {
        const tap_point *point = &g_array_index(points, tap_point, i);
        if (g_str_equal(point->name, tap->name)) {
            tap->link = point->link;
            tap->gives_state = point->gives_state;
            return true;
        }
    }
    return false;
}

static void give(const link_tap *tap, const void *token)
{
    const token_layout *layout = tap->layout;
    const uint32_t *mask = token_mask(layout, token_level(layout, token));
    token_pack(layout, token, tap->words);
    for (uint32_t i = 0; i < layout->words; i++)
        tap->words[i] &= mask[i];
    tap->sink(tap->context, tap->words, mask);
}

static void observe(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    const link_tap *tap = context;
    const token_tag *token = fifo_popped(tap->link, now);
    if (token && !tap->gives_state)
        give(tap, token);
    else if (token && token->kind == MARKER_BEGIN)
        give(tap, &(state_load){true, token->slot, tap->board->work[token->slot].raster});
}

link_tap *link_tap_new(const board *b, const char *name, const char *asker, GError **error)
{
    g_autoptr(link_tap) tap = g_new0(link_tap, 1);
    tap->name = g_strdup(name);
    if (!find_link(tap, b)) {
        g_auto(GStrv) names = link_tap_names(b);
        unknown_word_error(error, asker, 0, "link", name, (const char *const *)names);
        return NULL;
    }
    tap->layout = token_layout_new(tap->gives_state ? state_load_format() : tap->link->format);
    tap->words = g_new0(uint32_t, tap->layout->words);
    return g_steal_pointer(&tap);
}

void link_tap_free(link_tap *tap)
{
    g_clear_pointer(&tap->layout, token_layout_free);
    g_free(tap->words);
    g_free(tap->name);
    g_free(tap);
}

bool link_tap_attach(link_tap *tap, const board *b, GError **error)
{
    if (!find_link(tap, b))
        return input_error(error, NULL, 0,
                           "%s is no link of this run; without a scene, model or trace, only the "
                           "rasterizer runs",
                           tap->name);
    tap->board = b;
    tap->probe = (probe){.observe = observe, .context = tap};
    clock_add_probe(b->clock, &tap->probe);
    return true;
}

void link_tap_detach(link_tap *tap)
{
    if (tap->board)
        clock_remove_probe(tap->board->clock, &tap->probe);
    tap->board = NULL;
}
