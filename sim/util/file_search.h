/* Finding the files that a scene or a model names, as its author's system would have. */
#pragma once

#include "sim/util/error.h"

/* Remembers the folders that it has listed, so it is for one load only. */
typedef struct file_search file_search;

file_search *file_search_new(void);
void file_search_free(file_search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(file_search, file_search_free)

/* The path of `name`, seen from the folder of `referrer`. The name may have backslashes, and may
 * differ from the disk's in case or in Unicode composition. If it leads nowhere it stays as
 * spelled, for the reader to report. */
char *file_search_relative(file_search *search, const char *referrer, const char *name);

/* The same for a name that an exporter wrote, perhaps a path on the author's machine: if it leads
 * nowhere, its leading folders are dropped one by one. Fails only for a URL. */
char *file_search_exported(file_search *search, const char *referrer, const char *name,
                           GError **error);
