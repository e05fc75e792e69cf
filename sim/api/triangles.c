/* The caller's triangles, as a stimulus for the rasterizer's rig. */
#include "pipeline/chain.h"
#include "pipeline/command/work.h"
#include "pipeline/memory/image.h"
#include "sim/api/model.h"

/* Window coordinates are divided by this, and the viewport multiplies them again, exactly. */
enum { WINDOW_SCALE = MAX_IMAGE_SIZE };

static raster_state state_of(const draw_settings *s, bool is_windowed)
{
    const float half_width = (float)s->width / 2, half_height = (float)s->height / 2;
    const bool half_z = is_windowed || s->half_z;
    draw_state draw = {
        .viewport = is_windowed
                        ? (viewport_state){.scale = {WINDOW_SCALE, WINDOW_SCALE}}
                        : (viewport_state){{half_width, -half_height}, {half_width, half_height}},
        .rasterizer = {.cull = s->cull,
                       .fill_front = s->fill,
                       .fill_back = s->fill,
                       .front_ccw = !s->clockwise,
                       .clip_half_z = half_z,
                       .bottom_edge_rule = s->bottom_ties}};
    draw.viewport.scale[2] = half_z ? 1 : 0.5F;
    draw.viewport.translate[2] = half_z ? 0 : 0.5F;
    return raster_state_derive(&draw, TOPOLOGY_TRIANGLES, s->width, s->height);
}

/* Returns the slot of a draw with the present state. */
static uint8_t open_draw(rastrum *model, bool is_windowed)
{
    stimulus *s = model->waiting;
    if (is_windowed != model->draw_is_windowed)
        stimulus_end_draw(s, 0);
    model->draw_is_windowed = is_windowed;
    if (!s->inputs->len || stimulus_input_at(s, s->inputs->len - 1)->token.tag.kind == MARKER_END) {
        const stimulus_input begin = {
            .token.tag = {.kind = MARKER_BEGIN, .slot = model->draws++ % MAX_WORK_SLOTS},
            .state = state_of(&model->draw, is_windowed)};
        g_array_append_val(s->inputs, begin);
    }
    return stimulus_input_at(s, s->inputs->len - 1)->token.tag.slot;
}

static int add_triangle(rastrum *model, const double *coordinates, bool is_windowed)
{
    call c = call_begin(model);
    f32x4 positions[3];
    for (int i = 0; i < 3; i++) {
        const double *v = coordinates + i * (is_windowed ? 3 : 4);
        const double scale = is_windowed ? 1.0 / WINDOW_SCALE : 1;
        positions[i] = (f32x4){(float)(v[0] * scale), (float)(v[1] * scale), (float)v[2],
                               is_windowed ? 1 : (float)v[3]};
    }
    const token_tag tag = {.slot = open_draw(model, is_windowed),
                           .vertices = 3,
                           .edges = ALL_EDGES,
                           .primitive_id = model->triangles++ & INT32_MAX};
    const stimulus_input added = {.token =
                                      assemble_primitive(tag, positions, (const float[]){1, 1, 1})};
    g_array_append_val(model->waiting->inputs, added);
    return (int)call_end(&c, tag.primitive_id);
}

int rastrum_add_window_triangle(rastrum *model, const double xyz[9])
{
    REQUIRE_GIVEN(model, xyz);
    return add_triangle(model, xyz, true);
}

int rastrum_add_clip_triangle(rastrum *model, const double xyzw[12])
{
    REQUIRE_GIVEN(model, xyzw);
    return add_triangle(model, xyzw, false);
}

static void keep_fragments(void *context, gpu_clock *clock G_GNUC_UNUSED, cycle now)
{
    rastrum *model = context;
    const chain *rasterizer = model->last_run->chain;
    const fragment_bundle *bundle =
        fifo_popped(&rasterizer->flows[rasterizer->count - 1]->out, now);
    if (!bundle || bundle->tag.kind != TOKEN_DATA || bundle->tag.dead)
        return;
    const quad_group *group = &bundle->group;
    for (uint32_t i = 0; i < group->count; i++)
        for (int lane = 0; lane < 4; lane++) {
            const rastrum_fragment fragment = {
                .triangle = (int32_t)bundle->tag.primitive_id,
                .x = group->tile_x * TILE_SIZE + QUAD_X(group->quads[i]) + lane % 2,
                .y = group->tile_y * TILE_SIZE + QUAD_Y(group->quads[i]) + lane / 2,
                .depth = (int32_t)bundle->pixels[i].depth[lane],
                .back_facing = bundle->tag.back_facing,
                .weight1 = bundle->pixels[i].weight1[lane],
                .weight2 = bundle->pixels[i].weight2[lane]};
            if (group->masks[i] >> lane & 1)
                result_queue_add(&model->fragments, &fragment, sizeof fragment);
        }
}

int rastrum_rasterize(rastrum *model)
{
    REQUIRE_GIVEN(model, true);
    if (!can_build(model))
        return -1;
    call c = call_begin(model);
    raster_rig_free(model->rig);
    stimulus_free(model->played);
    stimulus_end_draw(model->waiting, 0);
    model->played = model->waiting;
    model->waiting = stimulus_listed();
    model->draws = 0;
    model->rig = raster_rig_new(&model->config, model->played);

    const board *b = raster_rig_board(model->rig);
    probe fragments = {.observe = keep_fragments, .context = model};
    clock_add_probe(b->clock, &fragments);
    if (results_begin(model, b, &c.error) && !raster_rig_run(model->rig, NEVER))
        input_error(&c.error, NULL, 0, "the rasterizer is deadlocked");
    results_end(model, &c.error);
    clock_remove_probe(b->clock, &fragments);
    return (int)call_end(&c, 0);
}

int rastrum_next_fragment(rastrum *model, rastrum_fragment *fragment)
{
    REQUIRE_GIVEN(model, fragment);
    const rastrum_fragment *next = result_queue_take(&model->fragments, sizeof *next);
    *fragment = next ? *next : (rastrum_fragment){0};
    return next != NULL;
}
