/* Parameter and counter tables.
 *
 * A unit lists each parameter and counter once, in an X-macro. The row becomes a struct field, and
 * a description that feeds settings, range checks, statistics and the reference docs. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PARAM_INTEGER, PARAM_POWER_OF_TWO, PARAM_BOOLEAN, PARAM_CHOICE } param_kind;

typedef struct {
    const char *name;
    param_kind kind;
    uint32_t initial, min, max;
    const char *const *choices; /* PARAM_CHOICE: the names of the values min to max */
    const char *meaning;
} param_info;

typedef struct {
    const char *name, *meaning;
} counter_info;

/* A parameter row is X(name, range, meaning), with one of these as its range. */
#define INTEGER(initial, min, max) PARAM_INTEGER, initial, min, max, NULL
#define POWER_OF_TWO(initial, min, max) PARAM_POWER_OF_TWO, initial, min, max, NULL
#define BOOLEAN(initial) PARAM_BOOLEAN, initial, 0, 1, NULL
#define CHOICE(initial, last, ...) \
    PARAM_CHOICE, initial, 0, last, ((const char *const[]){__VA_ARGS__})
#define PARAM_FIELD(name, range, meaning) uint32_t name;
#define PARAM_INFO(name, range, meaning) {#name, range, meaning},

/* A counter row is X(name, meaning). */
#define COUNTER_FIELD(name, meaning) uint64_t name;
#define COUNTER_INFO(name, meaning) {#name, meaning},

/* A kind of unit. Its parameters are consecutive uint32_t, its counters consecutive uint64_t. */
typedef struct {
    const char *name, *purpose;
    const param_info *params;
    size_t param_count;
    const counter_info *counters;
    size_t counter_count;
} unit_type;

/* Declares NAME_params, NAME_counters and NAME_type. */
#define DECLARE_UNIT_TYPE(name, PARAMS, COUNTERS) \
    typedef struct {                              \
        PARAMS(PARAM_FIELD)                       \
    } name##_params;                              \
    typedef struct {                              \
        COUNTERS(COUNTER_FIELD)                   \
    } name##_counters;                            \
    extern const unit_type name##_type

#define DEFINE_UNIT_TYPE(name, PARAMS, COUNTERS, purpose)                          \
    static const param_info name##_param_info[] = {PARAMS(PARAM_INFO)};            \
    static const counter_info name##_counter_info[] = {COUNTERS(COUNTER_INFO)};    \
    const unit_type name##_type = {#name,                                          \
                                   purpose,                                        \
                                   name##_param_info,                              \
                                   sizeof(name##_param_info) / sizeof(param_info), \
                                   name##_counter_info,                            \
                                   sizeof(name##_counter_info) / sizeof(counter_info)}

static inline bool param_accepts(const param_info *param, uint64_t value)
{
    if (param->kind == PARAM_POWER_OF_TWO && (value & (value - 1)))
        return false;
    return value >= param->min && value <= param->max;
}
