#include "sim/wave/link_signals.h"

#include "pipeline/shader/core.h"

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

enum { MAX_TOKEN_WORDS = 64 };

typedef struct {
    signal_list *list;
    token_word *words;
    token_number *next;
    size_t label_start; /* in the path of a field */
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
    layout_add(walk->list->layout, SECTION_UNITS, row);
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

static void declare_data(link_signals *s, signal_list *list, const token_format *format,
                         const char *name)
{
    if (!s->numbers) {
        s->numbers = g_new0(token_number, count_numbers(format));
        s->word_count = divide_up(format->size, sizeof(uint64_t));
        s->words = g_new0(token_word, s->word_count);
        g_assert(s->word_count <= MAX_TOKEN_WORDS);
    }
    layout_begin_group(list->layout, name, GROUP_BULKY);
    signal_list_enter(list, name);
    declare_fields(&(field_walk){list, s->words, s->numbers, list->scope->len}, format, 0);
    signal_list_leave(list);
    layout_end_group(list->layout);
}

static bool starts_with_tag(const token_format *format)
{
    return format->kind == FORMAT_STRUCT && (g_str_equal(format->name, token_tag_format()->name) ||
                                             starts_with_tag(format->fields[0].format()));
}

/* The queues between units are also shown together, but for those of the caches and the cores,
 * and those back to the first unit. */
static void add_to_overview(layout *l, layout_row fill, const gpu_clock *clock, const fifo *link)
{
    const clock_unit *from = &clock->units[unit_at(link, PRODUCER_END)];
    const clock_unit *to = &clock->units[unit_at(link, CONSUMER_END)];
    g_autofree char *label = g_strdup_printf("%s > %s /%u", from->name, to->name, link->capacity);
    fill.label = label;
    if (from != to && to != clock->units && from->type != &shader_type && to->type != &shader_type)
        layout_add(l, SECTION_FILLS, fill);
}

void link_signals_declare(link_signals *s, signal_list *list, const gpu_clock *clock,
                          const fifo *link, link_end end)
{
    static const char *const directions[] = {"_o", "_i"};
    const char *forth = is_inner_link(link) ? "" : directions[end];
    const char *back = is_inner_link(link) ? "" : directions[!end];
    g_autofree char *port = port_name(clock, link, end);
    g_autofree char *valid = g_strconcat(port, "_valid", forth, NULL);
    g_autofree char *ready = g_strconcat(port, "_ready", back, NULL);
    g_autofree char *data = g_strconcat(port, "_data", forth, NULL);
    g_autofree char *fill = g_strconcat(port, "_fill", NULL);
    g_autofree char *owner = g_strconcat(port, "_owner", NULL);
    /* The slot of a retirement may hold the next work by the time that it arrives. */
    s->has_owner = starts_with_tag(link->format) && !g_str_equal(link->name, "retirements");

    const bool is_new = !link_signals_are_declared(s);
    signal_show(list, &s->valid, valid, SIGNAL_UNSIGNED, 1);
    signal_show(list, &s->ready, ready, SIGNAL_UNSIGNED, 1);
    if (s->has_owner)
        signal_show(list, &s->owner, owner, SIGNAL_TEXT, 1);
    layout_row row =
        signal_declare(list, &s->fill, fill, SIGNAL_UNSIGNED, g_bit_storage(link->capacity));
    row.style = STYLE_ANALOG;
    layout_add(list->layout, SECTION_UNITS, row);
    if (is_new && s->has_owner)
        add_to_overview(list->layout, row, clock, link);
    if (link->format->kind == FORMAT_STRUCT) /* other links only count credits */
        declare_data(s, list, link->format, data);
}

void link_signals_clear(link_signals *s)
{
    g_free(s->numbers);
    g_free(s->words);
}

/* "3:12" is triangle 12 of draw 3. */
static char *put_owner(char *at, const work_item *work, const token_tag *tag)
{
    static const char *const markers[] = {[TOKEN_DATA] = "",
                                          [MARKER_BEGIN] = "\\040begin",
                                          [MARKER_RELEASE] = "\\040release",
                                          [MARKER_END] = "\\040end"};
    if (work->kind != WORK_DRAW)
        return stpcpy(at, work_kind_name(work->kind));
    at = vcd_put_decimal(at, work->number);
    if (tag->vertices) {
        *at++ = ':';
        at = vcd_put_decimal(at, tag->primitive_id);
    }
    return stpcpy(at, tag->dead ? "\\040dead" : markers[tag->kind]);
}

static void set_owner(link_signals *s, changes *c, const gpu *g, const token_tag *tag)
{
    /* A slot's last token and its next work's first are never on a link in consecutive cycles. */
    const uint64_t key =
        !tag ? UINT64_MAX
             : (uint64_t)tag->primitive_id << 32 | tag->slot << 8 | tag->kind << 1 | tag->dead;
    if (!signal_changes(c, &s->owner, key))
        return;
    *c->at++ = 's';
    c->at = tag ? put_owner(c->at, gpu_work(g, tag->slot), tag) : stpcpy(c->at, NO_TEXT);
    c->at = vcd_put_code(c->at, s->owner.code);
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
ALWAYS_INLINE uint64_t take_words(link_signals *s, const char *token, bool all)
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

/* Without a token every field is 0, so a cycle's values never depend on the cycles before it. */
void link_signals_set_token(link_signals *s, changes *c, const gpu *g, const void *token)
{
    s->token = token;
    set_bit(c, &s->valid, token);
    if (s->has_owner)
        set_owner(s, c, g, token);
    changes local = *c;
    for (uint64_t left = take_words(s, token, c->first); left; left &= left - 1) {
        const token_word *word = &s->words[__builtin_ctzll(left)];
        for (token_number *n = word->numbers; n < word->numbers + word->count; n++)
            set_number(&local, n, word->bits >> n->shift & n->mask);
    }
    *c = local;
}
