/* Triangles as YAML: a failure's case, a user's own tests, and a baseline with its pixels. */
#pragma once

#include <stdio.h>

#include "sim/cosim/dut/scoreboard.h"

#define TRIANGLE_FILE_EXTENSION "triangles"

/* Refuses triangles that the map does not admit as they are. The caller clears `s` in any case. */
bool triangle_file_read(const char *path, const dut_map *map, dut_stimulus *s, GError **error);

/* A file_writer, of a listed dut_stimulus. */
bool triangle_file_write(FILE *file, void *stimulus);

/* Appends "[[x, y], [x, y], [x, y]]", in pixels. */
void append_vertices(GString *text, const dut_triangle *t);
void append_ready_pattern(GString *text, ready_pattern pattern);

/* Adds a burst's triangles to a stimulus that has spans, with the pixels that were drawn. */
void pin_burst(void *stimulus, const scoreboard *score);
