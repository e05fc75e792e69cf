/* What the fuzzers share. Each NAME.c here is a libFuzzer program, and NAME.seeds fills the folder
 * that it is given with first inputs. scripts/fuzz builds and runs them. */
#pragma once

#include "pipeline/gpu.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A GPU that gives up soon. */
static inline gpu *fuzz_gpu_create(void)
{
    gpu_config config = config_default();
    *config_find(&config, "shader.max_instructions", NULL) = 2000;
    *config_find(&config, "shader.cores", NULL) = 1;
    gpu *g = gpu_create(&config);
    gpu_set_cycle_limit(g, 10000);
    return g;
}

/* Whether a command could be valid, and only cost the fuzzer time or memory. */
static inline bool fuzz_is_too_costly(const command *c)
{
    enum { MOST_BYTES = 1 << 21, MOST_IDS = 256 };
    if (c->kind > COMMAND_CREATE_QUERY)
        return false;
    if (c->create_query >= MOST_IDS && c->create_query <= MAX_RESOURCE_ID) /* every id is first */
        return true;
    if (c->kind == COMMAND_CREATE_BUFFER)
        return c->create_buffer.bytes > MOST_BYTES;
    const create_image_command *image = &c->create_image;
    return c->kind == COMMAND_CREATE_IMAGE && image->width <= MAX_IMAGE_SIZE &&
           image->height <= MAX_IMAGE_SIZE && image->depth <= MAX_IMAGE_DEPTH &&
           4ULL * (image->width + 7) * (image->height + 7) * (image->depth + 1) > MOST_BYTES;
}

/* A GPU may refuse anything, but must never deadlock. */
static inline bool fuzz_submit(void *g, const command *c)
{
    const gpu_status status = fuzz_is_too_costly(c) ? GPU_BAD_COMMAND : gpu_submit(g, c);
    if (status == GPU_DEADLOCK)
        __builtin_trap();
    return status == GPU_OK;
}
