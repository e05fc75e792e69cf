#include "tests/cli/dump.h"

#include <math.h>

enum { TICKS = 10, LONGEST_LINE = 8192 };

static void free_signal(void *data)
{
    dump_signal *s = data;
    g_free(s->path);
    g_free(s->type);
    g_free(s);
}

static void free_value(void *value)
{
    g_string_free(value, true);
}

static void close_dump(void *data)
{
    dump *d = data;
    fclose(d->file);
    g_ptr_array_unref(d->signals);
    g_hash_table_unref(d->by_path);
    g_hash_table_unref(d->by_code);
    g_free(d);
}

/* The words of "$var TYPE BITS CODE NAME ...". */
static void declare(dump *d, const GString *scope, char **words)
{
    GString *value = g_hash_table_lookup(d->by_code, words[3]);
    if (!value)
        g_hash_table_insert(d->by_code, g_strdup(words[3]), value = g_string_new(NULL));
    dump_signal *s = g_new(dump_signal, 1);
    *s = (dump_signal){g_strconcat(scope->str, words[4], NULL), g_strdup(words[1]),
                       (uint32_t)strtoul(words[2], NULL, 10), value};
    g_ptr_array_add(d->signals, s);
    if (!d->clock && g_str_equal(words[4], "clk_i"))
        d->clock = value;
    cr_assert(g_hash_table_insert(d->by_path, s->path, s), "%s is declared twice", s->path);
}

static void read_header(dump *d)
{
    g_autoptr(GString) scope = g_string_new(NULL);
    g_autoptr(GRegex) blanks = g_regex_new(" +", 0, 0, NULL);
    char line[LONGEST_LINE];
    while (fgets(line, sizeof line, d->file) && line[0] != '#') {
        g_auto(GStrv) words = g_regex_split(blanks, g_strstrip(line), 0);
        if (g_str_has_prefix(line, "$var ")) {
            declare(d, scope, words);
        } else if (g_str_has_prefix(line, "$scope ")) {
            g_string_append_printf(scope, "%s.", words[2]);
        } else if (g_str_has_prefix(line, "$upscope ")) {
            do
                g_string_truncate(scope, scope->len - 1);
            while (scope->len && scope->str[scope->len - 1] != '.');
        }
    }
    cr_assert(line[0] == '#' && !scope->len, "no whole header");
    d->next_time = strtoull(line + 1, NULL, 10);
}

dump *dump_open(const char *path)
{
    if (g_str_has_suffix(path, ".fst")) {
        succeed(scratch_format("fst2vcd '%s' > '%s.text'", path, path));
        path = scratch_format("%s.text", path);
    }
    dump *d = g_new(dump, 1);
    *d = (dump){.signals = g_ptr_array_new_with_free_func(free_signal),
                .file = fopen(path, "r"),
                .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                .by_code = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value)};
    cr_assert(d->file, "%s", path);
    read_header(d);
    return scratch_keep(d, close_dump);
}

static GString *apply_change(dump *d, char *line)
{
    line[strcspn(line, "\n")] = '\0';
    const bool is_bit = strchr("01x", line[0]);
    char *code = is_bit ? line + 1 : strchr(line, ' ');
    if (!code || !strchr("01xbrs", line[0]))
        cr_assert_fail("no value change: %s", line);
    GString *value = g_hash_table_lookup(d->by_code, code + !is_bit);
    if (!value)
        cr_assert_fail("no such signal: %s", line);
    *code = '\0';
    g_string_assign(value, line + !is_bit);
    return value;
}

/* Applies the changes up to the next time. Returns how many there were besides the clock's. */
static size_t read_changes(dump *d, const GString *clock)
{
    char line[LONGEST_LINE];
    size_t count = 0;
    while (fgets(line, sizeof line, d->file)) {
        if (line[0] == '#') {
            d->next_time = strtoull(line + 1, NULL, 10);
            return count;
        }
        if (strcmp(line, "$dumpvars\n") != 0 && strcmp(line, "$end\n") != 0)
            count += apply_change(d, line) != clock;
    }
    d->next_time = UNKNOWN;
    return count;
}

bool dump_step(dump *d)
{
    const GString *clock = d->clock;
    const uint64_t start = d->next_time;
    const size_t changes = read_changes(d, clock);
    if (d->next_time == UNKNOWN && !changes && start % TICKS == 0)
        return false;
    const bool rose = start % TICKS == 0 && clock->str[0] == '1' && d->next_time == start + 5;
    if (!rose || read_changes(d, clock) || clock->str[0] != '0' || d->next_time != start + TICKS)
        cr_assert_fail("the cycle at time %lu is not whole", start);
    d->cycle = start / TICKS;
    return true;
}

const dump_signal *dump_find(const dump *d, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *path = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_hash_table_lookup(d->by_path, path);
}

const dump_signal *dump_require(const dump_signal *s, const char *name)
{
    if (!s)
        cr_assert_fail("no signal %s", name);
    return s;
}

uint64_t as_number(const dump_signal *s)
{
    if (!s->value->len)
        cr_assert_fail("%s has no value", s->path);
    return s->value->str[0] == 'x' ? UNKNOWN : strtoull(s->value->str, NULL, 2);
}

double as_real(const dump_signal *s)
{
    return g_ascii_strtod(s->value->str, NULL);
}

const char *as_text(const dump_signal *s)
{
    return scratch_keep(g_strcompress(s->value->str), g_free);
}

bool same_value(const dump_signal *a, const dump_signal *b)
{
    if (g_string_equal(a->value, b->value))
        return a->value->len;
    if (g_str_equal(a->type, "real"))
        return (float)as_real(a) == (float)as_real(b);
    return g_str_equal(a->type, "string") ? g_str_equal(as_text(a), as_text(b))
                                          : as_number(a) == as_number(b);
}
