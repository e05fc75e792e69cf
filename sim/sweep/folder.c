#include "sim/sweep/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "sim/util/text.h"

static char *path_in(const sweep *s, const char *name)
{
    return g_build_filename(s->folder, name, NULL);
}

bool folder_open(sweep *s, GError **error)
{
    g_autofree char *points = path_in(s, POINTS_FOLDER), *lock = path_in(s, ".lock");
    if (g_mkdir_with_parents(points, 0777) != 0)
        return write_error(error, points);
    s->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    return s->lock >= 0 || write_error(error, lock);
}

/* Locks on bytes of one file reach across NFS, and end with their process. */
static bool lock_byte(const sweep *s, off_t byte, int how)
{
    return fcntl(s->lock, how, &(struct flock){.l_type = F_WRLCK, .l_start = byte, .l_len = 1}) ==
           0;
}

bool folder_lock_point(const sweep *s, const point *p)
{
    g_autofree char *start = g_strndup(p->id, 12);
    return lock_byte(s, 1 + g_ascii_strtoll(start, NULL, 16), F_SETLKW);
}

static json_t *read_sweep_file(const sweep *s)
{
    g_autofree char *path = path_in(s, SWEEP_FILE_NAME);
    g_autoptr(json_t) file = json_load_file(path, 0, NULL);
    const char *format = json_string_value(json_object_get(file, "format"));
    return g_strcmp0(format, SWEEP_FORMAT) == 0 ? g_steal_pointer(&file) : NULL;
}

static bool refuse_foreign(const sweep *s, const char *name, GError **error)
{
    g_autofree char *path = path_in(s, name);
    GStatBuf status;
    return g_lstat(path, &status) != 0 ||
           input_error(error, path, 0, "no sweep wrote this; move it, or choose a folder with -o");
}

static bool check_ownership(const sweep *s, GError **error)
{
    g_autoptr(json_t) earlier = read_sweep_file(s);
    return earlier ||
           (refuse_foreign(s, CSV_FILE_NAME, error) && refuse_foreign(s, SWEEP_FILE_NAME, error));
}

bool folder_take(sweep *s, GError **error)
{
    if (!check_ownership(s, error) || !folder_open(s, error))
        return false;
    if (lock_byte(s, 0, F_SETLK) || (errno != EAGAIN && errno != EACCES))
        return true;
    g_autofree char *name = printable_text(s->folder, false);
    printf("Waiting for another sweep in %s\n", name);
    fflush(stdout);
    return lock_byte(s, 0, F_SETLKW) || write_error(error, s->folder);
}

char *csv_digest(const char *csv, size_t length)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)csv, length);
}

static bool is_csv_edited(const sweep *s, const json_t *earlier)
{
    g_autofree char *path = path_in(s, CSV_FILE_NAME), *text = NULL;
    size_t length;
    if (!g_file_get_contents(path, &text, &length, NULL))
        return false;
    g_autofree char *digest = csv_digest(text, length);
    return g_strcmp0(digest, json_string_value(json_object_get(earlier, "csv_sha1"))) != 0;
}

static bool has_other_points(const sweep *s, const json_t *earlier)
{
    size_t i;
    const json_t *item;
    json_array_foreach (json_object_get(earlier, "points"), i, item) {
        const char *folder = json_string_value(json_object_get(item, "folder"));
        g_autofree char *id = g_path_get_basename(folder ? folder : "");
        if (json_object_get(item, "results") && !g_hash_table_contains(s->by_id, id))
            return true;
    }
    return false;
}

static bool move_into(const sweep *s, const char *name, const char *folder, GError **error)
{
    g_autofree char *from = path_in(s, name), *to = g_build_filename(folder, name, NULL);
    return rename(from, to) == 0 || errno == ENOENT || write_error(error, to);
}

static bool keep_earlier(const sweep *s, GError **error)
{
    g_autofree char *folder = NULL;
    for (unsigned number = 1; !folder || g_file_test(folder, G_FILE_TEST_EXISTS); number++) {
        g_free(folder);
        folder = g_strdup_printf("%s/earlier/%u", s->folder, number);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return write_error(error, folder);
    g_autofree char *name = printable_text(folder, false);
    print_row(stdout, SWEEP_LABEL_WIDTH, "Earlier", "the table that was here is now in %s", name);
    return move_into(s, CSV_FILE_NAME, folder, error) &&
           move_into(s, SWEEP_FILE_NAME, folder, error);
}

bool replace_file_in(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text, -1, &cause) ||
           input_error(error, path, 0, "cannot write: %s", cause->message);
}

/* sweep.json goes first, so that a results.csv of ours is never found without one. */
bool folder_save(const sweep *s, const char *json, const char *csv, GError **error)
{
    g_autoptr(json_t) earlier = read_sweep_file(s);
    const bool must_keep = earlier ? is_csv_edited(s, earlier) || has_other_points(s, earlier)
                                   : !check_ownership(s, NULL);
    return (!must_keep || keep_earlier(s, error)) &&
           replace_file_in(s->folder, SWEEP_FILE_NAME, json, error) &&
           replace_file_in(s->folder, CSV_FILE_NAME, csv, error);
}
