#include "sim/page/page.h"

#include <stdlib.h>
#include <zlib.h>

#include "sim/page/embedded.h"
#include "sim/report/png_file.h"

enum { LARGEST_PICTURE_SIDE = 2048, SHA256_BYTES = 32 };

struct page {
    json_writer data;
    char *text; /* of the data */
    size_t length;
    GString *attachments;
    uint32_t attachment_count;
};

page *page_new(GError **error)
{
    if (!*embedded_chart_library) {
        input_error(error, NULL, 0,
                    "reports need Chart.js, which this build lacks; install libjs-chart.js, and "
                    "run CMake and the build again");
        return NULL;
    }
    page *p = g_new0(page, 1);
    p->data.file = open_memstream(&p->text, &p->length);
    p->attachments = g_string_new(NULL);
    json_open(&p->data, NULL, '{');
    json_put_text(&p->data, "version", RASTRUM_VERSION);
    return p;
}

void page_free(page *p)
{
    fclose(p->data.file);
    free(p->text);
    g_string_free(p->attachments, true);
    g_free(p);
}

json_writer *page_data(page *p)
{
    return &p->data;
}

static void attach(page *p, const char *key, const void *bytes, size_t size)
{
    g_autofree char *encoded = g_base64_encode(bytes, size);
    g_string_append_printf(p->attachments,
                           "<script type=\"text/plain\" id=\"attachment%u\">%s</script>\n",
                           p->attachment_count, encoded);
    json_put_number(&p->data, key, p->attachment_count++);
}

void page_put_picture(page *p, const char *key, const picture *shown)
{
    if (MAX(shown->width, shown->height) > LARGEST_PICTURE_SIDE) {
        g_autoptr(picture) half = picture_halve(shown);
        page_put_picture(p, key, half);
        return;
    }
    g_autofree char *png = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&png, &size);
    write_png(stream, (void *)shown);
    fclose(stream);
    attach(p, key, png, size);
}

void page_put_floats(page *p, const char *key, const float *values, size_t count)
{
    uLongf size = compressBound(count * sizeof *values);
    g_autofree Bytef *packed = g_malloc(size);
    compress(packed, &size, (const Bytef *)values, count * sizeof *values);
    attach(p, key, packed, size);
}

/* Reports get passed on. The tilde goes before an opening quote, where a shell expands it. */
static char *without_home_folders(const char *text)
{
    g_autofree char *home = g_canonicalize_filename(g_get_home_dir(), "/");
    g_autofree char *own = g_regex_escape_string(home, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![\\w/.~-])('?)(?:%s|/home/[^/\"\\\\ ]+)/", own);
    g_autoptr(GRegex) folders = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace(folders, text, -1, 0, "~/\\1", 0, NULL);
}

/* In JSON a '<' can stand only inside a string. Without any, nothing can end the element. */
static void put_data(FILE *file, page *p)
{
    json_close(&p->data, '}');
    fflush(p->data.file);
    g_autofree char *text = without_home_folders(p->text);
    fputs("<script type=\"application/json\" id=\"data\">", file);
    for (const char *c = text; *c; c++)
        if (*c == '<')
            fputs("\\u003c", file);
        else
            putc_unlocked(*c, file);
    fprintf(file, "</script>\n%s", p->attachments->str);
}

static void put_hash(FILE *file, const char *text)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)text, -1);
    guint8 digest[SHA256_BYTES];
    g_checksum_get_digest(sum, digest, &(gsize){sizeof digest});
    g_autofree char *encoded = g_base64_encode(digest, sizeof digest);
    fprintf(file, " 'sha256-%s'", encoded);
}

/* The browser then runs our two scripts and no other, and loads nothing. */
static void put_policy(FILE *file)
{
    fputs("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src",
          file);
    put_hash(file, embedded_style);
    fputs("; script-src", file);
    put_hash(file, embedded_chart_library);
    put_hash(file, embedded_script);
}

static void fill_slot(FILE *file, page *p, const char *slot)
{
    if (g_str_equal(slot, "policy")) {
        put_policy(file);
    } else if (g_str_equal(slot, "style")) {
        fprintf(file, "<style>%s</style>", embedded_style);
    } else if (g_str_equal(slot, "licence")) {
        g_autofree char *escaped = g_markup_escape_text(embedded_chart_licence, -1);
        fputs(escaped, file);
    } else {
        put_data(file, p);
        fprintf(file, "<script>%s</script>\n<script>%s</script>", embedded_chart_library,
                embedded_script);
    }
}

bool page_write(FILE *file, void *p)
{
    g_auto(GStrv) pieces = g_strsplit(embedded_html, "@", -1); /* text, @slot@, text, ... */
    for (size_t i = 0; pieces[i]; i++)
        if (i % 2)
            fill_slot(file, p, pieces[i]);
        else
            fputs(pieces[i], file);
    return !ferror(file);
}
