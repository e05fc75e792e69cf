/* The executor's loop: one dispatch for each instruction, over the whole warp.
 *
 * The common combinations of opcode and operands each have a form, which runs in line. The rest
 * take the general form: it spreads operands into rows, calls a kernel and finishes the result. */
#include "pipeline/shader/executor/dispatch.h"

#include "pipeline/shader/executor/kernels.h"

enum { MAX_GROUPS = MAX_WARP_LANES / GROUP_LANES, USUAL_WIDTH = 32 };

typedef enum {
    SOURCE_R, /* a register; also what an unused source looks like */
    SOURCE_N, /* a negated register */
    SOURCE_U, /* uniform: a constant or an immediate */
    SOURCE_OTHER,
} source_shape;

/* opcode, the shapes of its three sources, and 1 for FINISH_SATURATE */
#define INLINE_FORMS(X) \
    X(MOV, R, R, R, 0)  \
    X(MOV, U, R, R, 0)  \
    X(MOV, R, R, R, 1)  \
    X(ADD, R, R, R, 0)  \
    X(ADD, R, N, R, 0)  \
    X(ADD, R, U, R, 0)  \
    X(ADD, N, U, R, 0)  \
    X(MUL, R, R, R, 0)  \
    X(MUL, R, N, R, 0)  \
    X(MUL, R, U, R, 0)  \
    X(MUL, R, R, R, 1)  \
    X(MUL, R, U, R, 1)  \
    X(MAD, R, R, R, 0)  \
    X(MAD, R, R, N, 0)  \
    X(MAD, R, R, U, 0)  \
    X(MAD, R, N, R, 0)  \
    X(MAD, R, N, U, 0)  \
    X(MAD, R, U, R, 0)  \
    X(MAD, R, U, N, 0)  \
    X(MAD, R, U, U, 0)  \
    X(MAD, R, R, R, 1)  \
    X(MAD, R, U, R, 1)  \
    X(MAX, R, R, R, 0)  \
    X(MAX, R, U, R, 0)  \
    X(MIN, R, U, R, 0)  \
    X(RCP, R, R, R, 0)  \
    X(RSQ, R, R, R, 0)  \
    X(CMP, R, R, R, 0)  \
    X(CMP, N, R, R, 0)  \
    X(UCMP, R, R, R, 0)

#define FORM(op, a, b, c, finish) FORM_##op##_##a##b##c##finish
#define FORM_ENUMERATOR(...) FORM(__VA_ARGS__),
enum { INLINE_FORMS(FORM_ENUMERATOR) FORM_GENERAL, FORM_INTERPOLATE, FORM_NOP, FORM_STOP };

static source_shape shape_of(const operand *source)
{
    if (source->absolute)
        return SOURCE_OTHER;
    if (source->file != OPERAND_REGISTER)
        return SOURCE_U;
    return source->flip ? SOURCE_N : SOURCE_R;
}

static uint8_t arithmetic_form(const instruction *in)
{
#define FORM_KEY(op, a, b, c, finish) {OP_##op, SOURCE_##a, SOURCE_##b, SOURCE_##c, finish},
    static const uint8_t keys[][5] = {INLINE_FORMS(FORM_KEY)};
    const uint8_t key[] = {in->opcode, shape_of(&in->sources[0]), shape_of(&in->sources[1]),
                           shape_of(&in->sources[2]), in->finish};
    uint8_t form = 0;
    while (form < FORM_GENERAL && memcmp(keys[form], key, sizeof key) != 0)
        form++;
    return form;
}

uint8_t instruction_form(const instruction *in)
{
    if (opcode_table[in->opcode].kind == KIND_FLOW || in->opcode == OP_TEX)
        return FORM_STOP;
    if (in->opcode == OP_INTERPOLATE && !in->finish)
        return FORM_INTERPOLATE;
    return in->opcode == OP_NOP ? FORM_NOP : arithmetic_form(in);
}

/* What every instruction needs of its warp, kept where stores to registers cannot alias it. */
typedef struct {
    f32x8 *registers;
    const float *uniforms[2]; /* by operand_file */
    uint32_t group_count;
} machine;

ALWAYS_INLINE f32x8 *row(const machine *m, register_id id)
{
    return m->registers + (size_t)id * m->group_count;
}

ALWAYS_INLINE lane_group uniform_word(const machine *m, const operand *source)
{
    return (lane_group){f32x8_splat(m->uniforms[source->file][source->index])};
}

/* A source of a known shape, ready to be read group by group. */
typedef struct {
    const f32x8 *row;
    lane_group uniform;
} source_reader;

ALWAYS_INLINE source_reader open_source(const machine *m, const operand *source, source_shape shape)
{
    if (shape == SOURCE_U)
        return (source_reader){.uniform.u = uniform_word(m, source).u ^ source->flip};
    return (source_reader){.row = row(m, source->index)};
}

ALWAYS_INLINE lane_group read_source(source_reader reader, source_shape shape, uint32_t group)
{
    if (shape == SOURCE_U)
        return reader.uniform;
    return (lane_group){shape == SOURCE_N ? -reader.row[group] : reader.row[group]};
}

