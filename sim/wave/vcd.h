/* The text of a value change dump. A cycle lasts 1 ns, so that a viewer's time is the cycle.
 *
 * The put functions write at `at`, may scribble up to VCD_SLACK bytes past their text, and return
 * its end. printf would take ten times as long. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { VCD_TICKS_PER_CYCLE = 10, VCD_SLACK = 32, VCD_LONGEST_NUMBER = 80 };

/* Text is GTKWave's extension of the standard, which Surfer reads too. */
typedef enum { SIGNAL_UNSIGNED, SIGNAL_SIGNED, SIGNAL_REAL, SIGNAL_TEXT } signal_kind;

/* A signal's identifier, between a space and a newline. */
typedef struct {
    char text[7];
    uint8_t length;
} vcd_code;

/* `number` counts signals in the order of their first declarations, which vcd2fst reads fastest. */
vcd_code vcd_code_for(uint32_t number);

/* Fills the tables of digits. Call it before any put function. */
void vcd_prepare(void);

GString *vcd_header_new(void);
void vcd_declare(GString *header, const char *name, signal_kind kind, uint32_t bits, vcd_code code);

/* Any text as a value: one word, that no reader takes for a keyword or a colour, and of at most
 * VCD_LONGEST_TEXT bytes. The caller frees it. */
char *vcd_escape(const char *text);
enum { VCD_LONGEST_TEXT = 4096 };

char *vcd_put_decimal(char *at, uint64_t value);
char *vcd_put_time(char *at, uint64_t ticks);

/* `time` is the text of a cycle's start, which differs only in its last digit. */
static inline char *vcd_put_half_cycle_after(char *at, const char *time, size_t length)
{
    memmove(at, time, VCD_SLACK);
    at[length - 2] = '0' + VCD_TICKS_PER_CYCLE / 2;
    return at + length;
}

/* With enough digits to give the same float back. */
char *vcd_put_real(char *at, float value, vcd_code code);

static inline char *vcd_put_code(char *at, vcd_code code)
{
    memcpy(at, &code, sizeof code);
    return at + code.length;
}

static inline char *vcd_put_bit(char *at, bool value, vcd_code code)
{
    char *end = vcd_put_code(at, code);
    *at = (char)('0' + value); /* in place of the space */
    return end;
}

extern char vcd_byte_digits[256][8];

/* The top half of `bits`. Writing all of it is quicker than a loop that ends unforeseeably. */
static inline void vcd_put_32_digits(char *at, uint64_t bits)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        memcpy(at + 8 * i, vcd_byte_digits[bits >> (56 - 8 * i) & 255], 8);
}

static inline char *vcd_put_vector(char *at, uint64_t value, vcd_code code)
{
    const int zeros = __builtin_clzll(value | 1);
    *at++ = 'b';
    vcd_put_32_digits(at, value << zeros);
    if (G_UNLIKELY(zeros < 32))
        vcd_put_32_digits(at + 32, value << zeros << 32);
    return vcd_put_code(at + 64 - zeros, code);
}

static inline char *vcd_put_unknown(char *at, vcd_code code)
{
    return vcd_put_code(stpcpy(at, "bx"), code);
}

static inline char *vcd_put_text(char *at, const char *escaped, vcd_code code)
{
    *at++ = 's';
    return vcd_put_code(stpcpy(at, escaped), code);
}
