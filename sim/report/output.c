#include "sim/report/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct output {
    char *folder, *stage;
    GPtrArray *made_folders; /* the outermost first */
    GHashTable *names;       /* of the added files */
    output *older;
};

typedef struct {
    char *from, *to;
} move;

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

/* After a commit the made folders are not empty, so they stay. */
static void remove_litter(const output *o)
{
    if (o->stage)
        remove_flat_folder(o->stage);
    for (guint i = o->made_folders->len; i-- > 0;)
        rmdir(o->made_folders->pdata[i]);
}

static void die_tidily(int signal_number)
{
    for (const output *o = newest_output; o; o = o->older)
        remove_litter(o);
    raise(signal_number);
}

static void catch_fatal_signals(void)
{
    /* GLib raises SIGTRAP when memory runs out. */
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                SIGPIPE, SIGXCPU, SIGABRT, SIGTRAP};
    const struct sigaction tidy = {.sa_handler = die_tidily, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction before;
        sigaction(fatal[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(fatal[i], &tidy, NULL);
    }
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
    g_autofree char *stage = g_build_filename(o->folder, ".rastrum-XXXXXX", NULL);
    if (mkdtemp(stage))
        o->stage = g_steal_pointer(&stage);
    return o->stage;
}

static output *open_in(const char *folder, bool may_make_it)
{
    output *o = g_new(output, 1);
    *o = (output){.folder = g_strdup(folder),
                  .made_folders = g_ptr_array_new_with_free_func(g_free),
                  .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                  .older = newest_output};
    const sigset_t mask = hold_signals();
    if (!newest_output)
        catch_fatal_signals();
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
    g_hash_table_unref(o->names);
    g_free(o);
}

char *output_reserve(output *o, const char *name)
{
    g_hash_table_add(o->names, g_strdup(name));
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
    FILE *file = fopen(path, "w+b");
    if (file)
        unlink(path);
    else
        output_error(o, NULL, error);
    return file;
}

static void clear_move(void *data)
{
    move *m = data;
    g_free(m->from);
    g_free(m->to);
}

/* Old files go into the stage, to be removed with it, or put back if a later move fails. */
static bool plan_removals(output *o, bool (*is_stale)(const char *), GArray *moves, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(o->folder, 0, error);
    if (!listing)
        return false;
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(o->folder, name, NULL);
        const bool replaced = g_hash_table_contains(o->names, name);
        struct stat status;
        if (lstat(path, &status) != 0)
            continue;
        if (replaced && S_ISDIR(status.st_mode))
            return input_error(error, path, 0, "cannot write: a folder has this name");
        if (replaced || (is_stale && S_ISREG(status.st_mode) && is_stale(path))) {
            const move away = {g_steal_pointer(&path), g_strconcat(o->stage, "/old-", name, NULL)};
            g_array_append_val(moves, away);
        }
    }
    return true;
}

static void plan_arrivals(output *o, GArray *moves)
{
    GHashTableIter names;
    g_hash_table_iter_init(&names, o->names);
    for (void *name; g_hash_table_iter_next(&names, &name, NULL);) {
        const move in = {g_build_filename(o->stage, name, NULL),
                         g_build_filename(o->folder, name, NULL)};
        g_array_append_val(moves, in);
    }
}

static bool move_all_or_none(output *o, const move *moves, guint count, GError **error)
{
    for (guint i = 0; i < count; i++)
        if (rename(moves[i].from, moves[i].to) != 0) {
            output_error(o, NULL, error);
            while (i-- > 0)
                rename(moves[i].to, moves[i].from);
            return false;
        }
    return true;
}

bool output_commit(output *o, bool (*is_stale)(const char *path), GError **error)
{
    /* Runs that share a folder take turns, so that their files never mix. */
    const int lock = open(o->folder, O_RDONLY | O_DIRECTORY);
    if (lock < 0)
        return output_error(o, NULL, error);
    flock(lock, LOCK_EX);

    g_autoptr(GArray) moves = g_array_new(false, false, sizeof(move));
    g_array_set_clear_func(moves, clear_move);
    bool moved = plan_removals(o, is_stale, moves, error);
    if (moved) {
        plan_arrivals(o, moves);
        const sigset_t mask = hold_signals();
        moved = move_all_or_none(o, (const move *)moves->data, moves->len, error);
        sigprocmask(SIG_SETMASK, &mask, NULL);
    }
    close(lock);
    return moved;
}
