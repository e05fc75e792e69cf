#include "sim/cosim/cache_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#include "sim/cli/interrupt.h"

#define WORKSHOP_SUFFIX ".build"

enum { MOST_MEGABYTES = 256, CHECKSUM_LENGTH = 32, RETRY_MICROSECONDS = 50000 };

char *cache_folder_open(GError **error)
{
    const char *chosen = g_getenv("RASTRUM_CACHE");
    g_autofree char *base = chosen && *chosen
                                ? g_canonicalize_filename(chosen, NULL)
                                : g_build_filename(g_get_user_cache_dir(), "rastrum", NULL);
    /* A folder of our own, since trimming removes files. */
    g_autofree char *folder = g_build_filename(base, "verilated-models", NULL);
    if (g_mkdir_with_parents(folder, 0700) == 0)
        return g_steal_pointer(&folder);
    input_error(error, base, 0,
                "cannot keep the cache here: %s; set RASTRUM_CACHE to another folder",
                g_strerror(errno));
    return NULL;
}

GBytes *cache_load(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    size_t size;
    if (!g_file_get_contents(path, &contents, &size, NULL) || size < CHECKSUM_LENGTH)
        return NULL;
    size -= CHECKSUM_LENGTH;
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)contents, size);
    if (memcmp(sum, contents + size, CHECKSUM_LENGTH) != 0)
        return NULL;
    g_utime(path, NULL);
    return g_bytes_new_take(g_steal_pointer(&contents), size);
}

bool cache_store(const char *folder, const char *name, GBytes *contents, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, contents);
    g_autoptr(GString) entry =
        g_string_new_len(g_bytes_get_data(contents, NULL), (gssize)g_bytes_get_size(contents));
    g_string_append(entry, sum);
    return g_file_set_contents(path, entry->str, (gssize)entry->len, error);
}

/* Each name has a byte of one file, so there are no lock files to clear away. */
static int open_locks(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, ".locks", NULL);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
}

static bool try_lock(int locks, const char *name)
{
    struct flock byte = {.l_type = F_WRLCK, .l_start = g_str_hash(name), .l_len = 1};
    return fcntl(locks, F_OFD_SETLK, &byte) == 0;
}

int cache_lock(const char *folder, const char *name, GError **error)
{
    const int locks = open_locks(folder);
    if (locks < 0) {
        write_error(error, folder);
        return -1;
    }
    for (bool told = false; !try_lock(locks, name); told = true) {
        if ((errno != EAGAIN && errno != EACCES) || is_interrupted()) {
            input_error(error, folder, 0, "cannot lock: %s",
                        is_interrupted() ? "interrupted" : g_strerror(errno));
            close(locks);
            return -1;
        }
        if (!told)
            fputs("Waiting for another run, which is building the same model\n", stderr);
        g_usleep(RETRY_MICROSECONDS);
    }
    return locks;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void cache_remove_workshop(const char *path)
{
    enum { OPEN_FOLDERS = 8 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Make sees the path with its links resolved. */
static bool suits_make(const char *folder)
{
    g_autofree char *path = realpath(folder, NULL);
    return path && !path[strspn(path, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "/._-+")];
}

char *cache_make_workshop(const char *folder, const char *name, GError **error)
{
    const bool inside = suits_make(folder);
    const char *temporary = suits_make(g_get_tmp_dir()) ? g_get_tmp_dir() : "/tmp";
    g_autofree char *path = inside ? g_strconcat(folder, "/", name, WORKSHOP_SUFFIX, NULL)
                                   : g_build_filename(temporary, "rastrum-XXXXXX", NULL);
    if (inside) {
        /* A killed run's compiler may still be writing in its own. */
        g_autofree char *parent = g_steal_pointer(&path);
        g_mkdir(parent, 0700);
        path = g_build_filename(parent, "XXXXXX", NULL);
    }
    if (g_mkdtemp(path))
        return g_steal_pointer(&path);
    write_error(error, path);
    return NULL;
}

typedef struct {
    char *path;
    time_t used;
    uint64_t bytes;
} entry;

static int newest_first(const void *a, const void *b)
{
    const entry *x = a, *y = b;
    return (x->used < y->used) - (x->used > y->used);
}

static void remove_if_abandoned(const char *folder, const char *workshop, const char *path)
{
    g_autofree char *name = g_strndup(workshop, strlen(workshop) - strlen(WORKSHOP_SUFFIX));
    const int locks = open_locks(folder);
    if (locks < 0)
        return;
    if (try_lock(locks, name))
        cache_remove_workshop(path);
    close(locks);
}

void cache_trim(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(entry));
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_str_has_suffix(name, WORKSHOP_SUFFIX)) {
            remove_if_abandoned(folder, name, path);
        } else if (name[0] != '.' && g_lstat(path, &status) == 0) {
            const entry e = {g_steal_pointer(&path), status.st_mtime, (uint64_t)status.st_size};
            g_array_append_val(entries, e);
        }
    }
    g_array_sort(entries, newest_first);
    uint64_t bytes = 0;
    for (guint i = 0; i < entries->len; i++) {
        const entry *e = &g_array_index(entries, entry, i);
        bytes += e->bytes;
        if (i && bytes > (uint64_t)MOST_MEGABYTES << 20)
            g_unlink(e->path);
        g_free(e->path);
    }
}
