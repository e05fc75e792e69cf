/* Text for people. */
#pragma once

#include <stdbool.h>

/* A copy that is safe on a terminal: control characters and bytes that are not UTF-8 become \xNN.
 * The caller frees it. */
char *printable_text(const char *text, bool keep_newlines);
