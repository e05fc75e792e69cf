/* A running OpenGL program as an input: one loop serves all its connections, on one GPU. */
#pragma once

#include "sim/input/input.h"

typedef struct live_program live_program;

/* Starts the program. Its input ends early once `should_stop` says so. */
live_program *live_program_start(char *const *argv, bool (*should_stop)(void), GError **error);

/* Freeing this input ends the program, and removes the socket. */
input *live_program_input(live_program *p);

/* A program that we ended has the status 0. */
typedef struct {
    bool connected;
    bool left_processes; /* they ran on without connecting, and we stopped waiting */
    int exit_status;     /* 128 + the signal, if one ended it */
    int signal;          /* or 0 */
} program_outcome;

/* Ends whatever still runs, unless the input has come to its end. */
program_outcome live_program_finish(live_program *p);
