#include "sim/wave/token_signals.h"

#include "pipeline/kernel/stage.h"

/* One lane of one element of a field. */
typedef struct token_number {
    wave_signal signal;
    uint64_t mask;
    uint8_t shift; /* in its word */
    bool is_float;
} token_number;

/* Most of a token is as it was in the last, so 64 bits are compared at a time. */
typedef struct token_word {
    uint64_t bits;
    token_number *numbers;
    uint32_t count;
} token_word;

typedef struct {
    signal_list *list;
    token_word *words;
    token_number *next;
    size_t label_start; /* in the path of a field */
    row_sink sink;
} field_walk;

static uint32_t count_numbers(const token_format *format)
{
    if (format->kind != FORMAT_STRUCT)
        return format->count;
    uint32_t count = 0;
    for (const token_field *f = format->fields; f < format->fields + format->count; f++)
        count += f->elements * count_numbers(f->format());
    return count;
}

static bool is_mask_or_address(const char *field)
{
    static const char *const names[] = {"masks",  "pixels",     "touched",     "active", "fresh",
                                        "colors", "read_lines", "write_lines", "depth",  NULL};
    return g_strv_contains(names, field);
}

static void declare_number(field_walk *walk, const token_field *field, const char *name,
                           uint32_t offset)
{
    static const signal_kind kinds[] = {[FORMAT_UNSIGNED] = SIGNAL_UNSIGNED,
                                        [FORMAT_SIGNED] = SIGNAL_SIGNED,
                                        [FORMAT_FLOAT] = SIGNAL_REAL};
    const signal_kind kind = kinds[field->format()->kind];
    token_number *number = walk->next++;
    number->mask = UINT64_MAX >> (64 - field->bits);
    token_word *word = &walk->words[offset / 8];
    word->numbers = word->numbers ? word->numbers : number;
    word->count = (uint32_t)(walk->next - word->numbers);
    number->shift = offset % 8 * 8;
    number->is_float = kind == SIGNAL_REAL;
    layout_row row = signal_declare(walk->list, &number->signal, name, kind, field->bits);
    /* GTKWave would show a label only from its last dot on. */
    g_autofree char *label = g_strdelimit(g_strdup(row.path + walk->label_start), ".", '/');
    row.label = label;
    row.style = is_mask_or_address(field->name) ? STYLE_HEX : STYLE_PLAIN;
    walk->sink.take(walk->sink.context, row);
}

/* A struct is a scope. Elements and lanes are NAME_0, NAME_1, ... */
static void declare_fields(field_walk *walk, const token_format *format, uint32_t offset)
{
    for (const token_field *f = format->fields; f < format->fields + format->count; f++) {
        const token_format *type = f->format();
        const bool is_struct = type->kind == FORMAT_STRUCT;
        const uint32_t lanes = is_struct ? 1 : type->count;
        for (uint32_t i = 0; i < f->elements * lanes; i++) {
            g_autofree char *name =
                f->elements * lanes > 1 ? g_strdup_printf("%s_%u", f->name, i) : g_strdup(f->name);
            const uint32_t at =
                offset + f->offset + i / lanes * type->size + i % lanes * type->lane_size;
            if (!is_struct) {
                declare_number(walk, f, name, at);
                continue;
            }
            signal_list_enter(walk->list, name);
            declare_fields(walk, type, at);
            signal_list_leave(walk->list);
        }
    }
}

void token_signals_declare(token_signals *s, signal_list *list, const token_format *format,
                           const char *name, row_sink sink)
{
    if (!s->numbers) {
        s->numbers = g_new0(token_number, count_numbers(format));
        s->word_count = divide_up(format->size, sizeof(uint64_t));
        s->words = g_new0(token_word, s->word_count);
        g_assert(s->word_count <= MAX_TOKEN_WORDS);
    }
    signal_list_enter(list, name);
    declare_fields(&(field_walk){list, s->words, s->numbers, list->scope->len, sink}, format, 0);
    signal_list_leave(list);
}

void token_signals_clear(token_signals *s)
{
    g_free(s->numbers);
    g_free(s->words);
}

ALWAYS_INLINE void set_number(changes *c, token_number *number, uint64_t value)
{
    if (!signal_changes(c, &number->signal, value))
        return;
    const vcd_code code = number->signal.code;
    if (number->is_float) {
        const uint32_t bits = (uint32_t)value;
        float real;
        memcpy(&real, &bits, sizeof real);
        c->at = vcd_put_real(c->at, real, code);
    } else {
        c->at = number->mask == 1 ? vcd_put_bit(c->at, value, code)
                                  : vcd_put_vector(c->at, value, code);
    }
}

/* Returns a bit for each word that has changed. A slot holds whole words. */
ALWAYS_INLINE uint64_t take_words(token_signals *s, const char *token, bool all)
{
    static const char zeros[MAX_TOKEN_WORDS * sizeof(uint64_t)];
    token = token ? token : zeros;
    uint64_t changed = 0;
    for (uint32_t i = s->word_count; i-- > 0;) {
        uint64_t bits;
        memcpy(&bits, token + i * sizeof bits, sizeof bits);
        changed = 2 * changed + (bits != s->words[i].bits);
        s->words[i].bits = bits;
    }
    return all && s->word_count ? UINT64_MAX >> (64 - s->word_count) : changed;
}

void token_signals_set(token_signals *s, changes *c, const void *token)
{
    changes local = *c;
    for (uint64_t left = take_words(s, token, c->first); left; left &= left - 1) {
        const token_word *word = &s->words[__builtin_ctzll(left)];
        token_number *n = word->numbers; /* NULL if there are none */
        for (size_t count = word->count; count; count--, n++)
            set_number(&local, n, word->bits >> n->shift & n->mask);
    }
    *c = local;
}
