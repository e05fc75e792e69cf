/* The folder that keeps built files between runs. Any number of runs may share it. */
#pragma once

#include "sim/util/error.h"

/* Makes it, in $RASTRUM_CACHE or else the user's cache folder. Returns its absolute path. */
char *cache_folder_open(GError **error);

/* NULL if the entry is missing or damaged. It then counts as just used. */
GBytes *cache_load(const char *folder, const char *name);

/* The entry appears whole or not at all. Its file is the contents, then their checksum. */
bool cache_store(const char *folder, const char *name, GBytes *contents, GError **error);

/* Waits until no other run holds this name. Returns a descriptor to close, or -1. */
int cache_lock(const char *folder, const char *name, GError **error);

/* An empty folder, with a path that make can handle, for the holder of the name's lock. */
char *cache_make_workshop(const char *folder, const char *name, GError **error);
void cache_remove_workshop(const char *path);

/* Removes what killed runs have left, and the entries longest unused while there are too many. */
void cache_trim(const char *folder);
