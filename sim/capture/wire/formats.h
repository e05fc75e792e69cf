/* The formats that Mesa may use, and how each lies in our images of four bytes a texel. */
#pragma once

#include <stddef.h>

#include "pipeline/command/command.h"

typedef struct {
    uint32_t number; /* on the wire */
    uint32_t bytes;  /* of a texel on the wire: 4, or 1 for red alone */
    texel_encoding encoding;
    bool bgra;
    bool opaque; /* it has no alpha, so our fourth byte means nothing */
    bool renders;
} wire_format;

extern const wire_format wire_formats[];
extern const size_t wire_format_count;

/* NULL if there is none. */
const wire_format *find_format(uint32_t number);

/* Neither side needs any alignment. */
void texels_from_wire(const wire_format *f, uint8_t *ours, const uint8_t *theirs, size_t count);
void texels_to_wire(const wire_format *f, uint8_t *theirs, const uint8_t *ours, size_t count);

bool find_vertex_format(uint32_t number, vertex_format *format);
