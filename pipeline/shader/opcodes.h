/* Every opcode, listed once: those of TGSI, and those of the scalar machine that runs it. */
#pragma once

#include "pipeline/shader/program.h"

typedef enum {
    KIND_FLOAT,        /* floats to a float */
    KIND_SCALAR,       /* the same, but TGSI reads x alone and replicates the result */
    KIND_TO_INTEGER,   /* floats to an integer or a mask */
    KIND_INTEGER,      /* integers to an integer or a mask */
    KIND_FROM_INTEGER, /* an integer to a float */
    KIND_COPY,         /* gives the bits of one of its sources */
    KIND_TEXTURE,
    KIND_FLOW,
    KIND_EFFECT, /* has no result */
} opcode_kind;

/* Arithmetic, the same in TGSI and in the machine.
 * name, sources, kind, pipe, the result for sources a, b and c (see executor/lane_math.h) */
#define ARITHMETIC_OPCODES(X)                                                         \
    X(MOV, 1, COPY, ALU, a.i)                                                         \
    X(CMP, 3, COPY, ALU, i32x8_select(a.f < 0, b.i, c.i))                             \
    X(UCMP, 3, COPY, ALU, i32x8_select(a.i == 0, c.i, b.i))                           \
    X(ADD, 2, FLOAT, ALU, a.f + b.f)                                                  \
    X(MUL, 2, FLOAT, ALU, (a.f) * b.f)                                                \
    X(MAD, 3, FLOAT, ALU, (a.f) * b.f + c.f)                                          \
    X(DIV, 2, FLOAT, SPECIAL, a.f / b.f)                                              \
    X(MIN, 2, FLOAT, ALU, f32x8_select(is_nan(b.f), a.f, f32x8_min(a.f, b.f)))        \
    X(MAX, 2, FLOAT, ALU, f32x8_select(is_nan(b.f), a.f, f32x8_max(a.f, b.f)))        \
    X(FLR, 1, FLOAT, ALU, f32x8_floor(a.f))                                           \
    X(CEIL, 1, FLOAT, ALU, -f32x8_floor(-a.f))                                        \
    X(TRUNC, 1, FLOAT, ALU, with_sign_of(f32x8_floor(magnitude(a.f)), a.f))           \
    X(ROUND, 1, FLOAT, ALU, round_to_even(a.f))                                       \
    X(FRC, 1, FLOAT, ALU, a.f - f32x8_floor(a.f))                                     \
    X(SSG, 1, FLOAT, ALU, one_where(a.f > 0) - one_where(a.f < 0))                    \
    X(SLT, 2, FLOAT, ALU, one_where(a.f < b.f))                                       \
    X(SLE, 2, FLOAT, ALU, one_where(a.f <= b.f))                                      \
    X(SGT, 2, FLOAT, ALU, one_where(a.f > b.f))                                       \
    X(SGE, 2, FLOAT, ALU, one_where(a.f >= b.f))                                      \
    X(SEQ, 2, FLOAT, ALU, one_where(a.f == b.f))                                      \
    X(SNE, 2, FLOAT, ALU, one_where(a.f != b.f))                                      \
    X(DDX, 1, FLOAT, ALU, difference_across(a.f))                                     \
    X(DDY, 1, FLOAT, ALU, difference_down(a.f))                                       \
    X(RCP, 1, SCALAR, SPECIAL, 1.0f / a.f)                                            \
    X(RSQ, 1, SCALAR, SPECIAL, 1.0f / square_root(a.f))                               \
    X(SQRT, 1, SCALAR, SPECIAL, square_root(a.f))                                     \
    X(EX2, 1, SCALAR, SPECIAL, power_of_two(a.f, LEAST_NORMAL_EXPONENT))              \
    X(LG2, 1, SCALAR, SPECIAL, logarithm(a.f))                                        \
    X(POW, 2, SCALAR, SPECIAL, power(a.f, b.f))                                       \
    X(SIN, 1, SCALAR, SPECIAL, sine(a.f, 0))                                          \
    X(COS, 1, SCALAR, SPECIAL, sine(a.f, 0.25))                                       \
    X(FSLT, 2, TO_INTEGER, ALU, a.f < b.f)                                            \
    X(FSGE, 2, TO_INTEGER, ALU, a.f >= b.f)                                           \
    X(FSEQ, 2, TO_INTEGER, ALU, a.f == b.f)                                           \
    X(FSNE, 2, TO_INTEGER, ALU, a.f != b.f)                                           \
    X(F2I, 1, TO_INTEGER, ALU, to_signed(a.f))                                        \
    X(F2U, 1, TO_INTEGER, ALU, to_unsigned(a.f))                                      \
    X(ARL, 1, TO_INTEGER, ALU, to_signed(f32x8_floor(a.f)))                           \
    X(ARR, 1, TO_INTEGER, ALU, to_signed(round_to_even(a.f)))                         \
    X(I2F, 1, FROM_INTEGER, ALU, __builtin_convertvector(a.i, f32x8))                 \
    X(U2F, 1, FROM_INTEGER, ALU, __builtin_convertvector(a.u, f32x8))                 \
    X(UADD, 2, INTEGER, ALU, a.u + b.u)                                               \
    X(UMUL, 2, INTEGER, ALU, (a.u) * b.u)                                             \
    X(UMAD, 3, INTEGER, ALU, (a.u) * b.u + c.u)                                       \
    X(IDIV, 2, INTEGER, SPECIAL, signed_quotient(a.i, b.i))                           \
    X(MOD, 2, INTEGER, SPECIAL, remainder_of(a.u, b.u, signed_quotient(a.i, b.i)))    \
    X(UDIV, 2, INTEGER, SPECIAL, unsigned_quotient(a.u, b.u))                         \
    X(UMOD, 2, INTEGER, SPECIAL, remainder_of(a.u, b.u, unsigned_quotient(a.u, b.u))) \
    X(INEG, 1, INTEGER, ALU, -a.u)                                                    \
    X(IABS, 1, INTEGER, ALU, i32x8_select(a.i < 0, (i32x8)(-a.u), a.i))               \
    X(ISSG, 1, INTEGER, ALU, (a.i < 0) - (a.i > 0))                                   \
    X(IMIN, 2, INTEGER, ALU, i32x8_min(a.i, b.i))                                     \
    X(IMAX, 2, INTEGER, ALU, i32x8_max(a.i, b.i))                                     \
    X(UMIN, 2, INTEGER, ALU, i32x8_select(a.u < b.u, a.i, b.i))                       \
    X(UMAX, 2, INTEGER, ALU, i32x8_select(a.u > b.u, a.i, b.i))                       \
    X(NOT, 1, INTEGER, ALU, ~a.u)                                                     \
    X(AND, 2, INTEGER, ALU, (a.u) & b.u)                                              \
    X(OR, 2, INTEGER, ALU, a.u | b.u)                                                 \
    X(XOR, 2, INTEGER, ALU, a.u ^ b.u)                                                \
    X(SHL, 2, INTEGER, ALU, a.u << (b.u & 31))                                        \
    X(ISHR, 2, INTEGER, ALU, a.i >> (b.i & 31))                                       \
    X(USHR, 2, INTEGER, ALU, a.u >> (b.u & 31))                                       \
    X(ISLT, 2, INTEGER, ALU, a.i < b.i)                                               \
    X(ISGE, 2, INTEGER, ALU, a.i >= b.i)                                              \
    X(USLT, 2, INTEGER, ALU, a.u < b.u)                                               \
    X(USGE, 2, INTEGER, ALU, a.u >= b.u)                                              \
    X(USEQ, 2, INTEGER, ALU, a.u == b.u)                                              \
    X(USNE, 2, INTEGER, ALU, a.u != b.u)

