#include "pipeline/geometry/vertex_reuse.h"

void vertex_reuse_init(vertex_reuse *cache, reuse_policy policy, uint32_t capacity)
{
    cache->policy = policy;
    cache->capacity = capacity;
    cache->used = 0;
    cache->oldest = 0;
    memset(cache->buckets, 0xFF, sizeof cache->buckets);
    for (uint32_t i = 0; i < capacity; i++) {
        cache->entries[i].newer = (uint16_t)((i + 1) % capacity);
        cache->entries[i].older = (uint16_t)((i + capacity - 1) % capacity);
    }
}

/* The entries in use are the newest ones of the ring. */
void vertex_reuse_forget(vertex_reuse *cache)
{
    for (uint16_t entry = cache->oldest; cache->used; cache->used--) {
        entry = cache->entries[entry].older;
        cache->buckets[cache->entries[entry].index % REUSE_BUCKETS] = NO_ENTRY;
    }
}

void vertex_reuse_touch(vertex_reuse *cache, uint16_t entry)
{
    reuse_entry *entries = cache->entries;
    reuse_entry *touched = &entries[entry];
    if (entry == cache->oldest) {
        cache->oldest = touched->newer;
        return;
    }
    entries[touched->older].newer = touched->newer;
    entries[touched->newer].older = touched->older;
    touched->newer = cache->oldest;
    touched->older = entries[cache->oldest].older;
    entries[touched->older].newer = entry;
    entries[cache->oldest].older = entry;
}
