/* How a port holds a number. */
#pragma once

#include <math.h>
#include <string.h>

#include "sim/util/yaml.h"

/* A unorm's ones stand for 1. */
typedef enum { NUMBER_UNORM, NUMBER_FIXED, NUMBER_FLOAT32 } number_kind;

typedef struct {
    number_kind kind;
    uint32_t bits; /* 0 for as many as each port has */
    uint32_t fraction;
    bool is_signed;
} dut_format;

/* integer, unorm, float32, or {bits: 16, fraction: 4, signed: true}. */
bool dut_format_read(const yaml_node *node, dut_format *format, GError **error);

static inline uint64_t ones(uint32_t width)
{
    return width ? ~0ULL >> (64 - width) : 0;
}

static inline int64_t sign_extended(uint64_t bits, uint32_t width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* What the lowest bit is worth. A float32 has no such bit, and gives 1. */
double dut_format_step(dut_format format, uint32_t width);
double dut_format_most(dut_format format, uint32_t width);

/* Rounds down. The value must be in range. */
uint64_t dut_encode(dut_format format, uint32_t width, double value);

static inline double dut_decode(dut_format format, uint32_t width, double step, uint64_t bits)
{
    if (format.kind == NUMBER_FLOAT32) {
        float value;
        memcpy(&value, &(uint32_t){bits}, sizeof value);
        return value;
    }
    return (format.is_signed ? (double)sign_extended(bits, width) : (double)bits) * step;
}
