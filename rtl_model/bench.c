#include "rtl_model/bench.h"

#include "pipeline/chain.h"
#include "pipeline/inspect.h"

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

static void add_link(bench *b, const char *producer, const char *inner, const fifo *link)
{
    g_assert(b->link_count < MAX_BENCH_LINKS);
    bench_link *added = &b->links[b->link_count++];
    *added = (bench_link){.producer = producer,
                          .stage = inner,
                          .layout = token_layout_new(link->format),
                          .word = b->output_words};
    b->output_words += added->layout->words;
}

static void add_flow(bench *b, const board *c_model, uint32_t index)
{
    const flow *f = c_model->chain->flows[index];
    const char *unit = unit_of(c_model, index);
    if (!b->link_count) {
        b->first_flow = index;
        add_link(b, NULL, NULL, f->in);
    }
    b->links[b->link_count - 1].consumer = unit;
    add_link(b, unit, ends_unit(c_model, index) ? NULL : f->out.name, &f->out);
}

bench *bench_new(const gpu_config *config, const char *top)
{
    bench *b = g_new(bench, 1);
    *b = (bench){.top = g_intern_string(top), .output_words = BENCH_FIRST_DATA};
    gpu *g = gpu_create(config);
    for (uint32_t i = 0; i < gpu_board(g)->chain->count; i++)
        if (g_str_equal(top, RTL_TOP) || g_str_equal(top, unit_of(gpu_board(g), i)))
            add_flow(b, gpu_board(g), i);
    gpu_destroy(g);
    g_assert(b->links[0].layout); /* `top` is one of bench_tops */

    for (bench_link *l = b->links; l < b->links + b->link_count; l++)
        l->name = l->producer ? g_strjoin(".", l->producer, l->stage ? l->stage : "out", NULL)
                              : g_strjoin(".", l->consumer, "in", NULL);
    b->state = token_layout_new(state_load_format());
    b->state_word = BENCH_IN_DATA + b->links[0].layout->words;
    b->input_words = b->state_word + b->state->words;
    return b;
}

void bench_free(bench *b)
{
    for (uint32_t i = 0; i < b->link_count; i++) {
        g_free(b->links[i].name);
        token_layout_free(b->links[i].layout);
    }
    token_layout_free(b->state);
    g_free(b);
}
