/* What tells a testbench the names, lengths and layouts of vector files. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const GPtrArray *links; /* of link_vectors */
    const char *folder;     /* absolute */
    const char *origin;     /* one printable line */
} vector_set;

/* Each is a file_writer of a vector_set. The include file is Verilog-2001, for inside a module. The
 * package has the same parameters, and the tokens as packed structs. */
bool print_vectors_include(FILE *out, void *set);
bool print_vectors_package(FILE *out, void *set);
