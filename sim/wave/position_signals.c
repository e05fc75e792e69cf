#include "sim/wave/position_signals.h"

#include "sim/wave/link_signals.h"

static uint32_t first_output(const gpu_clock *clock, const stage *s)
{
    uint32_t index = 0;
    while (clock->links[index]->producer != s)
        index++;
    return index;
}

static void find_path(position_signals *s, const gpu_clock *clock)
{
    const stage *next = clock_find_link(clock, "command_processor", "work")->producer;
    const stage *end = clock_find_link(clock, "interpolator", "interpolate")->consumer;
    while (next != end) {
        g_assert(s->path_length < MAX_PATH_LINKS);
        const uint32_t link = s->path[s->path_length] = first_output(clock, next);
        s->path_length += starts_with_tag(clock->links[link]->format); /* lists name no slot */
        next = clock->links[link]->consumer;
    }
}

static void show(signal_list *list, wave_signal *s, const char *name, signal_kind kind,
                 uint32_t bits)
{
    layout_add(list->layout, SECTION_POSITION, signal_declare(list, s, name, kind, bits));
}

void position_signals_declare(position_signals *s, signal_list *list, const gpu_clock *clock)
{
    find_path(s, clock);
    show(list, &s->cycle, "cycle", SIGNAL_UNSIGNED, 64);
    show(list, &s->frame, "frame", SIGNAL_UNSIGNED, 32);
    show(list, &s->draw, "draw", SIGNAL_UNSIGNED, 32);
    show(list, &s->draw_name, "draw_name", SIGNAL_TEXT, 1);
    show(list, &s->triangle, "triangle", SIGNAL_UNSIGNED, 32);
}

static const token_tag *oldest_token(const position_signals *s, const gpu_clock *clock,
                                     const monitor *wires)
{
    for (uint32_t i = s->path_length; i-- > 0;) {
        const fifo *link = clock->links[s->path[i]];
        if (wires->links[s->path[i]].token)
            return wires->links[s->path[i]].token;
        if (!fifo_is_empty(link))
            return fifo_head(link);
    }
    return NULL;
}

static char *name_of(const work_item *work)
{
    if (!work)
        return g_strdup(NO_TEXT);
    if (work->kind != WORK_DRAW)
        return g_strconcat("(", work_kind_name(work->kind), ")", NULL);
    return vcd_escape(work->label);
}

void position_signals_sample(position_signals *s, changes *c, const gpu *g, const monitor *wires,
                             cycle now)
{
    const token_tag *tag = oldest_token(s, gpu_get_clock(g), wires);
    const work_item *work = tag ? gpu_work(g, tag->slot) : gpu_newest_work(g);
    const bool is_draw = work && work->kind == WORK_DRAW;
    set_vector(c, &s->cycle, now);
    set_vector(c, &s->frame, gpu_frame(g));
    set_optional(c, &s->draw, is_draw, is_draw ? work->number : 0);
    if (signal_changes(c, &s->draw_name, work ? work_origin(work) : 0)) {
        g_autofree char *name = name_of(work);
        c->at = vcd_put_text(c->at, name, s->draw_name.code);
    }
    set_optional(c, &s->triangle, tag && tag->vertices, tag ? tag->primitive_id : 0);
}
