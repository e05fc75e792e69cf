/* The kernels that only fragment shaders use: inputs and discard. */
#include "pipeline/shader/executor/kernels.h"

void interpolate_perspective(const operation *op)
{
    const warp *w = op->warp;
    interpolate_row(w, op->instruction->detail.varying.index, (const f32x8 *)w->weight1,
                    (const f32x8 *)w->weight2, op->result, op->group_count);
}

void interpolate_linear(const operation *op)
{
    interpolate_row(op->warp, op->instruction->detail.varying.index, op->sources[0], op->sources[1],
                    op->result, op->group_count);
}

static size_t varying_word(const operation *op, size_t vertex)
{
    return vertex * op->warp->binding->varying_stride + op->instruction->detail.varying.index;
}

void interpolate_flat(const operation *op)
{
    const size_t varying = op->instruction->detail.varying.index;
    if (is_routed(op->warp, varying)) {
        interpolate_routed(op->warp, varying, NULL, NULL, op->result);
        return;
    }
    const size_t word = varying_word(op, op->warp->binding->provoking_vertex);
    for (uint32_t g = 0; g < op->group_count; g++)
        op->result[g] = group_varying(op->warp, g, word);
}

/* b w / sum(b w) for one vertex. The varying is w, and the source the reciprocal of the sum. */
void linear_weight(const operation *op)
{
    const warp *w = op->warp;
    const uint32_t vertex = op->instruction->detail.varying.vertex;
    const f32x8 *weight = (const f32x8 *)(vertex == 1 ? w->weight1 : w->weight2);
    for (uint32_t g = 0; g < op->group_count; g++)
        op->result[g] =
            weight[g] * group_varying(w, g, varying_word(op, vertex)) * op->sources[0][g];
}

static void store_quad(const operation *op, uint32_t quad, f32x4 values)
{
    ((f32x4 *)op->result)[quad] = values;
}

/* origin + step x the column or row of each pixel */
ALWAYS_INLINE void store_coordinates(const operation *op, bool rows, float origin, float step)
{
    const warp_quad *quads = op->warp->quads;
    const i32x8 in_quad = rows ? (i32x8){0, 0, 1, 1, 0, 0, 1, 1} : (i32x8){0, 1, 0, 1, 0, 1, 0, 1};
    f32x8 *result = op->result;
    for (uint32_t g = 0, count = op->group_count; g < count; g++, quads += 2) {
        const i32x4 first = (i32x4){0} + (rows ? quads[0].y : quads[0].x);
        const i32x4 second = (i32x4){0} + (rows ? quads[1].y : quads[1].x);
        result[g] =
            origin + step * __builtin_convertvector(JOIN_HALVES(first, second) + in_quad, f32x8);
    }
}

void fragment_column(const operation *op)
{
    store_coordinates(op, false, 0, 1);
}

void fragment_row(const operation *op)
{
    store_coordinates(op, true, 0, 1);
}

void fragment_row_from_bottom(const operation *op)
{
    store_coordinates(op, true, (float)op->warp->binding->target_height - 1, -1);
}

void fragment_depth(const operation *op)
{
    const i32x8 *depth = (const i32x8 *)op->warp->depth;
    for (uint32_t g = 0; g < op->group_count; g++)
        op->result[g] = __builtin_convertvector(depth[g], f32x8) / (float)0xFFFFFF;
}

void fragment_face(const operation *op)
{
    for (uint32_t q = 0; q < 2 * op->group_count; q++)
        store_quad(op, q, (f32x4){1, 1, 1, 1} * (op->warp->quads[q].back_facing ? -1.0f : 1.0f));
}

void discard_negative(const operation *op)
{
    lane_mask negative = 0;
    for (uint32_t g = 0; g < op->group_count; g++)
        negative |= group_lanes(op->sources[0][g] < 0, g);
    op->warp->discarded |= negative & op->warp->active;
}
