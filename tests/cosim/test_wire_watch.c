#include <criterion/criterion.h>

#include "pipeline/chain.h"
#include "pipeline/kernel/monitor.h"
#include "pipeline/kernel/wire_watch.h"
#include "sim/cosim/c_model.h"
#include "sim/scene/scene.h"

typedef struct {
    probe probe;
    monitor monitor;
    uint32_t count;
    wire_watch watches[MAX_CHAIN_FLOWS + 1];
    uint64_t differences, stalls;
} comparison;

static void observe(void *context, gpu_clock *clock, cycle now)
{
    comparison *c = context;
    monitor_read(&c->monitor, clock, now);
    for (wire_watch *w = c->watches; w < c->watches + c->count; w++) {
        uint32_t index = 0;
        while (clock->links[index] != w->link)
            index++;
        const link_wires expected = c->monitor.links[index];
        wire_watch_read(w, now);
        c->differences +=
            w->ready != expected.ready || (w->valid ? w->token : NULL) != expected.token;
        c->stalls += w->valid && !w->ready;
    }
}

static void expect_same_wires(const gpu_config *config, cosim_input source)
{
    g_autofree comparison *c = g_new0(comparison, 1);
    g_auto(c_model) model = c_model_new(config, source);
    gpu_clock *clock = model.board->clock;
    const chain *flows = model.board->chain;
    c->watches[c->count++] = wire_watch_start(clock, flows->flows[0]->in);
    for (uint32_t i = 0; i < flows->count; i++)
        c->watches[c->count++] = wire_watch_start(clock, &flows->flows[i]->out);
    c->probe = (probe){.observe = observe, .context = c};
    clock_add_probe(clock, &c->probe);
    cr_assert(c_model_play(&model, "", NEVER, &(GError *){NULL}));
    cr_expect_eq(c->differences, 0);
    cr_expect_gt(c->stalls, 0);
}

/* So lockstep holds the RTL to the wires that waveforms show. */
Test(wire_watch, equals_the_monitor_on_the_rasterizer_s_links)
{
    g_autoptr(stimulus) random = stimulus_random(1000, 3);
    g_autoptr(input) s = scene_as_input(scene_load(NULL, (scene_extent){96, 64, 1}, true, NULL));
    gpu_config config = config_default();
    for (int round = 0; round < 2; round++) {
        expect_same_wires(&config, (cosim_input){.stimulus = random});
        expect_same_wires(&config, (cosim_input){.commands = s});
        *config_find(&config, "early_z.enabled", NULL) = false;
        *config_find(&config, "rop.count", NULL) = MAX_ROPS;
        *config_find(&config, "divider.interval", NULL) = 3;
        *config_find(&config, "interpolator.fifo_depth", NULL) = 1;
    }
}
