#include "sim/cosim/snapshot.h"

#include <errno.h>
#include <glib/gstdio.h>

enum { MOST_ENTRIES = 4096, MOST_MEGABYTES = 64 };

typedef struct {
    const char *root;
    GPtrArray *files;
    uint64_t entries, bytes;
} reading;

static void free_file(void *data)
{
    snapshot_file *file = data;
    g_free(file->name);
    g_bytes_unref(file->contents);
    g_free(file);
}

static bool read_folder(reading *r, const char *inside, GError **error);

static bool read_entry(reading *r, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(r->root, name, NULL);
    GStatBuf status;
    if (g_stat(path, &status) != 0)
        return input_error(error, path, 0, "cannot read: %s", g_strerror(errno));
    r->bytes += S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    if (++r->entries > MOST_ENTRIES || r->bytes > (uint64_t)MOST_MEGABYTES << 20)
        return input_error(error, r->root, 0,
                           "holds over %d files or %d MB; give the RTL a folder of its own",
                           MOST_ENTRIES, MOST_MEGABYTES);
    if (S_ISDIR(status.st_mode))
        return read_folder(r, name, error);
    if (!S_ISREG(status.st_mode))
        return true;
    char *contents;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, error))
        return false;
    const snapshot_file file = {g_strdup(name), g_bytes_new_take(contents, size)};
    g_ptr_array_add(r->files, g_memdup2(&file, sizeof file));
    return true;
}

static bool read_folder(reading *r, const char *inside, GError **error)
{
    g_autofree char *path = g_build_filename(r->root, inside, NULL);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    for (const char *entry; (entry = g_dir_read_name(folder));) {
        if (entry[0] == '.' || entry[0] == '#' || g_str_has_suffix(entry, "~"))
            continue;
        g_autofree char *name = g_build_filename(inside, entry, NULL);
        if (!read_entry(r, name, error))
            return false;
    }
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(snapshot_file *const *)a)->name, (*(snapshot_file *const *)b)->name);
}

GPtrArray *snapshot_take(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(free_file);
    if (!read_folder(&(reading){.root = folder, .files = files}, "", error))
        return NULL;
    g_ptr_array_sort(files, by_name);
    return g_steal_pointer(&files);
}

void hash_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

void snapshot_hash(const GPtrArray *files, GChecksum *sum)
{
    for (guint i = 0; i < files->len; i++) {
        const snapshot_file *file = files->pdata[i];
        g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file->contents);
        hash_text(sum, file->name);
        hash_text(sum, digest);
    }
}

bool snapshot_write(const GPtrArray *files, const char *folder, GError **error)
{
    for (guint i = 0; i < files->len; i++) {
        const snapshot_file *file = files->pdata[i];
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        size_t size;
        const char *contents = g_bytes_get_data(file->contents, &size);
        if (g_mkdir_with_parents(parent, 0700) != 0)
            return write_error(error, parent);
        if (!g_file_set_contents_full(path, contents, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                      error))
            return false;
    }
    return true;
}
