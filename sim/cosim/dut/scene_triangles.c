#include "sim/cosim/dut/scene_triangles.h"

#include "pipeline/command/work.h"
#include "pipeline/kernel/link_watch.h"
#include "sim/cosim/c_model.h"

enum { MOST_TRIANGLES = 1 << 22 };

typedef struct {
    probe probe;
    link_watch link;
    const work_item *work;
    const dut_map *map;
    dice dice;
    dut_triangle last;
    dut_stimulus *stimulus;
    scene_changes *changes;
} recorder;

static void add_triangle(recorder *r, const window_primitive *p)
{
    const dut_map *map = r->map;
    const work_item *work = &r->work[p->tag.slot];
    const double scale =
        fmin(1, fmin((double)map->size[0] / work->width, (double)map->size[1] / work->height));
    dut_roll_timing(&r->dice, &r->last);
    dut_triangle t = r->last;
    bool is_outside = false;
    for (int i = 0; i < 3; i++) {
        const int32_t y =
            map->conventions.y_up ? (int32_t)work->height * SUBPIXELS - p->y[i] : p->y[i];
        const int32_t overhang = (int32_t)map->limits.overhang * SUBPIXELS;
        t.x[i] = (int32_t)lrint(p->x[i] * scale);
        t.y[i] = (int32_t)lrint(y * scale);
        is_outside |= MIN(t.x[i], t.y[i]) < -overhang ||
                      t.x[i] >= (int32_t)map->size[0] * SUBPIXELS + overhang ||
                      t.y[i] >= (int32_t)map->size[1] * SUBPIXELS + overhang;
    }
    if (r->stimulus->count == MOST_TRIANGLES || !dut_admit(map, &t)) {
        r->changes->left_out++;
        return;
    }
    r->changes->moved += is_outside;
    dut_stimulus_add(r->stimulus, &t);
}

static void observe(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now G_GNUC_UNUSED)
{
    recorder *r = context;
    const window_primitive *p = link_watch_pushed(&r->link);
    if (p && p->tag.kind == TOKEN_DATA && !p->tag.dead)
        add_triangle(r, p);
}

bool scene_triangles(input *in, const gpu_config *config, const dut_map *map, uint64_t seed,
                     dut_stimulus *s, scene_changes *changes, GError **error)
{
    *s = dut_stimulus_listed(NULL);
    recorder r = {.probe = {.observe = observe, .context = &r},
                  .map = map,
                  .dice = {seed},
                  .last.ready = ALWAYS_READY,
                  .stimulus = s,
                  .changes = changes};
    g_auto(c_model) model = c_model_new(config, (cosim_input){.commands = in});
    r.work = model.board->work;
    r.link = link_watch_start(clock_find_link(model.board->clock, "setup", "expand"));
    clock_add_probe(model.board->clock, &r.probe);
    return c_model_play(&model, "Gathering triangles", NEVER, error);
}
