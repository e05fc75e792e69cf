/* The words, numbers and punctuation of TGSI text. A statement takes one line.
 *
 * Blanks and comments are skipped, and words match in any case. An error does not return: it jumps
 * to `failure`. */
#pragma once

#include <setjmp.h>
#include <stdnoreturn.h>

#include "pipeline/shader/program.h"

enum { WORD_BYTES = sizeof((assembly_error){0}.word) };

typedef struct {
    const char *next;
    uint32_t line;
    assembly_error *error;
    jmp_buf failure;
} scanner;

noreturn void scan_fail(scanner *s, const char *format, ...) __attribute__((format(printf, 2, 3)));
noreturn void scan_fail_expected(scanner *s, const char *wanted);

/* Moves past empty lines to the next statement. False at the end of the text. */
bool scan_statement(scanner *s);
bool scan_at_end_of_line(scanner *s);
void scan_end_of_line(scanner *s);

bool scan_at_digit(scanner *s);
bool scan_accept(scanner *s, const char *punctuation);
void scan_expect(scanner *s, const char *punctuation);

/* Takes the next word, in capitals. `kind` names what is expected, for an error. */
void scan_word(scanner *s, const char *kind, char word[WORD_BYTES]);
/* Takes the next word only if it is this one. */
bool scan_accept_word(scanner *s, const char *word);
/* The place of `word`, or of the next word, among `names`, which end in NULL. */
uint32_t scan_look_up(scanner *s, const char *kind, const char *word, const char *const *names);
uint32_t scan_choice(scanner *s, const char *kind, const char *const *names);

/* Decimal, or hexadecimal after 0x. */
int64_t scan_integer(scanner *s, const char *kind, int64_t min, int64_t max);
/* The bits of a decimal float, or of a word given as 0x and eight digits. */
uint32_t scan_float(scanner *s);
