#include "sim/model/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool check_readable(const char *path, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return input_error(error, path, 0, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return input_error(error, path, 0, "not a regular file");
    if (status.st_size == 0)
        return input_error(error, path, 0, "the file is empty");
    if (status.st_size > G_MAXINT32)
        return input_error(error, path, 0, "the file is past the limit of 2 GB");
    return true;
}

GBytes *file_read(const char *path, GError **error)
{
    if (!check_readable(path, error))
        return NULL;
    char *contents = NULL;
    size_t size = 0;
    g_autoptr(GError) cause = NULL;
    if (g_file_get_contents(path, &contents, &size, &cause))
        return g_bytes_new_take(contents, size);
    input_error(error, NULL, 0, "%s", cause->message);
    return NULL;
}

const char *file_text(GBytes *file, size_t *length)
{
    const char *text = g_bytes_get_size(file) ? g_bytes_get_data(file, NULL) : "";
    *length = g_bytes_get_size(file);
    const size_t mark = *length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    *length -= mark;
    return text + mark;
}

char *file_named_by(const char *referrer, const char *name, GError **error)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    const char *scheme = g_uri_peek_scheme(slashed);
    if (scheme && strlen(scheme) > 1 && g_str_has_prefix(slashed + strlen(scheme), "://")) {
        if (strcmp(scheme, "file") != 0) {
            input_error(error, NULL, 0, "'%s' is not a local file, and %s is never fetched", name,
                        scheme);
            return NULL;
        }
        const char *rest = slashed + strlen("file://");
        memmove(slashed, rest, strlen(rest) + 1);
    }
    g_autofree char *folder = g_path_get_dirname(referrer);
    g_autofree char *base = g_path_get_basename(slashed);
    g_autofree char *beside = g_build_filename(folder, base, NULL);
    g_autofree char *named =
        g_path_is_absolute(slashed) ? g_strdup(slashed) : g_build_filename(folder, slashed, NULL);
    const bool moved =
        !g_file_test(named, G_FILE_TEST_EXISTS) && g_file_test(beside, G_FILE_TEST_EXISTS);
    return g_strdup(moved ? beside : named);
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
