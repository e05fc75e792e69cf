/* The tokens of some links as $readmemh files, with an include file and a package that describe
 * them. docs/library.md has the formats. */
#pragma once

#include "sim/report/output.h"
#include "sim/vectors/link_tap.h"

#define VECTORS_INCLUDE "vectors.svh"
#define VECTORS_PACKAGE "vectors_pkg.sv"

typedef enum { TOKENS_FILE, MASKS_FILE, FILES_PER_LINK } vector_file_kind;

typedef struct {
    link_tap *tap;
    FILE *files[FILES_PER_LINK];
    char *line;
    uint64_t tokens, most_tokens;
    struct gpu *gpu; /* to stop; NULL for the rasterizer's rig */
} link_vectors;

/* Takes over the tap, and attaches it. The run is stopped if more than `most_tokens` pass. */
link_vectors *link_vectors_open(link_tap *tap, output *o, const board *b, struct gpu *g,
                                uint64_t most_tokens, GError **error);
void link_vectors_free(link_vectors *v);

/* Closes the files of each link_vectors, and adds the descriptions, with `origin` as a comment. */
bool vector_files_finish(const GPtrArray *links, output *o, const char *origin, GError **error);

/* Whether a file in the output folder is an earlier run's. */
bool is_vector_file(const char *path);

/* The caller frees it. */
char *vector_file_name(const link_tap *tap, vector_file_kind kind);
