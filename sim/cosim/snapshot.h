/* A folder's files, read once: what is hashed is what is built, whatever is edited meanwhile. */
#pragma once

#include "sim/util/error.h"

typedef struct {
    char *name; /* inside the folder */
    GBytes *contents;
} snapshot_file;

/* Returns each snapshot_file, in the order of names, without hidden files and editors' backups. */
GPtrArray *snapshot_take(const char *folder, GError **error);

void snapshot_hash(const GPtrArray *files, GChecksum *sum);
bool snapshot_write(const GPtrArray *files, const char *folder, GError **error);

/* Adds the text so that no two sequences of texts run together. */
void hash_text(GChecksum *sum, const char *text);
