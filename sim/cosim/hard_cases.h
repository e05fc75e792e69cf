/* The table of hard cases: a probe that counts them as they pass on the rasterizer's links. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "pipeline/board.h"

typedef struct hard_cases hard_cases;

typedef struct {
    const char *group, *name;
    uint64_t count;
} hard_case_row;

/* Adds its probe to the whole GPU's board or the rig's, with no work in flight. It may be read and
 * freed after the board has gone, but the board must not run once it is freed. */
hard_cases *hard_cases_watch(const board *b);
void hard_cases_free(hard_cases *cases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(hard_cases, hard_cases_free)

size_t hard_case_row_count(void);
hard_case_row hard_cases_row(const hard_cases *cases, size_t row);

void hard_cases_print(const hard_cases *cases, FILE *out);
