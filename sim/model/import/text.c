#include "sim/model/import/text.h"

#include <float.h>
#include <string.h>

#include "sim/util/file.h"

enum { MAX_INTEGER_DIGITS = 18, MAX_NUMBER_LENGTH = 400, LONGEST_EXTENSION = sizeof ".jpeg'" - 1 };

static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

static span trimmed(span s)
{
    while (s.start < s.end && is_blank(*s.start))
        s.start++;
    while (s.start < s.end && is_blank(s.end[-1]))
        s.end--;
    return s;
}

bool span_is(span s, const char *word)
{
    for (; s.start < s.end && *word; s.start++, word++)
        if (*s.start != *word && g_ascii_tolower(*s.start) != g_ascii_tolower(*word))
            return false;
    return span_is_empty(s) && !*word;
}

char *span_copy(span s)
{
    return g_strndup(s.start, (size_t)(s.end - s.start));
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

/* The end of the sign and digits that begin the span; NULL for no digits, or too many. */
static const char *skip_integer(span s)
{
    const char *digits = s.start + (s.start < s.end && (*s.start == '-' || *s.start == '+'));
    const char *end = skip_digits(digits, s.end);
    return end > digits && end - digits <= MAX_INTEGER_DIGITS ? end : NULL;
}

bool span_integer(span s, int64_t *out)
{
    if (span_is_empty(s) || skip_integer(s) != s.end)
        return false;
    int64_t value = 0;
    for (const char *at = s.start + (*s.start < '0'); at < s.end; at++)
        value = value * 10 + (*at - '0');
    *out = *s.start == '-' ? -value : value;
    return true;
}

/* Up to 15 digits and these powers of ten are exact in a double, so one product or quotient rounds
 * as strtod does, in a fraction of its time. */
static bool short_decimal(span s, double *out)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const bool negative = !span_is_empty(s) && *s.start == '-';
    int64_t value = 0, exponent = 0;
    int digits = 0, decimals = 0;
    bool after_point = false;
    for (const char *at = s.start + negative; at < s.end; at++) {
        if (*at == '.' && !after_point) {
            after_point = true;
            continue;
        }
        if ((*at == 'e' || *at == 'E') && span_integer((span){at + 1, s.end}, &exponent))
            break;
        if (*at < '0' || *at > '9' || ++digits > DBL_DIG)
            return false;
        value = value * 10 + (*at - '0');
        decimals += after_point;
    }
    exponent -= decimals;
    if (ABS(exponent) >= (int64_t)G_N_ELEMENTS(powers))
        return false;
    const double magnitude =
        exponent < 0 ? (double)value / powers[-exponent] : (double)value * powers[exponent];
    *out = negative ? -magnitude : magnitude;
    return digits > 0;
}

bool span_number(span s, double *out)
{
    if (short_decimal(s, out))
        return true;
    const size_t length = (size_t)(s.end - s.start);
    if (length == 0 || length > MAX_NUMBER_LENGTH)
        return false;
    char terminated[MAX_NUMBER_LENGTH + 1];
    memcpy(terminated, s.start, length);
    terminated[length] = '\0';
    char *end = NULL;
    *out = g_ascii_strtod(terminated, &end);
    return end == terminated + length;
}

text_reader text_open(const char *path, GBytes *file, GError **error)
{
    size_t length = 0;
    const char *text = file_text(file, &length);
    return (text_reader){path, error, .line = {text, text}, .rest = {text, text + length}};
}

bool text_check(const text_reader *t)
{
    return file_check_text(t->path, t->rest.start, (size_t)(t->rest.end - t->rest.start), t->error);
}

bool text_next_line(text_reader *t)
{
    t->line.start = t->line.end;
    while (span_is_empty(t->line) && !span_is_empty(t->rest)) {
        const char *at = t->rest.start;
        while (at < t->rest.end && *at != '\n' && *at != '\r')
            at++;
        t->line = trimmed((span){t->rest.start, at});
        t->line_number++;
        at += at < t->rest.end && *at == '\r';
        at += at < t->rest.end && *at == '\n';
        t->rest.start = at;
    }
    return !span_is_empty(t->line);
}

span text_word(text_reader *t)
{
    const char *at = t->line.start;
    while (at < t->line.end && is_blank(*at))
        at++;
    const char *start = at;
    while (at < t->line.end && !is_blank(*at))
        at++;
    t->line.start = at;
    return (span){start, at};
}

void text_drop_comment(text_reader *t)
{
    const char *mark = memchr(t->line.start, '#', (size_t)(t->line.end - t->line.start));
    if (mark)
        t->line = trimmed((span){t->line.start, mark});
}

char *text_name(text_reader *t)
{
    span name = {t->line.start, t->line.start};
    for (span word = text_word(t); !span_is_empty(word) && !span_is(word, "#"); word = text_word(t))
        name.end = word.end;
    name = trimmed(name);
    if (name.end - name.start >= 2 && strchr("\"'", *name.start) && name.end[-1] == *name.start)
        name = (span){name.start + 1, name.end - 1};
    return span_copy(name);
}

static bool ends_in_extension(span word)
{
    const char *dot = memrchr(word.start, '.', (size_t)(word.end - word.start));
    return dot && word.end - dot > 1 && word.end - dot <= LONGEST_EXTENSION &&
           g_ascii_isalpha(dot[1]);
}

char *text_file_name(text_reader *t)
{
    text_reader ahead = *t;
    span last = text_word(&ahead);
    for (span word; !span_is_empty(word = text_word(&ahead)); last = word)
        if (*word.start == '#' && ends_in_extension(last)) {
            t->line.end = last.end;
            break;
        }
    return text_name(t);
}

int text_keyword(const text_reader *t, span word, const char *what, const char *const *words)
{
    for (int i = 0; words[i]; i++)
        if (span_is(word, words[i]))
            return i;
    g_autofree char *shown = g_strdup_printf("%.*s", SPAN_SHOWN(word));
    unknown_word_error(t->error, t->path, t->line_number, what, shown, words);
    return -1;
}

bool text_number(const text_reader *t, span word, double *out)
{
    if (span_is_empty(word))
        return TEXT_FAIL(t, "a number is missing");
    return span_number(word, out) || TEXT_FAIL(t, "'%.*s' is not a number", SPAN_SHOWN(word));
}
