#include "sim/wave/position_signals.h"

#include "sim/wave/link_signals.h"

static void show(signal_list *list, wave_signal *s, const char *name, signal_kind kind,
                 uint32_t bits)
{
    layout_add(list->layout, SECTION_POSITION, signal_declare(list, s, name, kind, bits));
}

void position_signals_declare(position_signals *s, signal_list *list, const gpu *g)
{
    s->path = gpu_token_path(g);
    show(list, &s->cycle, "cycle", SIGNAL_UNSIGNED, 64);
    show(list, &s->frame, "frame", SIGNAL_UNSIGNED, 32);
    show(list, &s->draw, "draw", SIGNAL_UNSIGNED, 32);
    show(list, &s->draw_name, "draw_name", SIGNAL_TEXT, 1);
    show(list, &s->triangle, "triangle", SIGNAL_UNSIGNED, 32);
}

static const token_tag *oldest_token(const position_signals *s, const gpu_clock *clock,
                                     const monitor *wires)
{
    for (uint32_t i = s->path.length - 1; i-- > 0;) { /* from early_z's input back */
        const uint32_t link = s->path.links[i];
        if (wires->links[link].token)
            return wires->links[link].token;
        if (!fifo_is_empty(clock->links[link]))
            return fifo_head(clock->links[link]);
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
