#include "sim/cosim/line_coverage.h"

#include <unistd.h>

#include "sim/cosim/model_cache.h"
#include "sim/util/text.h"

/* Verilator's data has a row for each block in each module:
 *     C '\1f\2FILE\1l\2LINE\1n\2COLUMN\1o\2KIND\1S\2LINE-LINE,LINE\1h\2SCOPE' COUNT
 * A branch without statements, such as an `else` that is left out, has no S. */
static char *value_in(const char *row, const char *key)
{
    g_autofree char *start = g_strconcat("\001", key, "\002", NULL);
    const char *value = strstr(row, start);
    if (!value)
        return g_strdup("");
    value += strlen(start);
    const char *end = strchr(value, '\001');
    return g_strndup(value, (size_t)((end ? end : strrchr(row, '\'')) - value));
}

/* Returns, for each "FILE\nLINES\nLINE:COLUMN KIND", whether any instance ran it. */
static GHashTable *read_blocks(const char *data)
{
    GHashTable *blocks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) rows = g_strsplit(data, "\n", -1);
    for (char **row = rows; *row; row++) {
        if (!g_str_has_prefix(*row, "C '"))
            continue;
        g_autofree char *file = value_in(*row, "f"), *lines = value_in(*row, "S");
        g_autofree char *line = value_in(*row, "l"), *column = value_in(*row, "n");
        g_autofree char *kind = value_in(*row, "o");
        char *key = g_strdup_printf("%s\n%s\n%s:%s %s", file, lines, line, column, kind);
        const bool ran =
            g_ascii_strtoull(strrchr(*row, ' '), NULL, 10) || g_hash_table_lookup(blocks, key);
        g_hash_table_insert(blocks, key, GINT_TO_POINTER(ran));
    }
    return blocks;
}

/* A line with several blocks takes the highest. */
enum { LINE_WITHOUT_CODE, LINE_RAN, LINE_NEVER_RAN };

static void mark_lines(GArray *lines, const char *ranges, uint8_t state)
{
    for (char *at = (char *)ranges; g_ascii_isdigit(*at); at += *at == ',') {
        const guint first = (guint)g_ascii_strtoull(at, &at, 10);
        const guint last = *at == '-' ? (guint)g_ascii_strtoull(at + 1, &at, 10) : first;
        g_array_set_size(lines, MAX(lines->len, last + 1));
        for (guint line = first; line <= last; line++)
            lines->data[line] = (char)MAX(lines->data[line], state);
    }
}

static int by_name(const void *a, const void *b, void *unused)
{
    (void)unused;
    return strcmp(a, b);
}

/* Returns each file's lines. */
static GTree *read_files(const char *data)
{
    GTree *files = g_tree_new_full(by_name, NULL, g_free, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) blocks = read_blocks(data);
    GHashTableIter each;
    g_hash_table_iter_init(&each, blocks);
    for (void *key, *ran; g_hash_table_iter_next(&each, &key, &ran);) {
        g_auto(GStrv) parts = g_strsplit(key, "\n", 3);
        GArray *lines = g_tree_lookup(files, parts[0]);
        if (!lines)
            g_tree_insert(files, g_strdup(parts[0]), lines = g_array_new(false, true, 1));
        mark_lines(lines, parts[1], ran ? LINE_RAN : LINE_NEVER_RAN);
    }
    return files;
}

typedef struct {
    uint64_t counts[LINE_NEVER_RAN + 1];
    GString *missed;
} tally;

static gboolean tally_file(void *name, void *value, void *context)
{
    const GArray *lines = value; /* with a zero before line 1 */
    tally *t = context;
    g_autoptr(GString) ranges = g_string_new(NULL);
    for (guint line = 1; line < lines->len; line++) {
        t->counts[(int)lines->data[line]]++;
        if (lines->data[line] != LINE_NEVER_RAN)
            continue;
        if (lines->data[line - 1] != LINE_NEVER_RAN)
            g_string_append_printf(ranges, "%s%u", ranges->len ? ", " : "", line);
        else if (line + 1 == lines->len || lines->data[line + 1] != LINE_NEVER_RAN)
            g_string_append_printf(ranges, "-%u", line);
    }
    g_autofree char *printable = printable_text(name, false);
    if (ranges->len)
        g_string_append_printf(t->missed, "  %s: %s\n", printable, ranges->str);
    return false;
}

/* The share of lines that ran in some instance, and each file's lines that never did. */
static void print_line_coverage(const char *data, FILE *out)
{
    g_autoptr(GTree) files = read_files(data);
    g_autoptr(GString) missed = g_string_new(NULL);
    tally t = {.missed = missed};
    g_tree_foreach(files, tally_file, &t);
    const uint64_t ran = t.counts[LINE_RAN], all = ran + t.counts[LINE_NEVER_RAN];
    const uint64_t per_mille = all ? 1000 * ran / all : 0; /* rounded down */
    fprintf(out, "\nLine coverage: %.1f%%, %s of %s lines%s\n%s", (double)per_mille / 10,
            grouped(ran).text, grouped(all).text, missed->len ? ". Never run:" : "", missed->str);
}

/* Verilator writes only to a path. */
static char *take_data(verilated_model *model, GError **error)
{
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp("rastrum-coverage-XXXXXX", &path, error);
    if (descriptor < 0)
        return NULL;
    close(descriptor);
    char *data = NULL;
    const char *failure = verilated_model_write_coverage(model, path);
    if (failure)
        input_error(error, "--coverage", 0, "%s", failure);
    else
        g_file_get_contents(path, &data, NULL, error);
    unlink(path);
    return data;
}

static bool write_text(FILE *file, void *text)
{
    return fputs(text, file) >= 0;
}

bool report_line_coverage(verilated_model *model, const char *rtl_folder, staged_file *file,
                          FILE *out, GError **error)
{
    g_autofree char *data = take_data(model, error);
    if (!data)
        return false;
    g_autofree char *named = model_message(rtl_folder, data);
    print_line_coverage(named, out);
    return staged_file_write(file, write_text, named, error) && staged_file_commit(file, error);
}
