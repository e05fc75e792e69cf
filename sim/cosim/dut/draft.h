/* A first port map, guessed from the names and widths of a module's ports. */
#pragma once

#include <stdio.h>

#include "sim/util/error.h"

/* `path` is a Verilog file, or a port map that so far has only the keys that build the design. */
bool print_map_draft(const char *path, FILE *out, GError **error);
