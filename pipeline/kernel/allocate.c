#include "pipeline/kernel/allocate.h"

#include <stdlib.h>
#include <string.h>

enum { HOST_LINE_BYTES = 64 };

void *allocate(size_t count, size_t size)
{
    const size_t bytes = (count * size / HOST_LINE_BYTES + 1) * HOST_LINE_BYTES;
    void *memory = aligned_alloc(HOST_LINE_BYTES, bytes);
    if (!memory)
        abort();
    return memset(memory, 0, bytes);
}
