/* Instructions as text. */
#pragma once

#include <stddef.h>

#include "pipeline/shader/program.h"

enum { MAX_INSTRUCTION_TEXT = 160 };

/* One line without a newline, such as "mad r4, r2, c3.x, -r5". */
void program_describe_instruction(const shader_program *program, uint32_t pc,
                                  char text[MAX_INSTRUCTION_TEXT]);
