#include "pipeline/shader/assembler/list.h"

#include <stdlib.h>
#include <string.h>

void *list_extend(void *items, size_t item_size, uint32_t *count, uint32_t *capacity,
                  uint32_t wanted)
{
    if (wanted <= *count)
        return items;
    if (wanted > *capacity) {
        *capacity = 2 * wanted;
        items = realloc(items, *capacity * item_size);
        if (!items)
            abort();
    }
    memset((char *)items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return items;
}
