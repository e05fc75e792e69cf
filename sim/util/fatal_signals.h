/* Removes temporary files when a signal ends the process. */
#pragma once

/* `tidy` may make only calls that are safe in a signal handler. Asking again changes nothing. */
void tidy_on_fatal_signals(void (*tidy)(void));
