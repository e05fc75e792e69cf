/* A folder and memory that last for one test. */
#pragma once

#include <glib.h>

/* Makes a folder and enters it. */
void scratch_enter(void);

/* Removes the folder, and releases all that was kept. */
void scratch_leave(void);

void *scratch_keep(void *thing, GDestroyNotify release);
const char *scratch_format(const char *pattern, ...) G_GNUC_PRINTF(1, 2);

/* These make any folders that the path needs, and return the path. */
const char *scratch_write(const char *path, const void *data, size_t size);
const char *scratch_write_text(const char *path, const char *text);
