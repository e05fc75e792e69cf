#include "sim/wave/link_signals.h"

#include "pipeline/shader/core.h"

static void show_field(void *l, layout_row row)
{
    layout_add(l, SECTION_UNITS, row);
}

static void declare_data(link_signals *s, signal_list *list, const token_format *format,
                         const char *name)
{
    layout_begin_group(list->layout, name, GROUP_BULKY);
    token_signals_declare(&s->data, list, format, name, (row_sink){show_field, list->layout});
    layout_end_group(list->layout);
}

/* The queues between units are also shown together, but for those of the caches and the cores,
 * and those back to the first unit. */
static void add_to_overview(layout *l, layout_row fill, const gpu_clock *clock, const fifo *link)
{
    const clock_unit *from = &clock->units[unit_at(link, PRODUCER_END)];
    const clock_unit *to = &clock->units[unit_at(link, CONSUMER_END)];
    g_autofree char *label = g_strdup_printf("%s > %s /%u", from->name, to->name, link->capacity);
    fill.label = label;
    if (from != to && to != clock->units && from->type != &shader_type && to->type != &shader_type)
        layout_add(l, SECTION_FILLS, fill);
}

void link_signals_declare(link_signals *s, signal_list *list, const gpu_clock *clock,
                          const fifo *link, link_end end)
{
    static const char *const directions[] = {"_o", "_i"};
    const char *forth = is_inner_link(link) ? "" : directions[end];
    const char *back = is_inner_link(link) ? "" : directions[!end];
    g_autofree char *port = port_name(clock, link, end);
    g_autofree char *valid = g_strconcat(port, "_valid", forth, NULL);
    g_autofree char *ready = g_strconcat(port, "_ready", back, NULL);
    g_autofree char *data = g_strconcat(port, "_data", forth, NULL);
    g_autofree char *fill = g_strconcat(port, "_fill", NULL);
    g_autofree char *owner = g_strconcat(port, "_owner", NULL);
    /* The slot of a retirement may hold the next work by the time that it arrives. */
    s->has_owner = starts_with_tag(link->format) && !g_str_equal(link->name, "retirements");

    const bool is_new = !link_signals_are_declared(s);
    signal_show(list, &s->valid, valid, SIGNAL_UNSIGNED, 1);
    signal_show(list, &s->ready, ready, SIGNAL_UNSIGNED, 1);
    if (s->has_owner)
        signal_show(list, &s->owner, owner, SIGNAL_TEXT, 1);
    layout_row row =
        signal_declare(list, &s->fill, fill, SIGNAL_UNSIGNED, g_bit_storage(link->capacity));
    row.style = STYLE_ANALOG;
    layout_add(list->layout, SECTION_UNITS, row);
    if (is_new && s->has_owner)
        add_to_overview(list->layout, row, clock, link);
    if (link->format->kind == FORMAT_STRUCT) /* other links only count credits */
        declare_data(s, list, link->format, data);
}

void link_signals_clear(link_signals *s)
{
    token_signals_clear(&s->data);
}

/* "3:12" is triangle 12 of draw 3. */
static char *put_owner(char *at, const work_item *work, const token_tag *tag)
{
    static const char *const markers[] = {[TOKEN_DATA] = "",
                                          [MARKER_BEGIN] = "\\040begin",
                                          [MARKER_RELEASE] = "\\040release",
                                          [MARKER_END] = "\\040end"};
    if (work->kind != WORK_DRAW)
        return stpcpy(at, work_kind_name(work->kind));
    at = vcd_put_decimal(at, work->number);
    if (tag->vertices) {
        *at++ = ':';
        at = vcd_put_decimal(at, tag->primitive_id);
    }
    return stpcpy(at, tag->dead ? "\\040dead" : markers[tag->kind]);
}

static void set_owner(link_signals *s, changes *c, const gpu *g, const token_tag *tag)
{
    /* A slot's last token and its next work's first are never on a link in consecutive cycles. */
    const uint64_t key =
        !tag ? UINT64_MAX
             : (uint64_t)tag->primitive_id << 32 | tag->slot << 8 | tag->kind << 1 | tag->dead;
    if (!signal_changes(c, &s->owner, key))
        return;
    *c->at++ = 's';
    c->at = tag ? put_owner(c->at, gpu_work(g, tag->slot), tag) : stpcpy(c->at, NO_TEXT);
    c->at = vcd_put_code(c->at, s->owner.code);
}

void link_signals_set_token(link_signals *s, changes *c, const gpu *g, const void *token)
{
    s->token = token;
    set_bit(c, &s->valid, token);
    if (s->has_owner)
        set_owner(s, c, g, token);
    token_signals_set(&s->data, c, token);
}
