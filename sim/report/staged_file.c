#include "sim/report/staged_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool stage_beside(staged_file *f, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *link = g_file_read_link(path, NULL);
    if (link) { /* stat has found no loop */
        g_autofree char *target =
            g_build_filename(g_path_is_absolute(link) ? "/" : folder, link, NULL);
        return stage_beside(f, target);
    }

    g_autofree char *name = g_path_get_basename(path);
    f->stage = output_open_existing(folder);
    if (f->stage)
        f->draft = output_reserve(f->stage, name);
    return f->stage;
}

/* Returns false, with errno set, for a path that cannot be written. */
static bool find_draft(staged_file *f)
{
    struct stat status;
    if (stat(f->path, &status) != 0)
        return errno == ENOENT && stage_beside(f, f->path);
    if (S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (access(f->path, W_OK) != 0)
        return false;
    if (S_ISREG(status.st_mode))
        return stage_beside(f, f->path);
    f->draft = g_strdup(f->path);
    return true;
}

staged_file *staged_file_open(const char *path, GError **error)
{
    g_autoptr(staged_file) f = g_new0(staged_file, 1);
    f->path = g_strdup(path);
    return find_draft(f) || write_error(error, path) ? g_steal_pointer(&f) : NULL;
}

bool staged_file_write(staged_file *f, file_writer writer, void *context, GError **error)
{
    return write_file(f->draft, writer, context) || write_error(error, f->path);
}

bool staged_file_replaces_in(const staged_file *f, const char *folder)
{
    struct stat ours, theirs;
    return f->stage && access(f->path, F_OK) == 0 && stat(output_folder(f->stage), &ours) == 0 &&
           stat(folder, &theirs) == 0 && ours.st_dev == theirs.st_dev &&
           ours.st_ino == theirs.st_ino;
}

bool staged_file_descend(staged_file *f, const char *name, GError **error)
{
    if (!f->stage)
        return true;
    if (!output_descend(f->stage, name, error))
        return false;
    g_autofree char *file = g_path_get_basename(f->draft);
    g_free(f->path);
    f->path = g_build_filename(output_folder(f->stage), file, NULL);
    return true;
}

bool staged_file_commit(staged_file *f, GError **error)
{
    return !f->stage || output_commit(f->stage, NULL, error);
}

bool staged_file_settle(staged_file *f, GError **error)
{
    if (!staged_file_commit(f, error))
        return false;
    g_clear_pointer(&f->stage, output_free);
    return true;
}

void staged_file_free(staged_file *f)
{
    if (!f)
        return;
    output_free(f->stage);
    g_free(f->draft);
    g_free(f->path);
    g_free(f);
}
