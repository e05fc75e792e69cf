/* Reading the files that make up a model. */
#pragma once

#include "sim/util/error.h"

#define MAX_FILE_BYTES ((size_t)G_MAXINT32)

/* Refuses a file of more than `limit` bytes without reading it. */
bool file_check_size(const char *path, size_t limit, const char *what, GError **error);

/* The whole of a regular file that is not empty. */
GBytes *file_read(const char *path, GError **error);

/* Adds the contents of each file that is read from now on to `sum`. NULL ends that. */
void file_watch_reads(GChecksum *sum);

/* For a file that a library reads by itself. */
void file_note_read(const char *path);

/* The whole of any file or pipe, followed by a NUL. */
GBytes *file_read_unchecked(const char *path, GError **error);

/* The file's text after any UTF-8 byte order mark. It does not end in a NUL. */
const char *file_text(GBytes *file, size_t *length);

/* Refuses text with NULs in it, which is how UTF-16 and binary files show. */
bool file_check_text(const char *path, const char *text, size_t length, GError **error);

/* In lower case and without its dot; empty if there is none. */
char *file_extension(const char *path);

/* Fails for a folder or a file that cannot be opened, and suggests a name for a missing one. */
bool file_check_exists(const char *path, GError **error);

/* Whether the text is within the file's first few hundred bytes. */
bool file_start_holds(const char *path, const char *text);

/* Whether both exist and are one file. */
bool is_same_file(const char *path, const char *other);

/* Whether both exist, and the first was modified later. */
bool is_newer_file(const char *path, const char *other);

/* Whether it is a regular file, and not empty. */
bool file_has_contents(const char *path);
