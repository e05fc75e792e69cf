/* Growing arrays. A zeroed list is empty; free its items when done. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Grows to at least `wanted` items. New items are zeroed, and old ones may move. */
#define LIST_EXTEND(list, wanted)                                                               \
    ((list).items = list_extend((list).items, sizeof(__typeof__(*(list).items)), &(list).count, \
                                &(list).capacity, wanted))

/* `item` must not read the list. */
#define LIST_APPEND(list, item) \
    (LIST_EXTEND(list, (list).count + 1), (list).items[(list).count - 1] = (item))

void *list_extend(void *items, size_t item_size, uint32_t *count, uint32_t *capacity,
                  uint32_t wanted);
