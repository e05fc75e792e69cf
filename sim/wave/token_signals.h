/* A token's fields in a waveform. */
#pragma once

#include "pipeline/kernel/token.h"
#include "sim/wave/signals.h"

enum { MAX_TOKEN_WORDS = 64 }; /* of 64 bits */

/* Zeroed, it is not declared yet. */
typedef struct {
    uint32_t word_count;
    struct token_word *words;
    struct token_number *numbers;
} token_signals;

/* Takes each number's row for a layout, in the order of their declarations. */
typedef struct {
    void (*take)(void *context, layout_row row);
    void *context;
} row_sink;

/* Declares a scope of this name, or gives the same signals one more. */
void token_signals_declare(token_signals *s, signal_list *list, const token_format *format,
                           const char *name, row_sink sink);
void token_signals_clear(token_signals *s);

/* Without a token every field is 0, so a cycle's values never depend on the cycles before it. */
void token_signals_set(token_signals *s, changes *c, const void *token);
