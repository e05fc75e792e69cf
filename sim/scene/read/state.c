/* A draw's keys for the fixed-function units. Words are listed in the order of their enums. */
#include <string.h>

#include "sim/scene/read/reader.h"
#include "sim/scene/state_words.h"

#define STENCIL_KEYS "test", "reference", "read_mask", "write_mask", "fail", "depth_fail", "pass"

static bool read_switch(reader *r, const yaml_node *node, unsigned *choice)
{
    bool on = false;
    if (!yaml_boolean(node, &on, r->error))
        return false;
    if (node)
        *choice = on;
    return true;
}

static bool read_polygon_offset(reader *r, const yaml_node *node, rasterizer_state *state)
{
    return yaml_mapping(node, WORDS("factor", "units"), r->error) &&
           read_float(r, yaml_get(node, "factor"), -FLT_MAX, FLT_MAX, &state->offset_scale) &&
           read_float(r, yaml_get(node, "units"), -FLT_MAX, FLT_MAX, &state->offset_units);
}

static bool read_rasterizer(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    rasterizer_state *state = &draw->rasterizer;
    unsigned front_ccw = state->front_ccw;
    const bool read =
        yaml_choice(yaml_get(mapping, "cull"), WORDS(CULL_MODES), &draw->cull, r->error) &&
        read_switch(r, yaml_get(mapping, "double_sided"), &draw->two_sided) &&
        yaml_choice(yaml_get(mapping, "front_face"), WORDS("cw", "ccw"), &front_ccw, r->error) &&
        yaml_choice(yaml_get(mapping, "fill"), WORDS(FILL_MODES), &state->fill_front, r->error) &&
        read_float(r, yaml_get(mapping, "line_width"), 1, MAX_POINT_SIZE, &state->line_width) &&
        read_float(r, yaml_get(mapping, "point_size"), 1, MAX_POINT_SIZE, &state->point_size) &&
        read_polygon_offset(r, yaml_get(mapping, "polygon_offset"), state);
    state->front_ccw = front_ccw;
    state->fill_back = state->fill_front;
    return read;
}

static bool read_depth(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    const yaml_node *test = yaml_get(mapping, "depth_test");
    draw->depth_stencil.depth_test = !yaml_is(test, "none");
    return (!draw->depth_stencil.depth_test ||
            yaml_choice(test, WORDS(COMPARISONS, "none"), &draw->depth_stencil.depth_function,
                        r->error)) &&
           read_switch(r, yaml_get(mapping, "depth_write"), &draw->depth_write);
}

static bool read_stencil_face(reader *r, const yaml_node *node, stencil_face *face)
{
    const char *const *operations = WORDS("keep", "zero", "replace", "increment", "decrement",
                                          "increment_wrap", "decrement_wrap", "invert");
    return yaml_choice(yaml_get(node, "test"), WORDS(COMPARISONS), &face->function, r->error) &&
           read_byte(r, yaml_get(node, "reference"), &face->reference) &&
           read_byte(r, yaml_get(node, "read_mask"), &face->read_mask) &&
           read_byte(r, yaml_get(node, "write_mask"), &face->write_mask) &&
           yaml_choice(yaml_get(node, "fail"), operations, &face->fail, r->error) &&
           yaml_choice(yaml_get(node, "depth_fail"), operations, &face->depth_fail, r->error) &&
           yaml_choice(yaml_get(node, "pass"), operations, &face->pass, r->error);
}

static bool read_stencil(reader *r, const yaml_node *node, depth_stencil_state *state)
{
    const yaml_node *back = yaml_get(node, "back");
    if (!node || yaml_is(node, "none"))
        return true;
    if (!yaml_mapping(node, WORDS(STENCIL_KEYS, "back"), r->error) ||
        !yaml_mapping(back, WORDS(STENCIL_KEYS), r->error) ||
        !read_stencil_face(r, node, &state->front))
        return false;
    state->stencil_test = true;
    state->back = state->front;
    return read_stencil_face(r, back, &state->back);
}

static bool read_color_mask(reader *r, const yaml_node *node, uint8_t *mask)
{
    static const char channels[] = "rgba";
    if (!node)
        return true;
    *mask = 0;
    if (yaml_is(node, "none"))
        return true;
    if (node->kind != NODE_SCALAR || node->text[strspn(node->text, channels)])
        return yaml_expected(r->error, node, "none, or some of the letters rgba");
    for (int i = 0; channels[i]; i++)
        *mask |= (strchr(node->text, channels[i]) != NULL) << i;
    return true;
}

bool read_state(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    return read_rasterizer(r, mapping, draw) && read_depth(r, mapping, draw) &&
           read_stencil(r, yaml_get(mapping, "stencil"), &draw->depth_stencil) &&
           yaml_choice(yaml_get(mapping, "blend"), WORDS("none", "alpha", "add", "multiply"),
                       &draw->blend, r->error) &&
           read_color_mask(r, yaml_get(mapping, "color_mask"), &draw->color_mask);
}
