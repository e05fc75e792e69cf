/* Numbered PNG files. Each carries a mark, which tells a later command that it may remove it. */
#pragma once

#include "sim/model/picture.h"
#include "sim/report/output.h"

/* A file_writer of a picture. */
bool write_png(FILE *file, void *p);

/* A `format` is a file's name with a place for the number, such as "frame_%04u.png". */
bool add_png_file(output *o, const char *format, uint32_t number, const picture *p, GError **error);
bool has_numbered_name(const char *path, const char *format, uint32_t *found /* may be NULL */);

bool has_png_mark(const char *path);
