/* Text for people. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* A copy that is safe on a terminal: control characters and bytes that are not UTF-8 become \xNN.
 * The caller frees it. */
char *printable_text(const char *text, bool keep_newlines);

/* Prints a label, and text from column `indent` on. In a terminal, the text wraps between words. */
void print_row(FILE *out, int indent, const char *label, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
