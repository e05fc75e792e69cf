/* The keys that a sweep varies, and the combinations of their values. */
#pragma once

#include "sim/util/error.h"

enum { MAX_SWEEP_POINTS = 100000 };

typedef struct {
    char *key;
    GPtrArray *values; /* text */
    bool follows;      /* it moves in step with the axis before it */
} axis;

axis *axis_new(const char *key, bool follows);
void axis_free(axis *a);

/* Adds one value, or those of a range: "1..8", "10..90:20" or "1..64:x2". */
bool axis_add(axis *a, const char *text, GError **error);

/* Adds the values between commas, other than commas within brackets or quotes. */
bool axis_add_list(axis *a, const char *list, GError **error);

/* How many combinations there are, which no integer may hold. */
double space_size(const GPtrArray *axes);

/* Each item is a uint32_t for each axis: the index of its value. The last axis moves fastest. With
 * a `sample` below the size, that many are drawn at random, and a larger sample of the same seed
 * contains a smaller one. */
GPtrArray *space_combinations(const GPtrArray *axes, uint64_t sample, uint64_t seed);
