/* Text for people. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    char text[32];
} short_text;

/* 1,234,567, whatever the locale. */
short_text grouped(uint64_t number);

/* "s", or nothing for 1. */
const char *plural(uint64_t count);

/* A copy that is safe on a terminal: control characters and bytes that are not UTF-8 become \xNN.
 * The caller frees it. */
char *printable_text(const char *text, bool keep_newlines);

/* Prints a label, and text from column `indent` on. In a terminal, the text wraps between words. */
void print_row(FILE *out, int indent, const char *label, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
