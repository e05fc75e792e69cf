/* Allocation for the GPU's own structures. */
#pragma once

#include <stddef.h>

/* Zeroed memory on a 64-byte boundary, for free(). Aborts if there is none. */
void *allocate(size_t count, size_t size);
