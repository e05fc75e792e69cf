/* The tags of a set-associative cache, for every cache from the indices' to the L2.
 *
 * A line's set is (line x 0x9E3779B1 mod 2^32) x sets / 2^32, which spreads the rows and columns of
 * an image evenly, whatever its width. A new line takes the first empty way. In a full set, lru
 * replaces the line used longest ago, fifo the one that came first, and random the way that the top
 * bits of x name after x = 1664525 x + 1013904223 mod 2^32, from x = 0. */
#pragma once

#include "pipeline/board.h"

enum { SECTOR_BYTES = 64, MAX_LINE_BYTES = 2048, MAX_WAYS = 64, MAX_MISSES = 1024 };

typedef enum { REPLACE_LRU, REPLACE_FIFO, REPLACE_RANDOM } replacement_policy;
typedef enum { WRITE_BACK, WRITE_THROUGH } write_policy;

/* Every cache's parameters: its size, and names that begin with `prefix`. */
#define CACHE_PARAMS(X, size, prefix, what, kb, most_kb, way_count)                      \
    X(size, POWER_OF_TWO(kb, 1, most_kb), what ": size")                                 \
    X(prefix##ways, POWER_OF_TWO(way_count, 1, MAX_WAYS), what ": lines in a set")       \
    X(prefix##replacement, CHOICE(REPLACE_LRU, REPLACE_RANDOM, "lru", "fifo", "random"), \
      what ": which line of a set makes way")                                            \
    X(prefix##max_misses, INTEGER(128, 1, MAX_MISSES), what ": misses that can be outstanding")
#define CACHE_LINE_PARAM(X, prefix, what, bytes, least) \
    X(prefix##line_bytes, POWER_OF_TWO(bytes, least, MAX_LINE_BYTES), what ": bytes under one tag")
#define CACHE_WRITE_PARAM(X, prefix, what)                                        \
    X(prefix##write_policy, CHOICE(WRITE_BACK, WRITE_THROUGH, "back", "through"), \
      what ": whether a write goes on at eviction or at once")

typedef struct {
    uint32_t size_kb, ways, replacement, max_misses, line_bytes, write_policy;
} cache_design;

/* The values of CACHE_PARAMS in a unit's `param`, with a line size and a write policy. */
#define CACHE_DESIGN(param, size, prefix, line, writes)                              \
    ((cache_design){(param).size, (param).prefix##ways, (param).prefix##replacement, \
                    (param).prefix##max_misses, line, writes})

#define NO_LINE UINT32_MAX

typedef struct {
    uint64_t ticket;        /* names its latest fetch, or is 0 */
    uint32_t filled, dirty; /* a bit for each part of the line */
} line_state;

/* A place is an index into the three arrays. */
typedef struct {
    uint32_t *lines;
    uint64_t *ages; /* the way, plus MAX_WAYS x the time of its last use or its filling */
    line_state *states;
    uint64_t time;
    uint32_t set_count, ways;
    uint32_t set_places; /* ways, padded to whole vectors */
    uint32_t replacement, random;
} tag_store;

/* The design must have room for one set: see config_check. */
void tags_init(tag_store *t, gpu_clock *clock, const cache_design *design);
void tags_forget_all(tag_store *t);

ALWAYS_INLINE uint32_t tags_place_count(const tag_store *t)
{
    return t->set_count * t->set_places;
}

/* A loop runs fastest on a copy of the store whose design the compiler knows. */
ALWAYS_INLINE bool tags_are_lru_with(const tag_store *t, uint32_t ways)
{
    return t->ways == ways && t->replacement == REPLACE_LRU;
}

ALWAYS_INLINE tag_store tags_as_lru_with(const tag_store *t, uint32_t ways)
{
    return (tag_store){t->lines, t->ages, t->states,   t->time, t->set_count,
                       ways,     ways,    REPLACE_LRU, 0};
}

/* The first place of the line's set. */
ALWAYS_INLINE uint32_t tags_set_of(const tag_store *t, uint32_t line)
{
    return (uint32_t)((uint64_t)(uint32_t)(line * 0x9E3779B1U) * t->set_count >> 32) *
           t->set_places;
}

/* The bit of the way that holds the line, or 0. */
ALWAYS_INLINE uint64_t tags_match(const tag_store *t, uint32_t set, uint32_t line)
{
    const u32x4 *lines = (const u32x4 *)&t->lines[set];
    uint64_t found = i32x4_signs(lines[0] == line);
    for (uint32_t way = 4; way < t->ways; way += 4)
        found |= (uint64_t)i32x4_signs(lines[way / 4] == line) << way;
    return found;
}

ALWAYS_INLINE void tags_make_newest(tag_store *t, uint32_t set, uint32_t way)
{
    t->ages[set + way] = (t->time += MAX_WAYS) + way;
}

/* Notes a use of the way that tags_match found, and returns its place. */
ALWAYS_INLINE uint32_t tags_use(tag_store *t, uint32_t set, uint64_t found)
{
    const uint32_t way = (uint32_t)__builtin_ctzll(found);
    if (LIKELY(t->replacement == REPLACE_LRU))
        tags_make_newest(t, set, way);
    return set + way;
}

/* The place for a new line, which still holds the old one. */
ALWAYS_INLINE uint32_t tags_replace(tag_store *t, uint32_t set)
{
    uint64_t oldest = NEVER;
    const uint64_t *ages = &t->ages[set];
    for (const uint64_t *end = ages + t->set_places; ages < end; ages += 4)
        oldest = earlier(oldest, earlier(earlier(ages[0], ages[1]), earlier(ages[2], ages[3])));
    uint32_t way = oldest % MAX_WAYS;
    if (UNLIKELY(t->replacement == REPLACE_RANDOM) && oldest >= MAX_WAYS) {
        t->random = t->random * 1664525 + 1013904223;
        way = (uint32_t)((uint64_t)t->random * t->ways >> 32);
    }
    tags_make_newest(t, set, way);
    return set + way;
}

ALWAYS_INLINE void tags_install(tag_store *t, uint32_t place, uint32_t line)
{
    t->lines[place] = line;
    t->states[place] = (line_state){0};
}

ALWAYS_INLINE void tags_forget(tag_store *t, uint32_t place)
{
    const uint32_t way = place & (t->set_places - 1);
    tags_install(t, place, NO_LINE);
    t->ages[place] = way < t->ways ? way : NEVER;
}

static inline uint32_t log2_of(uint32_t power_of_two)
{
    return (uint32_t)__builtin_ctz(power_of_two);
}
