#include "tests/shader/reference.h"

#include <math.h>

static int32_t saturate_signed(double x)
{
    return isnan(x) ? 0 : (int32_t)fmax(INT32_MIN, fmin(x, INT32_MAX));
}

#define FLOAT(expression) 'f', .f = (expression)
#define INTEGER(expression) 'i', .u = (uint32_t)(expression)
#define MASK(expression) INTEGER((expression) ? -1 : 0)
#define BITS(expression) 'b', .u = (expression).u

#define REFERENCE_OPCODES(X)                                         \
    X(MOV, "f", false, BITS(a))                                      \
    X(CMP, "fff", false, BITS(a.f < 0 ? b : c))                      \
    X(UCMP, "iff", false, BITS(a.u ? b : c))                         \
    X(ADD, "ff", false, FLOAT(a.f + b.f))                            \
    X(MUL, "ff", false, FLOAT((a.f) * b.f))                          \
    X(MAD, "fff", false, FLOAT((a.f) * b.f + c.f))                   \
    X(LRP, "fff", false, FLOAT((a.f) * b.f + (c.f - a.f * c.f)))     \
    X(DIV, "ff", false, FLOAT(a.f / b.f))                            \
    X(MIN, "ff", false, FLOAT(isnan(b.f) || a.f < b.f ? a.f : b.f))  \
    X(MAX, "ff", false, FLOAT(isnan(b.f) || a.f > b.f ? a.f : b.f))  \
    X(FLR, "f", false, FLOAT(floorf(a.f)))                           \
    X(CEIL, "f", false, FLOAT(ceilf(a.f)))                           \
    X(TRUNC, "f", false, FLOAT(truncf(a.f)))                         \
    X(ROUND, "f", false, FLOAT(nearbyintf(a.f)))                     \
    X(FRC, "f", false, FLOAT(a.f - floorf(a.f)))                     \
    X(SSG, "f", false, FLOAT((a.f > 0) - (a.f < 0)))                 \
    X(SLT, "ff", false, FLOAT(a.f < b.f))                            \
    X(SLE, "ff", false, FLOAT(a.f <= b.f))                           \
    X(SGT, "ff", false, FLOAT(a.f > b.f))                            \
    X(SGE, "ff", false, FLOAT(a.f >= b.f))                           \
    X(SEQ, "ff", false, FLOAT(a.f == b.f))                           \
    X(SNE, "ff", false, FLOAT(a.f != b.f))                           \
    X(RCP, "f", true, FLOAT(1 / a.f))                                \
    X(RSQ, "f", true, FLOAT(1 / sqrtf(a.f)))                         \
    X(SQRT, "f", true, FLOAT(sqrtf(a.f)))                            \
    X(FSLT, "ff", false, MASK(a.f < b.f))                            \
    X(FSGE, "ff", false, MASK(a.f >= b.f))                           \
    X(FSEQ, "ff", false, MASK(a.f == b.f))                           \
    X(FSNE, "ff", false, MASK(a.f != b.f))                           \
    X(F2I, "f", false, INTEGER(saturate_signed(a.f)))                \
    X(F2U, "f", false, INTEGER(a.f > 0 ? fmin(a.f, UINT32_MAX) : 0)) \
    X(ARL, "f", false, INTEGER(saturate_signed(floorf(a.f))))        \
    X(ARR, "f", false, INTEGER(saturate_signed(nearbyintf(a.f))))    \
    X(UARL, "i", false, INTEGER(a.u))                                \
    X(I2F, "i", false, FLOAT(a.i))                                   \
    X(U2F, "i", false, FLOAT(a.u))                                   \
    X(UADD, "ii", false, INTEGER(a.u + b.u))                         \
    X(UMUL, "ii", false, INTEGER((a.u) * b.u))                       \
    X(UMAD, "iii", false, INTEGER((a.u) * b.u + c.u))                \
    X(IDIV, "ii", false, INTEGER(b.i ? (int64_t)a.i / b.i : 0))      \
    X(MOD, "ii", false, INTEGER(b.i ? (int64_t)a.i % b.i : -1))      \
    X(UDIV, "ii", false, INTEGER(b.u ? a.u / b.u : UINT32_MAX))      \
    X(UMOD, "ii", false, INTEGER(b.u ? a.u % b.u : UINT32_MAX))      \
    X(INEG, "i", false, INTEGER(-(int64_t)a.i))                      \
    X(IABS, "i", false, INTEGER(llabs(a.i)))                         \
    X(ISSG, "i", false, INTEGER(CLAMP(a.i, -1, 1)))                  \
    X(IMIN, "ii", false, INTEGER(MIN(a.i, b.i)))                     \
    X(IMAX, "ii", false, INTEGER(MAX(a.i, b.i)))                     \
    X(UMIN, "ii", false, INTEGER(MIN(a.u, b.u)))                     \
    X(UMAX, "ii", false, INTEGER(MAX(a.u, b.u)))                     \
    X(NOT, "i", false, INTEGER(~a.u))                                \
    X(AND, "ii", false, INTEGER((a.u) & b.u))                        \
    X(OR, "ii", false, INTEGER(a.u | b.u))                           \
    X(XOR, "ii", false, INTEGER(a.u ^ b.u))                          \
    X(SHL, "ii", false, INTEGER(a.u << b.u % 32))                    \
    X(ISHR, "ii", false, INTEGER(a.i >> b.u % 32))                   \
    X(USHR, "ii", false, INTEGER(a.u >> b.u % 32))                   \
    X(ISLT, "ii", false, MASK(a.i < b.i))                            \
    X(ISGE, "ii", false, MASK(a.i >= b.i))                           \
    X(USLT, "ii", false, MASK(a.u < b.u))                            \
    X(USGE, "ii", false, MASK(a.u >= b.u))                           \
    X(USEQ, "ii", false, MASK(a.u == b.u))                           \
    X(USNE, "ii", false, MASK(a.u != b.u))

