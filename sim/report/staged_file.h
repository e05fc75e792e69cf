/* A file at a path of the user's, which takes that path's place only once it is whole.
 *
 * A symbolic link is followed. A device or a named pipe is written as it is. */
#pragma once

#include "sim/report/output.h"

typedef struct {
    char *path;    /* as given, for messages */
    char *draft;   /* where to write */
    output *stage; /* NULL for a device or a pipe */
} staged_file;

staged_file *staged_file_open(const char *path, GError **error);
bool staged_file_write(staged_file *f, file_writer writer, void *context, GError **error);
/* Whether it would replace a file that lies in this folder. */
bool staged_file_replaces_in(const staged_file *f, const char *folder);

/* Makes it go to a folder of this name beside its path. */
bool staged_file_descend(staged_file *f, const char *name, GError **error);

bool staged_file_commit(staged_file *f, GError **error);

/* Commits a file that is still being written, and leaves nothing to tidy up. */
bool staged_file_settle(staged_file *f, GError **error);

void staged_file_free(staged_file *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(staged_file, staged_file_free)
