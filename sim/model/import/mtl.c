#include "sim/model/import/mtl.h"

#include <string.h>

#include "sim/util/file.h"

typedef struct {
    material material;
    bool has_dissolve;
    const char *path; /* the library owns it */
    char *texture, *alpha_texture;
    size_t texture_line;
} mtl_entry;

static void entry_free(void *data)
{
    mtl_entry *entry = data;
    g_free(entry->texture);
    g_free(entry->alpha_texture);
    g_free(entry);
}

mtl_library mtl_library_new(file_search *search)
{
    return (mtl_library){search, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void mtl_library_clear(mtl_library *library)
{
    g_hash_table_unref(library->commented);
    g_hash_table_unref(library->entries);
    g_hash_table_unref(library->paths);
}

/* Takes as many of the next `most` words as are numbers. */
static int take_numbers(text_reader *t, float *out, int most)
{
    for (int count = 0; count < most; count++) {
        text_reader ahead = *t;
        double value = 0;
        if (!span_number(text_word(&ahead), &value))
            return count;
        out[count] = (float)value;
        *t = ahead;
    }
    return most;
}

/* One number stands for three equal ones. */
static bool read_color(text_reader *t, float color[4])
{
    text_drop_comment(t);
    const int count = take_numbers(t, color, 3);
    if (count == 1)
        color[1] = color[2] = color[0];
    return (count % 2 && span_is_empty(text_word(t))) ||
           TEXT_FAIL(t, "Kd takes three numbers: red, green and blue");
}

/* `d` is opacity and `Tr` its opposite. Writers disagree about Tr, so d wins. */
static bool read_opacity(text_reader *t, mtl_entry *entry, bool is_dissolve)
{
    text_drop_comment(t);
    span word = text_word(t);
    if (span_is(word, "-halo"))
        word = text_word(t);
    double value = 0;
    if (!text_number(t, word, &value))
        return false;
    if (is_dissolve || !entry->has_dissolve)
        entry->material.color[3] = (float)(is_dissolve ? value : 1 - value);
    entry->has_dissolve |= is_dissolve;
    return true;
}

/* Reads the options of a map into `m`, and returns its file's name. */
static char *read_map(text_reader *t, material *m)
{
    enum { SCALE, OFFSET, TURBULENCE, RANGE, CLAMP };
    static const char *const options[] = {"-s",       "-o",      "-t",    "-mm",         "-clamp",
                                          "-blendu",  "-blendv", "-bm",   "-boost",      "-cc",
                                          "-imfchan", "-texres", "-type", "-colorspace", NULL};
    float numbers[CLAMP][3] = {[SCALE] = {1, 1, 1}};
    for (;;) {
        text_reader ahead = *t;
        const span word = text_word(&ahead);
        if (span_is_empty(word) || *word.start != '-' || span_is_empty(ahead.line))
            break;
        *t = ahead;
        const int option = text_keyword(t, word, "texture option", options);
        if (option < 0)
            return NULL;
        if (option < CLAMP)
            take_numbers(t, numbers[option], 3);
        else if (span_is(text_word(t), "on") && option == CLAMP)
            m->sampler.wrap_u = m->sampler.wrap_v = WRAP_CLAMP_TO_EDGE;
    }
    const float rows[2][3] = {{numbers[SCALE][0], 0, numbers[OFFSET][0]},
                              {0, -numbers[SCALE][1], 1 - numbers[OFFSET][1]}};
    memcpy(m->uv_transform, rows, sizeof rows);
    return text_file_name(t);
}

/* A no-break space, or a byte order mark where files were joined, would hide a statement. */
static bool check_keyword(const text_reader *t, span keyword)
{
    for (const char *at = keyword.start; at < keyword.end && *at != '#'; at++)
        if (!g_ascii_isprint(*at))
            return TEXT_FAIL(t, "'%.*s' is no statement: it holds the byte 0x%02X",
                             SPAN_SHOWN(keyword), (unsigned char)*at);
    return true;
}

/* The name without what may be a comment, as in "wood #old"; or NULL. "Material #25" has none. */
static char *without_comment(const char *name)
{
    for (const char *mark = strchr(name, '#'); mark; mark = strchr(mark + 1, '#'))
        if (mark > name && g_ascii_isspace(mark[-1]) && !g_ascii_isdigit(mark[1]))
            return g_strchomp(g_strndup(name, (size_t)(mark - name)));
    return NULL;
}

static mtl_entry *add_entry(mtl_library *library, text_reader *t)
{
    mtl_entry *entry = g_new(mtl_entry, 1);
    *entry = (mtl_entry){material_with_v_up(), .path = t->path};
    char *name = text_name(t), *bare = without_comment(name);
    if (bare) {
        const bool ambiguous = g_hash_table_contains(library->commented, bare);
        g_hash_table_replace(library->commented, bare, ambiguous ? NULL : entry);
    }
    g_hash_table_replace(library->entries, name, entry);
    return entry;
}

/* A name may hold a '#', so a comment is assumed only where the whole name matches nothing. */
static const mtl_entry *find_entry(const mtl_library *library, const char *name)
{
    const mtl_entry *entry = g_hash_table_lookup(library->entries, name);
    if (entry)
        return entry;
    g_autofree char *bare = without_comment(name);
    return bare ? g_hash_table_lookup(library->entries, bare)
                : g_hash_table_lookup(library->commented, name);
}

/* Statements that do not bear on the base colour are passed over. */
static bool read_statement(text_reader *t, span keyword, mtl_entry *entry)
{
    if (span_is(keyword, "Kd"))
        return read_color(t, entry->material.color);
    if (span_is(keyword, "d") || span_is(keyword, "Tr"))
        return read_opacity(t, entry, span_is(keyword, "d"));
    if (span_is(keyword, "map_Kd")) {
        g_free(entry->texture);
        entry->texture = read_map(t, &entry->material);
        entry->texture_line = t->line_number;
        return entry->texture != NULL;
    }
    if (span_is(keyword, "map_d")) {
        material unused;
        g_free(entry->alpha_texture);
        entry->alpha_texture = read_map(t, &unused);
        return entry->alpha_texture != NULL;
    }
    return true;
}

static bool read_statements(mtl_library *library, text_reader *t)
{
    mtl_entry *entry = NULL;
    while (text_next_line(t)) {
        const span keyword = text_word(t);
        if (!check_keyword(t, keyword))
            return false;
        if (span_is(keyword, "newmtl"))
            entry = add_entry(library, t);
        else if (entry && !read_statement(t, keyword, entry))
            return false;
    }
    return true;
}

static bool read_file(mtl_library *library, const text_reader *obj, const char *name)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = file_search_exported(library->search, obj->path, name, &cause);
    if (path && g_hash_table_contains(library->paths, path))
        return true;
    g_autoptr(GBytes) file = path ? file_read(path, &cause) : NULL;
    if (!file)
        return TEXT_FAIL(obj, "material library: %s" NO_MATERIALS_HINT, cause->message);
    text_reader t = text_open(path, file, obj->error);
    g_hash_table_add(library->paths, g_steal_pointer(&path));
    return text_check(&t) && read_statements(library, &t);
}

/* Blanks part the files, yet a name may hold blanks too: each file ends at its ".mtl". */
bool mtl_read_files(mtl_library *library, text_reader *obj)
{
    g_autofree char *names = text_file_name(obj);
    g_auto(GStrv) files = g_regex_split_simple("(?<=\\.mtl)[\"']?\\s+[\"']?", names,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    for (char **name = files; *name; name++)
        if (!read_file(library, obj, *name))
            return false;
    return true;
}

static bool unknown_material(const mtl_library *library, const importer *im, const char *name,
                             size_t line)
{
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(library->entries, NULL);
    g_autoptr(GError) cause = NULL;
    unknown_word_error(&cause, NULL, 0, "material", name, names);
    return input_error(im->error, im->path, line, "%s" NO_MATERIALS_HINT, cause->message);
}

bool mtl_use(const mtl_library *library, importer *im, const char *name, size_t line, material *out)
{
    /* What exporters write for faces that have no material. */
    static const char *const no_material[] = {"", "(null)", "None", "default", "Default", NULL};
    const mtl_entry *entry = find_entry(library, name);
    if (!entry)
        return g_hash_table_size(library->paths) == 0 || g_strv_contains(no_material, name) ||
               unknown_material(library, im, name, line);
    *out = entry->material;
    if (out->color[3] < 1)
        out->alpha_mode = ALPHA_BLEND;
    if (!entry->texture || !*entry->texture)
        return true;
    if (out->alpha_mode == ALPHA_OPAQUE && g_strcmp0(entry->texture, entry->alpha_texture) == 0)
        out->alpha_mode = ALPHA_MASK;
    out->texture = import_texture(im, entry->path, entry->texture_line, entry->texture);
    return out->texture != NULL;
}
