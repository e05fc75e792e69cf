/* Removes temporary files when a signal ends the process. */
#pragma once

/* `tidy` may make only calls that are safe in a signal handler. Asking again changes nothing. */
void tidy_on_fatal_signals(void (*tidy)(void));

/* Calls each of those, for a program that must end at once for another reason. */
void tidy_before_dying(void);
