/* The captured program, and all the processes that it starts. Those that lose their parent become
 * our children. */
#pragma once

#include "sim/capture/launch/socket_folder.h"

typedef struct {
    GPid program;      /* 0 once it has ended */
    int wait_status;   /* from then on */
    int wakeup;        /* a descriptor that becomes readable when a child ends */
    GArray *strangers; /* of GPid: children that we had before, as from >(...) or for --wave */
} processes;

/* Starts it with our standard streams, and the environment that leads Mesa to the socket. */
bool processes_start(processes *p, char *const *argv, const socket_folder *f, GError **error);

/* Collects those that have ended. Returns whether any is left. */
bool processes_remain(processes *p);

/* Asks all that are left to end, and soon after makes them. */
void processes_end(processes *p);

void processes_clear(processes *p);