/* The rest of TGSI. The machine has TEX, and the flow opcodes but IF; its BRK and CONT take a
 * condition. The others become several instructions, or none.
 * name, sources, kind, pipe */
#define OTHER_TGSI_OPCODES(X)     \
    X(DP2, 2, FLOAT, ALU, )       \
    X(DP3, 2, FLOAT, ALU, )       \
    X(DP4, 2, FLOAT, ALU, )       \
    X(LRP, 3, FLOAT, ALU, )       \
    X(UARL, 1, INTEGER, ALU, )    \
    X(TEX, 1, TEXTURE, TEXTURE, ) \
    X(TXB, 1, TEXTURE, TEXTURE, ) \
    X(TXD, 3, TEXTURE, TEXTURE, ) \
    X(TXL, 1, TEXTURE, TEXTURE, ) \
    X(TXP, 1, TEXTURE, TEXTURE, ) \
    X(KILL, 0, EFFECT, ALU, )     \
    X(KILL_IF, 1, EFFECT, ALU, )  \
    X(NOP, 0, EFFECT, ALU, )      \
    X(IF, 1, FLOW, ALU, )         \
    X(UIF, 1, FLOW, ALU, )        \
    X(ELSE, 0, FLOW, ALU, )       \
    X(ENDIF, 0, FLOW, ALU, )      \
    X(BGNLOOP, 0, FLOW, ALU, )    \
    X(BRK, 0, FLOW, ALU, )        \
    X(CONT, 0, FLOW, ALU, )       \
    X(ENDLOOP, 0, FLOW, ALU, )    \
    X(END, 0, FLOW, ALU, )

