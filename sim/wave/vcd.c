#include "sim/wave/vcd.h"

#include <math.h>
#include <stdio.h>

#include "sim/util/text.h"

char vcd_byte_digits[256][8];

static void list_bytes(void)
{
    for (int byte = 0; byte < 256; byte++)
        for (int i = 0; i < 8; i++)
            vcd_byte_digits[byte][i] = (char)('0' + (byte >> (7 - i) & 1));
}

vcd_code vcd_code_for(uint32_t number)
{
    enum { DIGITS = '~' - '!' + 1 };
    vcd_code code = {" ", 1};
    for (uint32_t rest = number + 1; rest; rest = (rest - 1) / DIGITS)
        code.text[code.length++] = (char)('!' + (rest - 1) % DIGITS);
    code.text[code.length++] = '\n';
    return code;
}

GString *vcd_header_new(void)
{
    return g_string_new("$version Rastrum " RASTRUM_VERSION " $end\n$timescale 100ps $end\n");
}

void vcd_declare(GString *header, const char *name, signal_kind kind, uint32_t bits, vcd_code code)
{
    const char *type = kind == SIGNAL_REAL ? "real" : kind == SIGNAL_TEXT ? "string" : "wire";
    g_string_append_printf(header, "$var %s %u%.*s %s", type, kind == SIGNAL_REAL ? 64 : bits,
                           code.length - 1, code.text, name);
    if (kind < SIGNAL_REAL && bits > 1)
        g_string_append_printf(header, " [%u:0]", bits - 1);
    g_string_append(header, " $end\n");
}

char *vcd_escape(const char *text)
{
    g_autofree char *start = g_strndup(text, VCD_LONGEST_TEXT / 8);
    g_autofree char *printable = printable_text(start, false);
    /* GTKWave takes a leading "?red?" for a colour. */
    GString *word = g_string_new(text[0] == '?' || !text[0] ? "\\040" : "");
    for (const char *c = printable; *c && word->len + 4 <= VCD_LONGEST_TEXT; c++)
        if (g_ascii_isgraph(*c) && *c != '\\' && *c != '$')
            g_string_append_c(word, *c);
        else
            g_string_append_printf(word, "\\%03o", (unsigned char)*c);
    return g_string_free(word, false);
}

char *vcd_put_decimal(char *at, uint64_t value)
{
    char digits[2 * 20];
    char *first = digits + 20;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    memcpy(at, first, 20);
    return at + (digits + 20 - first);
}

char *vcd_put_time(char *at, uint64_t ticks)
{
    *at++ = '#';
    at = vcd_put_decimal(at, ticks);
    *at++ = '\n';
    return at;
}

static char four_digits[10000][4];

static char *put_eight_digits(char *at, uint32_t value)
{
    memcpy(at, four_digits[value / 10000], 4);
    memcpy(at + 4, four_digits[value % 10000], 4);
    return at + 8;
}

/* For each decimal exponent that a float can have. */
typedef struct {
    double scale; /* to nine whole digits */
    double next;  /* from here on they round to ten */
    char text[8];
    uint8_t length;
} decade;

enum { LEAST_EXPONENT = -46, EXPONENTS = 86 };
static decade decades[EXPONENTS];

static void list_decades(void)
{
    for (int exponent = LEAST_EXPONENT; exponent < LEAST_EXPONENT + EXPONENTS; exponent++) {
        decade *d = &decades[exponent - LEAST_EXPONENT];
        d->scale = pow(10, 8 - exponent);
        d->next = (1e9 - 0.75) / d->scale;
        d->length = exponent ? (uint8_t)snprintf(d->text, sizeof d->text, "e%d", exponent) : 0;
    }
}

/* Nine digits tell any two floats apart, with room to spare for a double's rounding. */
static char *put_scientific(char *at, double magnitude)
{
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    const int exponent = ((int)(bits >> 52) - 1023) * 1233 >> 12; /* times log10(2); or one low */
    const decade *d = &decades[exponent - LEAST_EXPONENT];
    d += magnitude >= d->next;
    const uint32_t digits = (uint32_t)llrint(magnitude * d->scale);
    *at++ = (char)('0' + digits / 100000000);
    *at++ = '.';
    at = put_eight_digits(at, digits % 100000000);
    memcpy(at, d->text, sizeof d->text);
    return at + d->length;
}

char *vcd_put_real(char *at, float value, vcd_code code)
{
    const float magnitude = fabsf(value);
    *at++ = 'r';
    *at = '-';
    at += signbit(value) && !isnan(value);
    if (magnitude == 0)
        *at++ = '0';
    else if (isfinite(value))
        at = put_scientific(at, magnitude);
    else
        at = mempcpy(at, isnan(value) ? "nan" : "inf", 3);
    return vcd_put_code(at, code);
}

static void list_four_digits(void)
{
    for (int number = 0; number < 10000; number++)
        for (int i = 3, rest = number; i >= 0; i--, rest /= 10)
            four_digits[number][i] = (char)('0' + rest % 10);
}

void vcd_prepare(void)
{
    list_bytes();
    list_four_digits();
    list_decades();
}
