/* Allocation for the GPU's own structures. */
#pragma once

#include <stddef.h>

enum { HOST_LINE_BYTES = 64 };

/* Zeroed memory on a 64-byte boundary, for free(). Aborts if there is none. */
void *allocate(size_t count, size_t size);

/* The same for images and buffers, but NULL if there is none. Large ones ask for huge pages, as
 * tiles are reached all over them. */
void *allocate_bulk(size_t bytes);

/* realloc, which also asks for huge pages. Aborts if there is no memory. */
void *reallocate_bulk(void *memory, size_t bytes);
