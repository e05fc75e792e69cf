/* Caches on the memory system, without the rest of the GPU. Each plays a list of accesses. */
#pragma once

#include <criterion/criterion.h>
#include <glib.h>

#include "pipeline/memory/cache.h"
#include "pipeline/memory/crossbar.h"

typedef struct {
    uint32_t block;
    cache_access access;
} block_access;

/* It takes an access in every cycle in which its cache is ready, and ends with a flush. */
typedef struct {
    stage stage;
    cache cache;
    const block_access *accesses;
    uint32_t count, next;
    uint64_t hits, misses;
    cache_ticket fence;
    cycle done_at;
    work_statistics account;
} cache_user;

typedef struct {
    gpu_config config;
    board board;
    crossbar *memory;
    uint32_t user_count;
    cache_user users[4];
} memory_bench;

/* `settings` is a list such as "l2.ways=2 dram.channels=1". */
gpu_config config_with(const char *settings);

memory_bench *bench_new(const char *settings);
void bench_free(memory_bench *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(memory_bench, bench_free)

cache_user *bench_add(memory_bench *b, cache_design design, uint32_t block_bytes,
                      const block_access *accesses, uint32_t count);

/* Until every user's fence has been served. */
void bench_run(memory_bench *b);
