/* Random programs with control flow, which always end. */
#pragma once

#include "tests/shader/reference.h"

/* Ordinary floats and small integers, and now and then a special value. */
word random_word(void);

/* With `across_quads`, lanes also read their neighbours, which reference_run cannot follow. */
void generate_program(test_program *program, shader_stage stage, bool across_quads);

/* For g_free. Fragment inputs are GENERIC 0, 1, ... */
char *program_text(const test_program *program);
