#include "rtl_model/bench.h"

#include "pipeline/chain.h"
#include "pipeline/inspect.h"

const bench_cut bench_cuts[BENCH_CUTS] = {{"setup", "binner"}, {"tile_walker", "hiz"}};

static const char *unit_of(const board *b, uint32_t index)
{
    return b->clock->units[b->chain->flows[index]->stage.unit_index].type->name;
}

static bool ends_unit(const board *b, uint32_t index)
{
    return index + 1 == b->chain->count || unit_of(b, index + 1) != unit_of(b, index);
}

GStrv bench_tops(const gpu_config *config)
{
    gpu *g = gpu_create(config);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add(names, RTL_TOP);
    for (uint32_t i = 0; i < gpu_board(g)->chain->count; i++)
        if (ends_unit(gpu_board(g), i))
            g_strv_builder_add(names, unit_of(gpu_board(g), i));
    gpu_destroy(g);
    return g_strv_builder_end(names);
}

const fifo *bench_fifo(const bench_link *link, const board *c_model)
{
    const flow *f = c_model->chain->flows[link->flow];
    return link->producer ? &f->out : f->in;
}

static void add_link(bench *b, const board *c_model, bench_link link)
{
    g_assert(b->link_count < MAX_BENCH_LINKS);
    link.layout = token_layout_new(bench_fifo(&link, c_model)->format);
    link.word = b->output_words;
    link.fed_word = b->input_words;
    b->output_words += link.layout->words;
    b->input_words += link.producer ? 0 : link.layout->words;
    b->links[b->link_count++] = link;
}

static void add_cut(bench *b, const board *c_model, uint32_t index)
{
    bench_link *leaving = &b->links[b->link_count - 1];
    const bench_cut *cut = bench_cuts;
    while (!g_str_equal(cut->after, leaving->producer))
        if (++cut == bench_cuts + BENCH_CUTS)
            g_error("the unit after %s needs an RTL twin, or a row in bench_cuts",
                    leaving->producer);
    leaving->port = g_strconcat("to_", cut->unit, NULL);
    add_link(b, c_model,
             (bench_link){.flow = index, .port = g_strconcat("from_", cut->unit, NULL)});
}

static void add_flow(bench *b, const board *c_model, uint32_t index)
{
    const char *unit = unit_of(c_model, index);
    const char *inner = ends_unit(c_model, index) ? NULL : c_model->chain->flows[index]->out.name;
    if (!b->link_count)
        add_link(b, c_model, (bench_link){.flow = index});
    else if (chain_is_cut_before(c_model->chain, index))
        add_cut(b, c_model, index);
    b->links[b->link_count - 1].consumer = unit;
    add_link(b, c_model, (bench_link){.producer = unit, .stage = inner, .flow = index});
}

bench *bench_new(const gpu_config *config, const char *top)
{
    bench *b = g_new(bench, 1);
    *b = (bench){.top = g_intern_string(top),
                 .input_words = BENCH_IN_DATA,
                 .output_words = BENCH_FIRST_DATA};
    gpu *g = gpu_create(config);
    for (uint32_t i = 0; i < gpu_board(g)->chain->count; i++)
        if (g_str_equal(top, RTL_TOP) || g_str_equal(top, unit_of(gpu_board(g), i)))
            add_flow(b, gpu_board(g), i);
    gpu_destroy(g);
    g_assert(b->links[0].layout); /* `top` is one of bench_tops */
    b->links[0].port = g_strdup("in");
    b->links[b->link_count - 1].port = g_strdup("out");

    for (bench_link *l = b->links; l < b->links + b->link_count; l++)
        l->name = l->producer ? g_strjoin(".", l->producer, l->stage ? l->stage : "out", NULL)
                              : g_strjoin(".", l->consumer, "in", NULL);
    b->state = token_layout_new(state_load_format());
    b->state_word = b->input_words;
    b->input_words += b->state->words;
    return b;
}

void bench_free(bench *b)
{
    for (uint32_t i = 0; i < b->link_count; i++) {
        g_free(b->links[i].name);
        g_free(b->links[i].port);
        token_layout_free(b->links[i].layout);
    }
    token_layout_free(b->state);
    g_free(b);
}
