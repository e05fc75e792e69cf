/* The scoreboard's rule, which splits a program into turns: the instructions that a warp issues
 * back to back.
 *
 * A turn ends before an instruction that needs a result still in flight, and the warp is ready
 * again once all its results have landed. So every turn starts with a clear scoreboard, and its
 * length and cycles are fixed by the program and the core. */
#pragma once

#include "pipeline/shader/program.h"

typedef struct {
    uint32_t issue, result; /* cycles from an instruction's start */
} pipe_timing;

typedef struct {
    pipe_timing pipes[PIPE_TEXTURE + 1];
    uint32_t first_spilled; /* register */
} core_timing;

typedef struct {
    uint16_t instructions; /* 0 until planned */
    uint16_t issue_cycles;
    uint16_t ready_cycles; /* from the start until the warp can go on */
    bool spills;           /* its one instruction first needs registers from memory */
} turn;

/* The turn that starts at `first`. It includes `last` at most. */
turn turn_plan(const core_timing *timing, const issue_info *issue, uint32_t first, uint32_t last);
