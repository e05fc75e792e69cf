/* Buffers, images and shaders, and their places in the GPU's flat address space. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/shader/turn.h"

#define MAX_RESOURCE_BYTES (4ULL << 30) /* of all buffers and images together */

/* Addresses from here on hold spilled registers. */
#define SPILL_ADDRESS (1ULL << 37)

typedef enum { RESOURCE_BUFFER, RESOURCE_IMAGE, RESOURCE_SHADER } resource_kind;

typedef struct {
    resource_kind kind;
    uint8_t *data;
    uint64_t bytes, address;
    tiled_image image;
    shader_program *program;
    turn *turns; /* one for each instruction; the cores fill them in */
    /* The sequence numbers of the last work that did each. */
    uint64_t last_used, last_rendered;
} resource;

typedef struct {
    resource **by_id;
    uint32_t id_limit;
    uint64_t live_bytes, next_address;
} resource_table;

static inline resource *resource_find(const resource_table *table, resource_id id)
{
    return id < table->id_limit ? table->by_id[id] : NULL;
}

/* Each takes a free id. The first two return NULL if memory has run out. */
resource *resource_add_buffer(resource_table *table, resource_id id, uint64_t bytes);
resource *resource_add_image(resource_table *table, const create_image_command *create);
void resource_add_shader(resource_table *table, resource_id id, shader_program *program);

void resource_remove(resource_table *table, resource_id id);
void resource_table_clear(resource_table *table);
