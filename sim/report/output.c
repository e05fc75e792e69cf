#include "sim/report/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sim/util/fatal_signals.h"

#define STAGE_PREFIX ".rastrum-"
#define ATTIC_PREFIX "old-"

struct output {
    char *folder, *stage;
    GPtrArray *made_folders; /* the outermost first */
    FILE *names;             /* of the added files, each ending in a NUL; a long run has many */
    output *older;
};

/* The open ones are listed for the signal handlers. */
static output *newest_output;

/* Makes only system calls, so that a signal handler can use it. */
static void remove_flat_folder(const char *path)
{
    const int folder = open(path, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;)
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            unlinkat(folder, entry->d_name, 0);
            at += entry->d_reclen;
        }
    close(folder);
    rmdir(path);
}

static void remove_folders_named(const char *parent, const char *prefix)
{
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(parent, name, NULL);
        if (!g_str_has_prefix(name, prefix) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            continue;
        remove_folders_named(path, ATTIC_PREFIX);
        remove_flat_folder(path);
    }
}

void output_remove_abandoned(const char *folder)
{
    remove_folders_named(folder, STAGE_PREFIX);
}

/* After a commit the made folders are not empty, so they stay. */
static void remove_litter(const output *o)
{
    if (o->stage)
        remove_flat_folder(o->stage);
    for (guint i = o->made_folders->len; i-- > 0;)
        rmdir(o->made_folders->pdata[i]);
}

static void remove_all_litter(void)
{
    for (const output *o = newest_output; o; o = o->older)
        remove_litter(o);
}

/* Returns the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

bool output_error(const output *o, const char *name, GError **error)
{
    const int cause = errno;
    g_autofree char *path = g_build_filename(o->folder, name, NULL);
    errno = cause;
    return write_error(error, path);
}

static bool make_folder(output *o, const char *path)
{
    if (access(path, F_OK) == 0)
        return true;
    if (errno != ENOENT)
        return false;
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_str_equal(parent, path) || !make_folder(o, parent))
        return false;
    if (mkdir(path, 0777) != 0)
        return errno == EEXIST;
    g_ptr_array_add(o->made_folders, g_strdup(path));
    return true;
}

static bool make_stage(output *o)
{
    g_autofree char *stage = g_build_filename(o->folder, STAGE_PREFIX "XXXXXX", NULL);
    if (mkdtemp(stage))
        o->stage = g_steal_pointer(&stage);
    o->names = o->stage ? output_scratch_file(o, NULL) : NULL;
    return o->names;
}

static output *open_in(const char *folder, bool may_make_it)
{
    output *o = g_new(output, 1);
    *o = (output){.folder = g_strdup(folder),
                  .made_folders = g_ptr_array_new_with_free_func(g_free),
                  .older = newest_output};
    const sigset_t mask = hold_signals();
    tidy_on_fatal_signals(remove_all_litter);
    newest_output = o;
    const bool made = (!may_make_it || make_folder(o, folder)) && make_stage(o);
    const int cause = errno;
    if (!made)
        g_clear_pointer(&o, output_free);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    errno = cause;
    return o;
}

output *output_open(const char *folder, GError **error)
{
    output *o = open_in(folder, true);
    if (!o)
        write_error(error, folder);
    return o;
}

output *output_open_existing(const char *folder)
{
    return open_in(folder, false);
}

bool output_descend(output *o, const char *name, GError **error)
{
    g_autofree char *outer = o->folder;
    o->folder = g_build_filename(outer, name, NULL);
    return make_folder(o, o->folder) || output_error(o, NULL, error);
}

const char *output_folder(const output *o)
{
    return o->folder;
}

void output_free(output *o)
{
    if (!o)
        return;
    remove_litter(o);
    output **place = &newest_output;
    while (*place != o)
        place = &(*place)->older;
    *place = o->older;
    g_free(o->folder);
    g_free(o->stage);
    g_ptr_array_unref(o->made_folders);
    g_clear_pointer(&o->names, fclose);
    g_free(o);
}

char *output_reserve(output *o, const char *name)
{
    fwrite(name, 1, strlen(name) + 1, o->names);
    return g_build_filename(o->stage, name, NULL);
}

bool write_file(const char *path, file_writer writer, void *context)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const bool written = writer(file, context) && !ferror(file);
    return fclose(file) == 0 && written;
}

bool output_add(output *o, const char *name, file_writer writer, void *context, GError **error)
{
    g_autofree char *path = output_reserve(o, name);
    return write_file(path, writer, context) || output_error(o, name, error);
}

FILE *output_scratch_file(output *o, GError **error)
{
    g_autofree char *path = g_build_filename(o->stage, "scratch", NULL);
    /* ext4 sends a file that was truncated to the disk when it is closed, even one with no name. */
    const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (file)
        unlink(path);
    else
        output_error(o, NULL, error);
    return file;
}