#define RESULT_TYPE(type, value) type
#define RESULT_VALUE(type, value) value
#define DEFINE_COMPUTE(name, sources, replicates, result)                          \
    static word compute_##name(word a, G_GNUC_UNUSED word b, G_GNUC_UNUSED word c) \
    {                                                                              \
        return (word){RESULT_VALUE(result)};                                       \
    }
REFERENCE_OPCODES(DEFINE_COMPUTE)

#define OPCODE_ROW(name, sources, replicates, result) \
    {#name, sources, RESULT_TYPE(result), replicates, compute_##name},
const reference_opcode reference_opcodes[] = {REFERENCE_OPCODES(OPCODE_ROW)};
const uint32_t reference_opcode_count = G_N_ELEMENTS(reference_opcodes);

const reference_opcode *reference_find(const char *name)
{
    for (uint32_t i = 0; i < reference_opcode_count; i++)
        if (g_str_equal(reference_opcodes[i].name, name))
            return &reference_opcodes[i];
    return NULL;
}

typedef struct {
    const test_program *program;
    test_lane *lane;
    word temporaries[TEST_TEMPORARIES][4], address[4], nowhere[4];
} interpreter;

static word *locate(interpreter *it, const test_register *reg)
{
    const int64_t index = reg->index + (reg->indirect ? (int64_t)it->address[0].i : 0);
    memset(it->nowhere, 0, sizeof it->nowhere);
    switch (reg->file) {
    case IN:
        return it->lane->inputs[index];
    case OUT:
        return it->lane->outputs[index];
    case ADDR:
        return it->address;
    case IMM:
        return (word *)it->program->immediates[index];
    case CONST:
        return index >= 0 && index < TEST_CONSTANTS ? (word *)it->program->constants[index]
                                                    : it->nowhere;
    default:
        if (reg->indirect &&
            (index < TEST_ARRAY_FIRST || index >= TEST_ARRAY_FIRST + TEST_ARRAY_LENGTH))
            return it->nowhere;
        return it->temporaries[index];
    }
}

static word fetch(interpreter *it, const test_register *reg, int channel, char type)
{
    word value = locate(it, reg)[reg->swizzle[channel]];
    if (reg->absolute)
        value.u = type == 'i' ? (uint32_t)llabs(value.i) : value.u & INT32_MAX;
    if (reg->negate)
        value.u = type == 'i' ? -value.u : value.u ^ 1u << 31;
    return value;
}

static word plain_nan(word value)
{
    return isnan(value.f) ? (word){.u = 0x7FC00000} : value;
}

static bool is(const test_step *step, const char *name)
{
    return g_str_equal(step->name, name);
}

static word sample(interpreter *it, const test_step *step, int channel)
{
    float at[4];
    for (int c = 0; c < 4; c++)
        at[c] = fetch(it, &step->sources[0], c, 'f').f;
    const bool has_depth = step->sampler == SAMPLER_3D;
    if (is(step, "TXP"))
        return (word){bench_texel(step->sampler, at[0] / at[3], at[1] / at[3],
                                  has_depth ? at[2] / at[3] : 0, 0, channel)};
    return (word){bench_texel(step->sampler, at[0], at[1], has_depth ? at[2] : 0,
                              is(step, "TEX") ? 0 : 0 + at[3], channel)};
}

static word dot(interpreter *it, const test_step *step)
{
    float sum = -0.0f;
    for (int c = 0; c < step->name[2] - '0'; c++)
        sum += fetch(it, &step->sources[0], c, 'f').f * fetch(it, &step->sources[1], c, 'f').f;
    return plain_nan((word){sum});
}

static word compute(interpreter *it, const test_step *step, int channel)
{
    const reference_opcode *op = reference_find(step->name);
    if (!op)
        return step->name[0] == 'T' ? sample(it, step, channel) : dot(it, step);
    word in[3] = {0};
    for (int i = 0; op->source_types[i]; i++)
        in[i] = fetch(it, &step->sources[i], op->replicates ? 0 : channel, op->source_types[i]);
    const word result = op->compute(in[0], in[1], in[2]);
    return op->result_type == 'f' ? plain_nan(result) : result;
}

static void assign(interpreter *it, const test_step *step)
{
    word results[4];
    for (int c = 0; c < 4; c++) {
        results[c] = compute(it, step, c);
        if (step->saturate)
            results[c].f = results[c].f > 0 ? MIN(results[c].f, 1) : 0;
    }
    word *destination = locate(it, &step->destination);
    for (int c = 0; c < 4; c++)
        if (step->mask >> c & 1)
            destination[c] = results[c];
}

static int nesting_change(const test_step *step, bool loops)
{
    if (loops)
        return is(step, "BGNLOOP") - is(step, "ENDLOOP");
    return is(step, "IF") + is(step, "UIF") - is(step, "ENDIF");
}

/* Searches from `step` for the end of the IF side or the loop that holds it. */
static const test_step *seek(const test_step *step, bool loops, int direction)
{
    for (int depth = 1;;) {
        step += direction;
        depth += direction * nesting_change(step, loops);
        if (depth == 0 || (depth == 1 && !loops && is(step, "ELSE")))
            return step;
    }
}

/* Returns the step after which to go on. */
static const test_step *perform(interpreter *it, const test_step *step)
{
    const test_register *first = &step->sources[0];
    if (step->mask)
        assign(it, step);
    else if ((is(step, "IF") && fetch(it, first, 0, 'f').f == 0) ||
             (is(step, "UIF") && fetch(it, first, 0, 'i').u == 0) || is(step, "ELSE"))
        return seek(step, false, 1);
    else if (is(step, "BRK"))
        return seek(step, true, 1);
    else if (is(step, "CONT") || is(step, "ENDLOOP"))
        return seek(step, true, -1);
    for (int c = 0; c < 4; c++)
        it->lane->discarded |=
            is(step, "KILL") || (is(step, "KILL_IF") && fetch(it, first, c, 'f').f < 0);
    return step;
}

void reference_run(const test_program *program, test_lane *lane)
{
    interpreter it = {.program = program, .lane = lane};
    for (const test_step *step = program->steps; !is(step, "END") && !lane->discarded; step++)
        step = perform(&it, step);
}
