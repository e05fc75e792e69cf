/* Ctrl-C, SIGTERM and SIGHUP as a request to stop and keep what there is. */
#pragma once

#include <stdbool.h>

/* A request that is repeated over a second later acts as it did before this call. */
void catch_interrupts(void);
bool is_interrupted(void);

/* Dies of the signal, so that a shell's loop ends too. */
void die_if_interrupted(void);
