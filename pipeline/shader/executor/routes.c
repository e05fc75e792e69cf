/* Inputs that depend on a quad's facing, or on its being a point: back colours and sprites. */
#include "pipeline/shader/executor/kernels.h"

enum { X, Y, SIZE, W };

typedef struct {
    const float *varyings;
    size_t stride;
    f32x4 weight1, weight2;
} quad_inputs;

static f32x4 interpolate_word(const quad_inputs *in, size_t word)
{
    const float *a = in->varyings + word;
    return LOW_HALF(
        interpolate(f32x8_splat(a[0]), f32x8_splat(a[in->stride]), f32x8_splat(a[2 * in->stride]),
                    JOIN_HALVES(in->weight1, in->weight1), JOIN_HALVES(in->weight2, in->weight2)));
}

/* All of a point has the weights of its centre, which in a polygon's corner may come of a cut. */
static f32x4 sprite_coordinate(const warp *w, size_t quad, quad_inputs in, uint32_t axis)
{
    if (axis > Y)
        return (f32x4){0} + (float)(axis == W);
    const varying_routes *routes = w->binding->routes;
    in.weight1 = ((const f32x4 *)w->weight1)[quad];
    in.weight2 = ((const f32x4 *)w->weight2)[quad];
    const size_t word = routes->place_word;
    const f32x4 ndc = interpolate_word(&in, word + axis) / interpolate_word(&in, word + W);
    const f32x4 centre = ndc * routes->viewport.scale[axis] + routes->viewport.translate[axis];
    const f32x4 pixel = axis == X ? (f32x4){0.5F, 1.5F, 0.5F, 1.5F} + (float)w->quads[quad].x
                                  : (f32x4){0.5F, 0.5F, 1.5F, 1.5F} + (float)w->quads[quad].y;
    const f32x4 offset = (pixel - centre) / interpolate_word(&in, word + SIZE);
    return axis == Y && routes->t_up ? 0.5F - offset : 0.5F + offset;
}

void interpolate_routed(const warp *w, size_t varying, const f32x8 *weight1, const f32x8 *weight2,
                        f32x8 *result)
{
    const shader_binding *binding = w->binding;
    const varying_routes *routes = binding->routes;
    const size_t back_word = routes->back_words[varying] ? routes->back_words[varying] : varying;
    for (size_t q = 0; q < w->width / 4; q++) {
        const warp_quad *quad = &w->quads[q];
        const size_t word = quad->back_facing ? back_word : varying;
        quad_inputs in = {.varyings = quad->varyings, .stride = binding->varying_stride};
        f32x4 *value = (f32x4 *)result + q;
        if (routes->is_sprite[varying] && routes->as_points[quad->back_facing]) {
            *value = sprite_coordinate(w, q, in, binding->program->varyings[varying].component);
        } else if (weight1) {
            in.weight1 = ((const f32x4 *)weight1)[q];
            in.weight2 = ((const f32x4 *)weight2)[q];
            *value = interpolate_word(&in, word);
        } else {
            const float flat = in.varyings[binding->provoking_vertex * in.stride + word];
            *value = (f32x4){flat, flat, flat, flat};
        }
    }
}
