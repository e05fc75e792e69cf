/* Control flow: which lanes are active, and where the warp goes on. */
#pragma once

#include "pipeline/shader/instruction.h"

/* Executes a flow instruction, with w->pc already past it. */
void flow_execute(warp *w, const instruction *in);