/* Machine opcodes that reach beyond their operands.
 * name, sources, kind, pipe, the function that executes it (see executor/kernels.h) */
#define MACHINE_OPCODES(X)                                      \
    X(INTERPOLATE, 0, FLOAT, ALU, interpolate_perspective)      \
    X(INTERPOLATE_LINEAR, 2, FLOAT, ALU, interpolate_linear)    \
    X(INTERPOLATE_FLAT, 0, COPY, ALU, interpolate_flat)         \
    X(LINEAR_WEIGHT, 1, FLOAT, ALU, linear_weight)              \
    X(COLUMN, 0, FLOAT, ALU, fragment_column)                   \
    X(ROW, 0, FLOAT, ALU, fragment_row)                         \
    X(ROW_FROM_BOTTOM, 0, FLOAT, ALU, fragment_row_from_bottom) \
    X(DEPTH, 0, FLOAT, ALU, fragment_depth)                     \
    X(FACE, 0, FLOAT, ALU, fragment_face)                       \
    X(DISCARD, 1, EFFECT, ALU, discard_negative)                \
    X(LOAD_CONSTANT, 1, COPY, ALU, load_constant)               \
    X(LOAD_ELEMENT, 1, COPY, ALU, load_element)                 \
    X(STORE_ELEMENT, 2, EFFECT, ALU, store_element)

/* WAIT guards the results of TEX. GET and SET copy from and to a variable, and end up as MOV. */
#define INTERNAL_OPCODES(X) \
    X(WAIT, 0, FLOW, ALU, ) \
    X(GET, 1, COPY, ALU, )  \
    X(SET, 1, COPY, ALU, )

#define TGSI_OPCODES(X) ARITHMETIC_OPCODES(X) OTHER_TGSI_OPCODES(X)
#define ALL_OPCODES(X) TGSI_OPCODES(X) MACHINE_OPCODES(X) INTERNAL_OPCODES(X)

#define OPCODE_ENUMERATOR(name, ...) OP_##name,
typedef enum { ALL_OPCODES(OPCODE_ENUMERATOR) } opcode;

typedef struct {
    const char *name;
    uint8_t source_count;
    opcode_kind kind;
    issue_pipe pipe;
} opcode_info;

extern const opcode_info opcode_table[];

static inline bool opcode_is_arithmetic(opcode op)
{
    return op < OP_DP2;
}

static inline bool opcode_gives_float(opcode op)
{
    return opcode_table[op].kind == KIND_FLOAT || opcode_table[op].kind == KIND_SCALAR;
}

static inline bool opcode_reads_integers(opcode op)
{
    return opcode_table[op].kind == KIND_INTEGER || opcode_table[op].kind == KIND_FROM_INTEGER;
}
