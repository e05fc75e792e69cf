/* Running out of the host's memory, as under a cluster's `ulimit -v`. */
#pragma once

/* "out of memory", with the limit if there is one. It takes none itself. */
const char *out_of_memory_text(void);

/* Makes GLib and jansson end the program with that message and this status, not with a signal. */
void exit_when_out_of_memory(int status);
