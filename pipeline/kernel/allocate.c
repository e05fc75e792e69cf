#include "pipeline/kernel/allocate.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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

/* The advice covers whole pages, as realloc would have to copy a mapping that it had split. */
void *reallocate_bulk(void *memory, size_t bytes)
{
    char *grown = realloc(memory, bytes);
    if (!grown)
        abort();
    const size_t into_page = (uintptr_t)grown % (uintptr_t)getpagesize();
    if (bytes >= HUGE_PAGE_BYTES)
        madvise(grown - into_page, into_page + malloc_usable_size(grown), MADV_HUGEPAGE);
    return grown;
}
