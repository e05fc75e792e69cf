/* Checks that an STL file is whole, and rewrites a text one as binary. */
#include <string.h>

#include "sim/model/import/importer.h"
#include "sim/model/import/text.h"

enum { TITLE_BYTES = 80, HEADER_BYTES = 84, FACET_BYTES = 50, NORMAL_BYTES = 12, COLOR_BYTES = 2 };

static const char ZEROS[HEADER_BYTES];

/* Words run on across lines. */
static bool next_word(text_reader *t, span *word)
{
    if (span_is_empty(t->line) && !text_next_line(t))
        return TEXT_FAIL(t, "the file is cut short: it ends before 'endsolid'");
    *word = text_word(t);
    return true;
}

static bool expect(text_reader *t, const char *keyword)
{
    span word = {0};
    if (!next_word(t, &word))
        return false;
    return span_is(word, keyword) ||
           TEXT_FAIL(t, "expected '%s', but found '%.*s'", keyword, SPAN_SHOWN(word));
}

static bool copy_vertex(text_reader *t, GString *out)
{
    if (!expect(t, "vertex"))
        return false;
    for (int i = 0; i < 3; i++) {
        span word = {0};
        double value = 0;
        if (!next_word(t, &word) || !text_number(t, word, &value))
            return false;
        g_string_append_len(out, (const char *)&(float){(float)value}, sizeof(float));
    }
    return true;
}

static bool copy_facet(text_reader *t, GString *out)
{
    span normal = {0};
    if (!expect(t, "normal") || !next_word(t, &normal) || !next_word(t, &normal) ||
        !next_word(t, &normal) || !expect(t, "outer") || !expect(t, "loop"))
        return false;
    g_string_append_len(out, ZEROS, NORMAL_BYTES);
    for (int i = 0; i < 3; i++)
        if (!copy_vertex(t, out))
            return false;
    g_string_append_len(out, ZEROS, COLOR_BYTES);
    return expect(t, "endloop") && expect(t, "endfacet");
}

static bool copy_solid(text_reader *t, GString *out)
{
    static const char *const keywords[] = {"facet", "endsolid", NULL};
    if (!expect(t, "solid"))
        return false;
    t->line.start = t->line.end; /* its name */
    span word = {0};
    while (next_word(t, &word) && text_keyword(t, word, "keyword", keywords) >= 0) {
        if (span_is(word, "endsolid"))
            return true;
        if (!copy_facet(t, out))
            return false;
    }
    return false;
}

static bool rewrite_text(text_reader *t, GString *out)
{
    while (text_next_line(t))
        if (!copy_solid(t, out))
            return false;
    const uint32_t facets = (uint32_t)(out->len / FACET_BYTES);
    if (facets)
        memcpy(g_string_prepend_len(out, ZEROS, HEADER_BYTES)->str + TITLE_BYTES, &facets, 4);
    return true;
}

bool rewrite_stl(importer *im, GBytes *file, plain_file *out)
{
    /* Many writers leave the normals as zeros; the winding says the same, and always does. */
    out->recipe.ignore_normals = true;
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(file, &size);
    const size_t facets = size >= HEADER_BYTES ? packed_index(data + TITLE_BYTES, 4, 0) : 0;
    const size_t needed = HEADER_BYTES + facets * FACET_BYTES;

    /* A binary file may begin with "solid" too, but then its count holds a NUL. */
    text_reader t = text_open(im->path, file, im->error);
    if (size != needed && !memchr(data, 0, MIN(size, HEADER_BYTES)))
        return rewrite_text(&t, out->contents);
    if (size >= 2 && (memcmp(data, "\xFF\xFE", 2) == 0 || memcmp(data, "\xFE\xFF", 2) == 0) &&
        size != needed)
        return text_check(&t);
    if (size < needed || size >= needed + FACET_BYTES)
        return input_error(im->error, im->path, 0,
                           "the file is %s: %zu triangles take %zu bytes, but it has %zu",
                           size < needed ? "cut short" : "too long", facets, needed, size);
    if (facets)
        g_string_append_len(out->contents, (const char *)data, (gssize)needed);
    return true;
}
