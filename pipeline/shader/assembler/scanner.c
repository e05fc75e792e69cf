#include "pipeline/shader/assembler/scanner.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define WORD_CHARACTERS DIGITS "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

void scan_fail(scanner *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->error->message, sizeof s->error->message, format, arguments);
    va_end(arguments);
    s->error->line = s->line;
    longjmp(s->failure, 1);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* No-break spaces come with text that was copied from a web page. */
static void skip_blanks(scanner *s)
{
    s->next += strspn(s->next, " \t");
    while (starts_with(s->next, "\xC2\xA0"))
        s->next += 2 + strspn(s->next + 2, " \t");
    if (*s->next == '#' || *s->next == ';' || starts_with(s->next, "//"))
        s->next += strcspn(s->next, "\r\n");
}

bool scan_at_end_of_line(scanner *s)
{
    skip_blanks(s);
    return *s->next == '\0' || *s->next == '\r' || *s->next == '\n';
}

void scan_fail_expected(scanner *s, const char *wanted)
{
    if (scan_at_end_of_line(s))
        scan_fail(s, "expected %s before the end of the line", wanted);
    const unsigned char first = (unsigned char)*s->next;
    if (first < ' ' || first > '~')
        scan_fail(s, "expected %s, found byte 0x%02X; outside comments a shader is plain ASCII",
                  wanted, first);
    const size_t length = 1 + strspn(s->next + 1, WORD_CHARACTERS ".");
    scan_fail(s, "expected %s, found '%.*s'", wanted,
              length < WORD_BYTES ? (int)length : WORD_BYTES, s->next);
}

bool scan_statement(scanner *s)
{
    while (scan_at_end_of_line(s)) {
        s->next += starts_with(s->next, "\r\n");
        if (*s->next == '\0' || *++s->next == '\0')
            return false;
        s->line++;
    }
    return true;
}

void scan_end_of_line(scanner *s)
{
    if (!scan_at_end_of_line(s))
        scan_fail_expected(s, "the end of the line");
}

bool scan_at_digit(scanner *s)
{
    skip_blanks(s);
    return *s->next >= '0' && *s->next <= '9';
}

bool scan_accept(scanner *s, const char *punctuation)
{
    skip_blanks(s);
    if (!starts_with(s->next, punctuation))
        return false;
    s->next += strlen(punctuation);
    return true;
}

void scan_expect(scanner *s, const char *punctuation)
{
    if (scan_accept(s, punctuation))
        return;
    char quoted[8];
    snprintf(quoted, sizeof quoted, "'%s'", punctuation);
    scan_fail_expected(s, quoted);
}

/* Copies the next word without taking it, and returns its whole length. */
static size_t peek_word(scanner *s, char word[WORD_BYTES])
{
    skip_blanks(s);
    const size_t length = strspn(s->next, WORD_CHARACTERS);
    size_t i = 0;
    for (; i < length && i < WORD_BYTES - 1; i++)
        word[i] = (char)(s->next[i] >= 'a' ? s->next[i] - 'a' + 'A' : s->next[i]);
    word[i] = '\0';
    return length;
}

void scan_word(scanner *s, const char *kind, char word[WORD_BYTES])
{
    const size_t length = peek_word(s, word);
    if (!length) {
        char wanted[WORD_BYTES];
        snprintf(wanted, sizeof wanted, "the %s", kind);
        scan_fail_expected(s, wanted);
    }
    s->next += length;
}

bool scan_accept_word(scanner *s, const char *word)
{
    char found[WORD_BYTES];
    const size_t length = peek_word(s, found);
    if (strcmp(found, word) != 0)
        return false;
    s->next += length;
    return true;
}

uint32_t scan_look_up(scanner *s, const char *kind, const char *word, const char *const *names)
{
    for (uint32_t i = 0; names[i]; i++)
        if (names[i][0] == word[0] && strcmp(names[i], word) == 0)
            return i;
    snprintf(s->error->word, sizeof s->error->word, "%s", word);
    s->error->valid_words = names;
    scan_fail(s, "%s", kind);
}

uint32_t scan_choice(scanner *s, const char *kind, const char *const *names)
{
    char word[WORD_BYTES];
    scan_word(s, kind, word);
    return scan_look_up(s, kind, word, names);
}

/* Whether the number ahead, after any sign, starts with 0x. */
static bool at_hexadecimal(const scanner *s)
{
    const char *digits = s->next + (*s->next == '-' || *s->next == '+');
    return starts_with(digits, "0x") || starts_with(digits, "0X");
}

int64_t scan_integer(scanner *s, const char *kind, int64_t min, int64_t max)
{
    char *end = NULL;
    const bool has_digit = scan_at_digit(s) || (*s->next == '-' && strspn(s->next + 1, DIGITS));
    const long long value = has_digit ? strtoll(s->next, &end, at_hexadecimal(s) ? 16 : 10) : 0;
    if (!has_digit || (end[0] == '.' && end[1] != '.'))
        scan_fail_expected(s, "a whole number");
    if (value < min || value > max)
        scan_fail(s, "%s %.*s is out of range: it must be from %lld to %lld", kind,
                  end - s->next < WORD_BYTES ? (int)(end - s->next) : WORD_BYTES, s->next,
                  (long long)min, (long long)max);
    s->next = end;
    return value;
}

/* The decimal mark is a point, whatever the program's locale. */
static float read_decimal(const char *text, char **end, bool *overflows)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const locale_t previous = uselocale(plain);
    errno = 0;
    const float value = strtof(text, end);
    *overflows = errno == ERANGE && isinf(value);
    uselocale(previous);
    freelocale(plain);
    return value;
}

uint32_t scan_float(scanner *s)
{
    if (scan_at_end_of_line(s) || (unsigned char)*s->next < ' ')
        scan_fail_expected(s, "a number");
    if (at_hexadecimal(s)) {
        if (*s->next != '0' || strspn(s->next + 2, HEX_DIGITS) != 8)
            scan_fail_expected(s, "a float's bits as 0x and eight digits");
        return (uint32_t)scan_integer(s, "word", 0, UINT32_MAX);
    }
    char *end = NULL;
    bool overflows = false;
    const union {
        float value;
        uint32_t bits;
    } number = {read_decimal(s->next, &end, &overflows)};
    if (end == s->next || overflows)
        scan_fail_expected(s, overflows ? "a number that fits a 32-bit float" : "a number");
    s->next = end;
    return number.bits;
}
