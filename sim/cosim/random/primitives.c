#include "sim/cosim/random/primitives.h"

clip_primitive random_primitive(dice *d, const raster_state *state, uint8_t slot)
{
    token_tag tag = {.slot = slot, .vertices = one_in(d, 6) ? roll_between(d, 1, 2) : 3};
    tag.primitive_id = (uint32_t)roll(d);
    tag.attributes = roll_below(d, 1U << 22);
    const viewport_state *v = &state->viewport;
    f32x4 positions[3];
    float sizes[3];
    for (int i = 0; i < 3; i++) {
        const double w = one_in(d, 20) ? roll_signed(d, -120, 120) : roll_magnitude(d, -2, 2);
        const double x = roll_real(d, state->bounds.x0 - 2, state->bounds.x1 + 2);
        const double y = roll_real(d, state->bounds.y0 - 2, state->bounds.y1 + 2);
        positions[i] =
            (f32x4){(x - v->translate[0]) / v->scale[0] * w,
                    (y - v->translate[1]) / v->scale[1] * w, roll_real(d, -0.1, 1.05) * w, w};
        sizes[i] = (float)roll_magnitude(d, 0, 2);
    }
    return assemble_primitive(tag, positions, sizes);
}
