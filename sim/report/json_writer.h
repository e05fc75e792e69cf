/* JSON written as it comes, since a tree of every draw would not fit a long run. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Values at most `line_depth` deep start a line of their own. */
typedef struct {
    FILE *file;
    int depth, line_depth;
    bool needs_comma;
} json_writer;

/* A key is one of our own names, which need no escapes, or NULL inside a list. */
void json_open(json_writer *w, const char *key, char bracket);
void json_close(json_writer *w, char bracket);
void json_put_number(json_writer *w, const char *key, uint64_t value);
/* value / 10^decimals, exactly, for fewer than 20 decimals. */
void json_put_decimal(json_writer *w, const char *key, uint64_t value, int decimals);
void json_put_boolean(json_writer *w, const char *key, bool value);

/* With the digits of a float. JSON has no numbers for "nan", "inf" and "-inf": they are text. */
void json_put_real(json_writer *w, const char *key, double value);

/* NULL gives null. Bytes that are not UTF-8 become U+FFFD. */
void json_put_text(json_writer *w, const char *key, const char *text);

void json_put_tree(json_writer *w, const char *key, const json_t *tree);

/* Copies the values that another writer has left in its file. Returns false, with errno set, if
 * that file failed. */
bool json_append(json_writer *w, const json_writer *other);
