/* The post-transform vertex cache: which indices need shading, and where each result is kept. */
#pragma once

#include "pipeline/kernel/simd.h"

#include <stdbool.h>

enum { MAX_REUSE_ENTRIES = 1024, REUSE_BUCKETS = 2048, NO_ENTRY = UINT16_MAX };

typedef enum {
    REUSE_FIFO,  /* a miss replaces the oldest entry */
    REUSE_LRU,   /* a miss replaces the entry used longest ago */
    REUSE_BATCH, /* all entries are forgotten before a primitive whose vertices might not fit */
} reuse_policy;

typedef struct {
    uint32_t index;
    uint16_t next_in_bucket;
    uint16_t older, newer; /* a ring: the entry after the newest is the oldest */
} reuse_entry;

typedef struct {
    reuse_policy policy;
    uint32_t capacity, used;
    uint16_t oldest;
    uint16_t buckets[REUSE_BUCKETS];
    reuse_entry entries[MAX_REUSE_ENTRIES];
} vertex_reuse;

void vertex_reuse_init(vertex_reuse *cache, reuse_policy policy, uint32_t capacity);
void vertex_reuse_forget(vertex_reuse *cache);

/* For REUSE_BATCH: call before the first of the `vertices` indices that make the next primitive. */
ALWAYS_INLINE void vertex_reuse_begin_primitive(vertex_reuse *cache, uint32_t vertices)
{
    if (cache->used + vertices > cache->capacity)
        vertex_reuse_forget(cache);
}

/* The entry that holds `index`, or NO_ENTRY. */
ALWAYS_INLINE uint16_t vertex_reuse_find(vertex_reuse *cache, uint32_t index)
{
    uint16_t entry = cache->buckets[index % REUSE_BUCKETS];
    while (entry != NO_ENTRY && cache->entries[entry].index != index)
        entry = cache->entries[entry].next_in_bucket;
    return entry;
}

/* After a hit. */
void vertex_reuse_touch(vertex_reuse *cache, uint16_t entry);

/* After a miss whose index will not come again before the cache forgets. Returns the entry, which
 * is 0 with no capacity. */
ALWAYS_INLINE uint16_t vertex_reuse_take_oldest(vertex_reuse *cache)
{
    const uint16_t entry = cache->oldest;
    cache->oldest = cache->entries[entry].newer;
    return entry;
}

/* After any other miss. With no capacity, nothing is remembered. */
ALWAYS_INLINE uint16_t vertex_reuse_insert(vertex_reuse *cache, uint32_t index)
{
    if (cache->capacity == 0)
        return 0;
    const uint16_t entry = vertex_reuse_take_oldest(cache);
    reuse_entry *replaced = &cache->entries[entry];
    if (cache->used == cache->capacity) {
        uint16_t *link = &cache->buckets[replaced->index % REUSE_BUCKETS];
        while (*link != entry)
            link = &cache->entries[*link].next_in_bucket;
        *link = replaced->next_in_bucket;
    } else {
        cache->used++;
    }
    replaced->index = index;
    replaced->next_in_bucket = cache->buckets[index % REUSE_BUCKETS];
    cache->buckets[index % REUSE_BUCKETS] = entry;
    return entry;
}
