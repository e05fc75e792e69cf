/* Case files: a listed stimulus as YAML. docs/stimulus.md describes the format. */
#pragma once

#include "sim/cosim/stimulus.h"
#include "sim/util/error.h"

#define CASE_FILE_EXTENSION "rcase"

/* `comment`, which may be NULL or have several lines, heads the file. */
bool case_file_write(const stimulus *s, const char *path, const char *comment, GError **error);

/* Refuses whatever the GPU could not send to its rasterizer. */
stimulus *case_file_read(const char *path, GError **error);
