#include "pipeline/rop/depth_stencil.h"

enum { STENCIL_MAX = 255 };

/* The wrapping operations leave stray high bits, which the write mask removes. */
static i32x4 operate(stencil_operation operation, i32x4 value, i32x4 reference)
{
    switch (operation) {
    case STENCIL_KEEP:
        break;
    case STENCIL_ZERO:
        return (i32x4){0};
    case STENCIL_REPLACE:
        return reference;
    case STENCIL_INCREMENT:
        return value + ((value < STENCIL_MAX) & 1);
    case STENCIL_DECREMENT:
        return value - ((value > 0) & 1);
    case STENCIL_INCREMENT_WRAP:
        return value + 1;
    case STENCIL_DECREMENT_WRAP:
        return value - 1;
    case STENCIL_INVERT:
        return ~value;
    }
    return value;
}

uint32_t stenciled_quad(const depth_stencil_state *state, bool back_facing, uint32_t *stored,
                        const uint32_t *depth, uint32_t covered)
{
    const stencil_face *face = back_facing ? &state->back : &state->front;
    const i32x4 live = i32x4_from_bits(covered);
    const i32x4 before = (i32x4)(*(const u32x4 *)stored >> DEPTH_BITS);
    const i32x4 reference = (i32x4){0} + face->reference;

    const i32x4 stencil_passed =
        LOW_HALF(compare_lanes(face->function, JOIN_HALVES(reference, reference) & face->read_mask,
                               JOIN_HALVES(before, before) & face->read_mask));
    const i32x4 passed = depth_quad(state, stored, depth, live & stencil_passed);

    i32x4 after = operate(face->fail, before, reference);
    after = i32x4_select(stencil_passed, operate(face->depth_fail, before, reference), after);
    after = i32x4_select(passed, operate(face->pass, before, reference), after);
    *(u32x4 *)stored ^= (u32x4)((before ^ after) & live & face->write_mask) << DEPTH_BITS;
    return i32x4_signs(passed);
}

static bool face_writes(const stencil_face *face)
{
    return face->write_mask && (face->fail != STENCIL_KEEP || face->depth_fail != STENCIL_KEEP ||
                                face->pass != STENCIL_KEEP);
}

bool depth_stencil_writes(const depth_stencil_state *state)
{
    return (state->depth_test && state->depth_write) ||
           (state->stencil_test && (face_writes(&state->front) || face_writes(&state->back)));
}
