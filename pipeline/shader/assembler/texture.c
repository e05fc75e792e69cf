#include "pipeline/shader/assembler/texture.h"

#include "pipeline/texture/view.h"

enum { X, Y, Z, W };

bool texture_reads(const tgsi_statement *statement, uint32_t source, uint32_t channel)
{
    if (channel < target_dimensions(statement->target))
        return true;
    if (source != 0)
        return false;
    if (channel == W)
        return statement->opcode != OP_TEX && statement->opcode != OP_TXD;
    return channel == Z && target_is_shadow(statement->target);
}

static ir_operand binary(ir_program *ir, opcode op, ir_operand a, ir_operand b)
{
    return build_arithmetic(ir, op, a, b, NO_OPERAND);
}

static ir_node request_of(const texture_statement *t, lod_mode mode)
{
    return (ir_node){
        .opcode = OP_TEX,
        .finish = t->masked ? FINISH_MASKED : 0,
        .detail.texture = {(uint8_t)t->statement->sampler, mode, .target = t->statement->target},
    };
}

/* The component of `vector` on the axis along which `direction` is longest. */
static ir_operand on_major_axis(ir_program *ir, const ir_operand *direction,
                                const ir_operand *vector)
{
    const ir_operand y = absolute_operand(direction[Y]), z = absolute_operand(direction[Z]);
    const ir_operand y_leads = binary(ir, OP_FSGE, y, z);
    const ir_operand rest = build_arithmetic(ir, OP_UCMP, y_leads, vector[Y], vector[Z]);
    const ir_operand x_leads =
        binary(ir, OP_FSGE, absolute_operand(direction[X]), binary(ir, OP_MAX, y, z));
    return build_arithmetic(ir, OP_UCMP, x_leads, vector[X], rest);
}

/* The square of a gradient's length in texels. On a cube, `face_scale` is 1 / the major component
 * m of the direction p, and a step d moves the place on the face by (d - p dm / m) / 2m. */
static ir_operand squared_length(ir_program *ir, const texture_statement *t, const ir_operand *step,
                                 const ir_operand *size, ir_operand face_scale)
{
    const ir_operand *at = t->sources[0];
    const bool cube = t->statement->target == TARGET_CUBE;
    const ir_operand growth =
        cube ? binary(ir, OP_MUL, on_major_axis(ir, at, step), face_scale) : NO_OPERAND;
    ir_operand sum = NO_OPERAND;
    for (uint32_t c = 0; c < target_dimensions(t->statement->target); c++) {
        const ir_operand moved =
            cube ? build_arithmetic(ir, OP_MAD, ir_negated(at[c]), growth, step[c]) : step[c];
        const ir_operand texels = binary(ir, OP_MUL, moved, size[c]);
        sum = build_arithmetic(ir, c ? OP_MAD : OP_MUL, texels, texels, sum);
    }
    return sum;
}

/* As the sampler takes it, so that a quad's own gradients give the level that TEX does. */
static ir_operand half_logarithm(ir_program *ir, ir_operand x)
{
    const ir_operand bits = binary(ir, OP_UADD, x, immediate_bits(-immediate_float(1).index));
    const ir_operand steps =
        binary(ir, OP_ISHR, bits, immediate_bits(__FLT_MANT_DIG__ - WEIGHT_BITS));
    return binary(ir, OP_MUL, binary(ir, OP_I2F, steps, NO_OPERAND),
                  immediate_float(1.0f / WEIGHT_ONE));
}

/* A request has no room for gradients, so the shader asks for the size and finds the level. */
static ir_operand lod_of_gradients(ir_program *ir, const texture_statement *t)
{
    ir_node query = request_of(t, LOD_EXPLICIT);
    query.detail.texture.asks_size = true;
    ir_operand size[4], face_scale = NO_OPERAND;
    build_vector(ir, query, size);
    if (t->statement->target == TARGET_CUBE) {
        face_scale =
            binary(ir, OP_RCP, on_major_axis(ir, t->sources[0], t->sources[0]), NO_OPERAND);
        size[X] = size[Y] = size[Z] =
            binary(ir, OP_MUL, size[X], binary(ir, OP_MUL, face_scale, immediate_float(0.5f)));
    }
    const ir_operand across = squared_length(ir, t, t->sources[1], size, face_scale);
    const ir_operand down = squared_length(ir, t, t->sources[2], size, face_scale);
    return half_logarithm(ir, binary(ir, OP_MAX, across, down));
}

static lod_mode lod_mode_of(opcode op, shader_stage stage)
{
    if (op == OP_TXL || op == OP_TXD || stage == SHADER_VERTEX)
        return LOD_EXPLICIT;
    return op == OP_TXB ? LOD_BIASED : LOD_IMPLICIT;
}

void build_sample(ir_program *ir, const texture_statement *t, ir_operand texel[4])
{
    static const int places[] = {[X] = 0, [Y] = 1, [Z] = MAX_SOURCES};
    const opcode op = t->statement->opcode;
    const ir_operand *at = t->sources[0];
    ir_node request = request_of(t, lod_mode_of(op, t->stage));
    for (uint32_t c = X; c <= Z; c++)
        if (texture_reads(t->statement, 0, c))
            request.sources[places[c]] =
                build_in_register(ir, op == OP_TXP ? binary(ir, OP_DIV, at[c], at[W]) : at[c]);
    if (op != OP_TEX && op != OP_TXP)
        request.sources[2] = build_in_register(ir, op == OP_TXD ? lod_of_gradients(ir, t) : at[W]);
    build_vector(ir, request, texel);
}
