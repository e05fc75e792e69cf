/* Lines, words and numbers of the text formats, read in place. */
#pragma once

#include <stdint.h>

#include "sim/util/error.h"

typedef struct {
    const char *start, *end;
} span;

/* For "%.*s": enough of a span to know it by. */
#define SPAN_SHOWN(s) (int)MIN((s).end - (s).start, 60), (s).start

typedef struct {
    const char *path;
    GError **error;
    span line; /* what is left of the current one */
    span rest; /* the lines after it */
    size_t line_number;
} text_reader;

/* An input_error at the reader's line. Returns false. */
#define TEXT_FAIL(reader, ...) \
    input_error((reader)->error, (reader)->path, (reader)->line_number, __VA_ARGS__)

static inline bool span_is_empty(span s)
{
    return s.start == s.end;
}

/* Blind to case. */
bool span_is(span s, const char *word);
char *span_copy(span s);
bool span_integer(span s, int64_t *out);

/* Stands before the first line. */
text_reader text_open(const char *path, GBytes *file, GError **error);

/* Refuses a file that is not text. */
bool text_check(const text_reader *t);

/* Moves to the next line that is not blank. Lines end in LF, CRLF or CR. */
bool text_next_line(text_reader *t);

/* Empty at the end of the line. */
span text_word(text_reader *t);

/* Drops everything from a '#' on. */
void text_drop_comment(text_reader *t);

/* The rest of the line as a name, without quotes around it. As in "Material #25" a name may hold a
 * '#', so only one with a blank on each side starts a comment. */
char *text_name(text_reader *t);

/* The same, but a file's name is whole after its extension, so any '#' word after that is a
 * comment. */
char *text_file_name(text_reader *t);

/* The word's place among `words`, which end in NULL; or -1 and an error. */
int text_keyword(const text_reader *t, span word, const char *what, const char *const *words);

bool span_number(span s, double *out);

/* Like span_number, but with an error. */
bool text_number(const text_reader *t, span word, double *out);
