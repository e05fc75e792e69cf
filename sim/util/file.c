#include "sim/util/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Of the files in its folder with the same extension; NULL if none is near. */
static char *nearest_file(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *wanted = g_path_get_basename(path);
    g_autofree char *wanted_extension = file_extension(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *extension = file_extension(name);
        if (!g_str_equal(name, wanted) && is_slip_for(wanted, name) &&
            (!*wanted_extension || g_str_equal(extension, wanted_extension)))
            g_ptr_array_add(names, g_strdup(name));
    }
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return g_strdup(nearest_word(wanted, (const char *const *)names->pdata));
}

bool file_check_exists(const char *path, GError **error)
{
    if (access(path, R_OK) == 0)
        return !g_file_test(path, G_FILE_TEST_IS_DIR) ||
               input_error(error, path, 0, "a folder, where a file is expected");
    const char *cause = g_strerror(errno);
    g_autofree char *nearest = errno == ENOENT ? nearest_file(path) : NULL;
    return nearest ? input_error(error, path, 0, "%s; did you mean '%s'?", cause, nearest)
                   : input_error(error, path, 0, "%s", cause);
}

bool file_check_size(const char *path, size_t limit, const char *what, GError **error)
{
    struct stat status;
    const bool large = limit >> 30;
    return stat(path, &status) != 0 || (size_t)status.st_size <= limit ||
           input_error(error, path, 0, "the %s is past the limit of %zu %s", what,
                       (limit + 1) >> (large ? 30 : 20), large ? "GB" : "MB");
}

static bool check_readable(const char *path, GError **error)
{
    if (!file_check_exists(path, error))
        return false;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return input_error(error, path, 0, "not a regular file");
    if (status.st_size == 0)
        return input_error(error, path, 0, "the file is empty");
    return file_check_size(path, MAX_FILE_BYTES, "file", error);
}

static GChecksum *read_so_far;

void file_watch_reads(GChecksum *sum)
{
    read_so_far = sum;
}

GBytes *file_read_unchecked(const char *path, GError **error)
{
    char *contents = NULL;
    size_t size = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &contents, &size, &cause)) {
        input_error(error, NULL, 0, "%s", cause->message);
        return NULL;
    }
    if (read_so_far) {
        g_checksum_update(read_so_far, (const guchar *)&size, sizeof size);
        g_checksum_update(read_so_far, (const guchar *)contents, (gssize)size);
    }
    return g_bytes_new_take(contents, size);
}

GBytes *file_read(const char *path, GError **error)
{
    return check_readable(path, error) ? file_read_unchecked(path, error) : NULL;
}

void file_note_read(const char *path)
{
    if (read_so_far)
        g_bytes_unref(file_read(path, NULL));
}

const char *file_text(GBytes *file, size_t *length)
{
    const char *text = g_bytes_get_size(file) ? g_bytes_get_data(file, NULL) : "";
    *length = g_bytes_get_size(file);
    const size_t mark = *length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *length -= mark;
    return text + mark;
}

bool file_check_text(const char *path, const char *text, size_t length, GError **error)
{
    if (!memchr(text, 0, length))
        return true;
    return input_error(error, path, 0,
                       "the file is binary or UTF-16, where UTF-8 text is expected");
}

char *file_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return g_ascii_strdown(dot && !strchr(dot, '/') ? dot + 1 : "", -1);
}

bool file_start_holds(const char *path, const char *text)
{
    char start[512] = {0};
    FILE *file = fopen(path, "rb");
    const bool found = file && fread(start, 1, sizeof start - 1, file) && strstr(start, text);
    g_clear_pointer(&file, fclose);
    return found;
}

bool is_newer_file(const char *path, const char *other)
{
    struct stat a, b;
    if (stat(path, &a) != 0 || stat(other, &b) != 0)
        return false;
    return a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec > b.st_mtim.tv_sec
                                                : a.st_mtim.tv_nsec > b.st_mtim.tv_nsec;
}

bool file_has_contents(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool is_same_file(const char *path, const char *other)
{
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
