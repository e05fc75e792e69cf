#include "sim/page/contents.h"
#include "sim/page/rows.h"
#include "sim/report/ports.h"

static int64_t cycles_of(const void *work)
{
    return ((const saved_work *)work)->counters[SAVED_CYCLES];
}

uint32_t slowest_frame(const saved_run *run)
{
    uint32_t slowest = run->first_frame;
    for (uint32_t frame = slowest; has_finished(run, frame); frame++)
        if (cycles_of(saved_frame(run, frame)) > cycles_of(saved_frame(run, slowest)))
            slowest = frame;
    return slowest;
}

static void put_row(json_writer *w, const saved_work *work)
{
    json_open(w, NULL, '[');
    json_put_number(w, NULL, work->frame);
    json_put_number(w, NULL, work->index);
    json_put_text(w, NULL, work->name);
    json_put_text(w, NULL, work->bottleneck);
    for (int c = 0; c < SAVED_COUNTERS; c++)
        json_put_number(w, NULL, MAX(work->counters[c], 0));
    json_close(w, ']');
}

static void put_table(json_writer *w, const char *key, GArray *all)
{
    g_autoptr(GArray) rows = g_array_copy(all);
    keep_heaviest_rows(rows, cycles_of);
    json_open(w, key, '{');
    json_put_number(w, "count", all->len);
    json_open(w, "columns", '[');
    for (const char *const *name = (const char *[]){"frame", "index", "name", "bottleneck", NULL};
         *name; name++)
        json_put_text(w, NULL, *name);
    for (int c = 0; c < SAVED_COUNTERS; c++)
        json_put_text(w, NULL, saved_counter_name(c));
    json_close(w, ']');
    json_open(w, "rows", '[');
    for (guint i = 0; i < rows->len; i++)
        put_row(w, &g_array_index(rows, saved_work, i));
    json_close(w, ']');
    json_close(w, '}');
}

void put_run(page *p, const saved_run *run)
{
    json_writer *w = page_data(p);
    json_put_tree(w, "stats", run->members);
    json_put_number(w, "finished_frames", run->finished_frames);
    put_table(w, "frames", run->frames);
    put_table(w, "draws", run->draws);
}

bool put_saved_picture(page *p, const char *key, diff_side *side, uint32_t frame, GError **error)
{
    if (!side_has_picture(side, frame) || !side_size(side, frame).width)
        return true;
    g_autoptr(picture) saved = side_take_picture(side, frame, error);
    if (saved)
        page_put_picture(p, key, saved);
    return saved != NULL;
}

static void put_type(json_writer *w, const unit_type *type)
{
    json_open(w, type->name, '{');
    json_put_text(w, "purpose", type->purpose);
    json_open(w, "parameters", '{');
    for (size_t i = 0; i < type->param_count; i++)
        json_put_text(w, type->params[i].name, type->params[i].meaning);
    json_close(w, '}');
    json_open(w, "counters", '{');
    for (size_t i = 0; i < type->counter_count; i++)
        json_put_text(w, type->counters[i].name, type->counters[i].meaning);
    json_close(w, '}');
    json_close(w, '}');
}

void put_glossary(page *p)
{
    json_writer *w = page_data(p);
    json_open(w, "glossary", '{');
    for (size_t i = 0; i < config_group_count(); i++)
        put_type(w, config_group(i));
    json_close(w, '}');
}

void put_wiring(page *p, const gpu *g)
{
    const gpu_clock *clock = gpu_get_clock(g);
    json_writer *w = page_data(p);
    json_open(w, "wiring", '[');
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        if (is_inner_link(link) || unit_at(link, PRODUCER_END) == NO_UNIT ||
            unit_at(link, CONSUMER_END) == NO_UNIT)
            continue;
        g_autofree char *port = port_name(clock, link, PRODUCER_END);
        json_open(w, NULL, '{');
        json_put_text(w, "from", clock->units[unit_at(link, PRODUCER_END)].name);
        json_put_text(w, "port", port);
        json_put_text(w, "to", clock->units[unit_at(link, CONSUMER_END)].name);
        json_put_text(w, "name", link->name);
        json_close(w, '}');
    }
    json_close(w, ']');
}
