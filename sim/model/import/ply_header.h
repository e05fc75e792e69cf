/* The header of a PLY file, which lays out the records that follow it. */
#pragma once

#include "sim/model/import/text.h"

typedef enum { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;

typedef struct {
    uint8_t bytes;
    enum { PLY_SIGNED, PLY_UNSIGNED, PLY_FLOAT } kind;
} ply_type;

typedef struct {
    span name;
    ply_type type;
    ply_type count_type; /* of a list; 0 bytes for a single value */
} ply_property;

typedef struct {
    span name;
    uint32_t count;
    GArray *properties;
} ply_element;

typedef struct {
    ply_encoding encoding;
    GArray *elements;
    char *texture; /* may be NULL */
    size_t texture_line;
} ply_header;

/* Leaves the reader after "end_header". Clear the header even if this fails. */
bool ply_header_read(text_reader *t, ply_header *header);
void ply_header_clear(ply_header *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ply_header, ply_header_clear)

/* NULL if there is none, or it has no records. */
const ply_element *ply_find_element(const ply_header *header, const char *name);
const ply_property *ply_find_property(const ply_element *element, const char *name);
