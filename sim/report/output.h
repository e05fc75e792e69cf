/* The output folder, changed all at once or not at all.
 *
 * Files are written to a hidden folder inside it, and moved up on success. Without a commit, or on
 * a fatal signal, that folder goes, and so do the folders made to hold it. */
#pragma once

#include <stdio.h>

#include "sim/util/error.h"

typedef struct output output;

output *output_open(const char *folder, GError **error);

/* For a folder that must exist already. On failure it returns NULL, with errno set. */
output *output_open_existing(const char *folder);
void output_free(output *o);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(output, output_free)

/* Removes the hidden folders of runs that were killed. No run may be using `folder`. */
void output_remove_abandoned(const char *folder);

/* Returns false, with errno set, if it could not write. */
typedef bool (*file_writer)(FILE *file, void *context);
bool write_file(const char *path, file_writer writer, void *context);

bool output_add(output *o, const char *name, file_writer writer, void *context, GError **error);

/* Adds a file that the caller writes at the path returned. The caller frees the path. */
char *output_reserve(output *o, const char *name);

/* Makes the commit go to a folder inside the one that was opened. */
bool output_descend(output *o, const char *name, GError **error);

const char *output_folder(const output *o);

/* A nameless file on the same disk, to write and read back. The caller closes it. */
FILE *output_scratch_file(output *o, GError **error);

/* Sets "PATH: cannot write: CAUSE" from errno. `name` may be NULL. Returns false. */
bool output_error(const output *o, const char *name, GError **error);

/* Moves the added files in, and removes the other regular files that `is_stale` picks, unless
 * that is NULL. */
bool output_commit(output *o, bool (*is_stale)(const char *path), GError **error);