static bool move_file(const char *from_folder, const char *to_folder, const char *name)
{
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, name, NULL);
    return rename(from, to) == 0;
}

/* Old files go into the attic, to be removed with it, or put back if a later move fails. */
typedef struct {
    output *output;
    char *attic;
    uint64_t arrived;
    GError **error;
} commit;

static bool for_each_added(commit *c, bool (*step)(commit *c, const char *name))
{
    g_autofree char *name = NULL;
    size_t room = 0;
    rewind(c->output->names);
    while (getdelim(&name, &room, '\0', c->output->names) > 0)
        if (!step(c, name))
            return false;
    return true;
}

static bool make_way(commit *c, const char *name)
{
    g_autofree char *path = g_build_filename(c->output->folder, name, NULL);
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return input_error(c->error, path, 0, "cannot write: a folder has this name");
    return ((mkdir(c->attic, 0700) == 0 || errno == EEXIST) &&
            move_file(c->output->folder, c->attic, name)) ||
           output_error(c->output, NULL, c->error);
}

static bool remove_stale(commit *c, bool (*is_stale)(const char *path))
{
    g_autoptr(GDir) listing = g_dir_open(c->output->folder, 0, c->error);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(c->output->folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISREG(status.st_mode) && is_stale(path) &&
            !make_way(c, name))
            return false;
    }
    return listing;
}

static bool arrive(commit *c, const char *name)
{
    if (!move_file(c->output->stage, c->output->folder, name))
        return output_error(c->output, NULL, c->error);
    c->arrived++;
    return true;
}

static bool withdraw(commit *c, const char *name)
{
    return c->arrived-- > 0 && move_file(c->output->folder, c->output->stage, name);
}

static void undo(commit *c)
{
    for_each_added(c, withdraw);
    g_autoptr(GDir) listing = g_dir_open(c->attic, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        move_file(c->attic, c->output->folder, name);
}

static bool move_all_or_none(output *o, bool (*is_stale)(const char *path), GError **error)
{
    g_autofree char *attic = g_build_filename(o->stage, ATTIC_PREFIX "files", NULL);
    if (fflush(o->names) != 0 || ferror(o->names))
        return output_error(o, NULL, error);
    commit c = {.output = o, .attic = attic, .error = error};
    const bool moved = for_each_added(&c, make_way) && (!is_stale || remove_stale(&c, is_stale)) &&
                       for_each_added(&c, arrive);
    if (!moved)
        undo(&c);
    remove_flat_folder(attic);
    return moved;
}

bool output_commit(output *o, bool (*is_stale)(const char *path), GError **error)
{
    /* Runs that share a folder take turns, so that their files never mix. */
    const int lock = open(o->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return output_error(o, NULL, error);
    flock(lock, LOCK_EX);
    const sigset_t mask = hold_signals();
    const bool moved = move_all_or_none(o, is_stale, error);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    close(lock);
    return moved;
}
