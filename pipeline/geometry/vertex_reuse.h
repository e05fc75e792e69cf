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

/* After a miss. Returns the entry; with no capacity that is 0, and nothing is remembered. */
uint16_t vertex_reuse_insert(vertex_reuse *cache, uint32_t index);
