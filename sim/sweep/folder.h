/* A sweep's folder, which other sweeps, and the tasks of Slurm jobs, may be using too. */
#pragma once

#include "sim/sweep/sweep.h"

#define SWEEP_FILE_NAME "sweep.json"
#define CSV_FILE_NAME "results.csv"
#define SWEEP_FORMAT "rastrum sweep"

enum { SWEEP_FORMAT_VERSION = 1 };

/* Makes the folder, and opens its lock file. */
bool folder_open(sweep *s, GError **error);

/* Also waits until no other sweep has the folder. Refuses one whose results.csv or sweep.json no
 * sweep wrote. */
bool folder_take(sweep *s, GError **error);

/* Waits until no other process is running this point, and holds it until this one ends. Returns
 * false where files cannot be locked. */
bool folder_lock_point(const sweep *s, const point *p);

/* Writes both files. An earlier pair is moved to earlier/N if it holds anything that these lack. */
bool folder_save(const sweep *s, const char *json, const char *csv, GError **error);

/* A reader finds either the old file or the whole new one. */
bool replace_file_in(const char *folder, const char *name, const char *text, GError **error);

/* For sweep.json, which thereby knows its own results.csv. The caller frees it. */
char *csv_digest(const char *csv, size_t length);
