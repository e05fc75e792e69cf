/* The material libraries of an OBJ file. */
#pragma once

#include "sim/model/import/importer.h"
#include "sim/model/import/text.h"

typedef struct {
    file_search *search;
    GHashTable *commented; /* entries by their names without a comment; NULL if two share one */
    GHashTable *entries;   /* by name */
    GHashTable *paths;     /* of the files read */
} mtl_library;

mtl_library mtl_library_new(file_search *search);
void mtl_library_clear(mtl_library *library);

/* Reads the files that the rest of an `mtllib` line names. */
bool mtl_read_files(mtl_library *library, text_reader *obj);

/* The material that a `usemtl` on this line of the OBJ names, with its texture decoded. Leaves
 * `out` alone if the OBJ has no library. */
bool mtl_use(const mtl_library *library, importer *im, const char *name, size_t line,
             material *out);
