#include "pipeline/kernel/allocate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

void *allocate(size_t count, size_t size)
{
    const size_t bytes = (count * size / HOST_LINE_BYTES + 1) * HOST_LINE_BYTES;
    void *memory = aligned_alloc(HOST_LINE_BYTES, bytes);
    if (!memory)
        abort();
    return memset(memory, 0, bytes);
}

void *allocate_bulk(size_t bytes)
{
    const size_t huge_bytes = (bytes + HUGE_PAGE_BYTES / 4) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    void *memory;
    if (posix_memalign(&memory, huge_bytes ? HUGE_PAGE_BYTES : HOST_LINE_BYTES,
                       huge_bytes > bytes ? huge_bytes : bytes))
        return NULL;
    if (huge_bytes)
        madvise(memory, huge_bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}
