/* Every parameter of the GPU, grouped by the kind of unit that owns it. */
#pragma once

#include "pipeline/kernel/table.h"

enum { MAX_PARAM_GROUPS = 32, MAX_GROUP_PARAMS = 32 };

/* values[g][p] is the parameter config_group(g)->params[p]. */
typedef struct {
    uint32_t values[MAX_PARAM_GROUPS][MAX_GROUP_PARAMS];
} gpu_config;

/* The groups, in pipeline order. The first, `gpu`, belongs to no unit and has no counters. */
size_t config_group_count(void);
const unit_type *config_group(size_t group);

gpu_config config_default(void);

/* The value that "group.name" names, or NULL. `info` may be NULL. */
uint32_t *config_find(gpu_config *config, const char *key, const param_info **info);

/* The values of one group. */
const uint32_t *config_values(const gpu_config *config, const unit_type *group);

uint32_t config_clock_mhz(const gpu_config *config);

/* Two parameters whose values cannot go together. */
typedef struct {
    char keys[2][64];
    char text[320]; /* for the user; names both, with their values */
} config_conflict;

/* Whether a GPU can be built from values that each pass param_accepts. If not, gives the first
 * conflict. The rules are in config_check.c. */
bool config_check(const gpu_config *config, config_conflict *conflict);