#define DEFINE_FORM(op, A, B, C, finish)                                                     \
    ALWAYS_INLINE void run_##op##_##A##B##C##finish(const machine *m, const instruction *in) \
    {                                                                                        \
        const source_reader a = open_source(m, &in->sources[0], SOURCE_##A);                 \
        const source_reader b = open_source(m, &in->sources[1], SOURCE_##B);                 \
        const source_reader c = open_source(m, &in->sources[2], SOURCE_##C);                 \
        f32x8 *result = row(m, in->result);                                                  \
        _Pragma("GCC unroll 4") for (uint32_t g = 0; g < m->group_count; g++) result[g] =    \
            finish_group(compute_##op(read_source(a, SOURCE_##A, g),                         \
                                      read_source(b, SOURCE_##B, g),                         \
                                      read_source(c, SOURCE_##C, g)),                        \
                         finish);                                                            \
    }
INLINE_FORMS(DEFINE_FORM)

/* Any source as a row: its own register if it is a plain one, or else `spare`. */
ALWAYS_INLINE const f32x8 *source_row(const machine *m, const operand *source, f32x8 *spare)
{
    const uint32_t keep = source->absolute ? ~SIGN_BIT : ~0u;
    if (source->file != OPERAND_REGISTER) {
        const f32x8 value = (f32x8)((uniform_word(m, source).u & keep) ^ source->flip);
#pragma GCC unroll 4
        for (uint32_t g = 0; g < m->group_count; g++)
            spare[g] = value;
        return spare;
    }
    const f32x8 *lanes = row(m, source->index);
    if (!source->absolute && !source->flip)
        return lanes;
#pragma GCC unroll 4
    for (uint32_t g = 0; g < m->group_count; g++)
        spare[g] = (f32x8)(((u32x8)lanes[g] & keep) ^ source->flip);
    return spare;
}

ALWAYS_INLINE void finish_row(const machine *m, uint8_t finish, const f32x8 *computed,
                              f32x8 *result, lane_mask active)
{
#pragma GCC unroll 4
    for (uint32_t g = 0; g < m->group_count; g++) {
        f32x8 value = finish_group(computed[g], finish);
        if (finish & FINISH_MASKED)
            value = f32x8_select(i32x8_from_bits(active >> (g * GROUP_LANES)), value, result[g]);
        result[g] = value;
    }
}

ALWAYS_INLINE void run_general(warp *w, const machine *m, const instruction *in)
{
    _Alignas(32) f32x8 spare[MAX_SOURCES][MAX_GROUPS];
    const uint8_t finish = w->active == w->launched ? in->finish & ~FINISH_MASKED : in->finish;
    f32x8 *result = row(m, in->result);
    const operation op = {
        .warp = w,
        .instruction = in,
        .group_count = m->group_count,
        .result = finish ? spare[0] : result,
        .sources = {source_row(m, &in->sources[0], spare[0]),
                    source_row(m, &in->sources[1], spare[1]),
                    source_row(m, &in->sources[2], spare[2])},
    };
    kernel_table[in->opcode](&op);
    if (finish)
        finish_row(m, finish, spare[0], result, w->active);
}

ALWAYS_INLINE void run_interpolate(const warp *w, const machine *m, const instruction *in)
{
    interpolate_row(w, in->detail.varying.index, (const f32x8 *)w->weight1,
                    (const f32x8 *)w->weight2, row(m, in->result), m->group_count);
}

ALWAYS_INLINE machine machine_of(const warp *w, uint32_t width)
{
    return (machine){
        .registers = (f32x8 *)w->registers,
        .uniforms =
            {[OPERAND_IMMEDIATE] = w->registers, [OPERAND_CONSTANT] = w->binding->constants},
        .group_count = width / GROUP_LANES,
    };
}

/* A form often repeats, and the host predicts a loop better than the switch. */
#define RUN_CASE(name, step)            \
    case name:                          \
        do                              \
            (step);                     \
        while ((++in)->form == (name)); \
        break;
#define FORM_CASE(op, a, b, c, finish) \
    RUN_CASE(FORM(op, a, b, c, finish), run_##op##_##a##b##c##finish(&m, in))

ALWAYS_INLINE const instruction *run(warp *w, const instruction *in, uint32_t width)
{
    const machine m = machine_of(w, width);
    while (in->form != FORM_STOP) {
        switch (in->form) {
            INLINE_FORMS(FORM_CASE)
            RUN_CASE(FORM_INTERPOLATE, run_interpolate(w, &m, in))
            RUN_CASE(FORM_NOP, (void)0)
        case FORM_GENERAL:
            run_general(w, &m, in++);
            break;
        default:
            __builtin_unreachable();
        }
    }
    return in;
}

const instruction *dispatch_until_stop(warp *w, const instruction *first)
{
    return LIKELY(w->width == USUAL_WIDTH) ? run(w, first, USUAL_WIDTH) : run(w, first, w->width);
}

lane_mask dispatch_nonzero_lanes(const warp *w, const operand *source)
{
    const machine m = machine_of(w, w->width);
    _Alignas(32) f32x8 spare[MAX_GROUPS];
    const f32x8 *lanes = source_row(&m, source, spare);
    lane_mask zero = 0;
    for (uint32_t g = 0; g < m.group_count; g++)
        zero |= group_lanes(i32x8_equal((i32x8)lanes[g], i32x8_splat(0)), g);
    return ~zero;
}
