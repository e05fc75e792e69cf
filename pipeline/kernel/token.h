/* Tokens list their fields once, for the C struct and for a description that probes can decode. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "pipeline/kernel/simd.h"

typedef enum { FORMAT_STRUCT, FORMAT_UNSIGNED, FORMAT_SIGNED, FORMAT_FLOAT } token_format_kind;

typedef struct token_format {
    const char *name;
    token_format_kind kind;
    uint32_t size;
    uint32_t count;                   /* fields of a struct, or meaningful lanes of a number */
    uint32_t lane_size;               /* numbers only */
    const struct token_field *fields; /* structs only */
} token_format;

typedef struct token_field {
    const char *name;
    const token_format *(*format)(void);
    uint32_t offset, elements;
    uint32_t bits; /* that hardware needs for each number; 0 for a struct */
} token_field;

/* The bits that hardware needs for a struct, and for all elements of one field. */
uint32_t packed_bits(const token_format *format);
uint32_t packed_field_bits(const token_field *field);

typedef bool flag; /* `bool` is a macro, so no name can be pasted from it */

/* Defines NAME_format() for a number, or for a vector whose first `lanes` numbers count. */
#define DEFINE_NUMBER(name, kind, lane, lanes)                                                     \
    static inline const token_format *name##_format(void)                                          \
    {                                                                                              \
        static const token_format format = {#name, kind, sizeof(name), lanes, sizeof(lane), NULL}; \
        return &format;                                                                            \
    }

DEFINE_NUMBER(flag, FORMAT_UNSIGNED, flag, 1)
DEFINE_NUMBER(uint8_t, FORMAT_UNSIGNED, uint8_t, 1)
DEFINE_NUMBER(uint16_t, FORMAT_UNSIGNED, uint16_t, 1)
DEFINE_NUMBER(uint32_t, FORMAT_UNSIGNED, uint32_t, 1)
DEFINE_NUMBER(uint64_t, FORMAT_UNSIGNED, uint64_t, 1)
DEFINE_NUMBER(int32_t, FORMAT_SIGNED, int32_t, 1)
DEFINE_NUMBER(float, FORMAT_FLOAT, float, 1)

#define TOKEN_FIELD(type, name, bits) type name;
#define TOKEN_ARRAY(type, name, elements, bits) type name[elements];
#define DESCRIBE_FIELD(type, name, bits) DESCRIBE_ARRAY(type, name, 1, bits)
#define DESCRIBE_ARRAY(type, name, elements, bits) \
    {#name, type##_format, offsetof(described, name), elements, bits},

/* Defines NAME_format() for the struct NAME. FIELDS(F, A) lists F(type, name, bits) for each field,
 * and A(type, name, elements, bits) for each array. */
#define DESCRIBE_TOKEN(name, FIELDS)                                                              \
    static inline const token_format *name##_format(void)                                         \
    {                                                                                             \
        typedef name described;                                                                   \
        static const token_field fields[] = {FIELDS(DESCRIBE_FIELD, DESCRIBE_ARRAY)};             \
        static const token_format format = {#name, FORMAT_STRUCT, sizeof(name), COUNT_OF(fields), \
                                            0,     fields};                                       \
        return &format;                                                                           \
    }

/* Defines the struct as well. */
#define DEFINE_TOKEN(name, FIELDS)       \
    typedef struct {                     \
        FIELDS(TOKEN_FIELD, TOKEN_ARRAY) \
    } name;                              \
    DESCRIBE_TOKEN(name, FIELDS)
