#include "sim/report/png_file.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

#define MARK_KEY "Software"
#define MARK_TEXT "Rastrum"

/* The signature, the IHDR chunk and the length of the next one. */
enum { MARK_OFFSET = 8 + 25 + 4 };

/* libpng's own handler would print, and errno says more. */
static void fail_quietly(png_structp png, png_const_charp message)
{
    (void)message;
    png_longjmp(png, 1);
}

static void encode(png_structp png, png_infop info, const picture *p)
{
    png_set_IHDR(png, info, p->width, p->height, 8, PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    const png_text mark = {
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = MARK_KEY, .text = MARK_TEXT};
    png_set_text(png, info, &mark, 1);
    /* The default search for filters and matches takes longer than simulating the frame. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (uint32_t y = 0; y < p->height; y++)
        png_write_row(png, p->pixels + (size_t)y * p->width * 4);
    png_write_end(png, NULL);
}

bool write_png(FILE *file, void *p)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    volatile bool written = false;
    if (info && setjmp(png_jmpbuf(png)) == 0) {
        png_init_io(png, file);
        encode(png, info, p);
        written = true;
    }
    png_destroy_write_struct(&png, &info);
    return written;
}

bool add_png_file(output *o, const char *format, uint32_t number, const picture *p, GError **error)
{
    g_autofree char *name = g_strdup_printf(format, number);
    return output_add(o, name, write_png, (void *)p, error);
}

bool has_numbered_name(const char *path, const char *format, uint32_t *found)
{
    g_autofree char *name = g_path_get_basename(path);
    const uint32_t number = g_ascii_strtoull(name + strcspn(name, "0123456789"), NULL, 10);
    g_autofree char *numbered = g_strdup_printf(format, number);
    if (found)
        *found = number;
    return g_str_equal(name, numbered);
}

bool has_png_mark(const char *path)
{
    static const char mark[] = "tEXt" MARK_KEY "\0" MARK_TEXT;
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char start[MARK_OFFSET + sizeof mark - 1];
    const bool whole = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return whole && memcmp(start + MARK_OFFSET, mark, sizeof mark - 1) == 0;
}
