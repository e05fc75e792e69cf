/* Buffers, images, shaders and queries, and their places in the GPU's flat address space. */
#pragma once

#include "pipeline/memory/image.h"
#include "pipeline/raster/hiz_plan.h"
#include "pipeline/shader/turn.h"

#define MAX_RESOURCE_BYTES (4ULL << 30) /* of all resources together */

/* Addresses from here on hold spilled registers. */
#define SPILL_ADDRESS (1ULL << 37)

/* And from here on, the lists of the tiled modes. */
#define LIST_ADDRESS (SPILL_ADDRESS + (1ULL << 32))

/* And the status of every tile below SPILL_ADDRESS, in the order of their addresses. */
#define STATUS_ADDRESS (SPILL_ADDRESS + (1ULL << 36))

typedef enum { RESOURCE_BUFFER, RESOURCE_IMAGE, RESOURCE_SHADER, RESOURCE_QUERY } resource_kind;

typedef struct resource {
    resource_kind kind;
    uint8_t *data;
    uint64_t bytes, address;
    tiled_image image;
    hiz_era hiz_era;
    bool holds_stencil; /* some pixel's may not be 0 */
    shader_program *program;
    turn *turns;               /* one for each instruction; the cores fill them in */
    struct resource *snapshot; /* of an image, once a draw that writes it has sampled it too */
    /* Of a buffer: work in flight reads no byte outside read_from <= offset < read_to. */
    uint64_t read_from, read_to;
    /* The sequence numbers of the last work that did each. */
    uint64_t last_used, last_written;
    uint64_t last_sampled, last_snapshot, last_color_write, last_depth_write;
    uint64_t last_level_write[MAX_IMAGE_LEVELS];
    /* Of a depth image: see tiler/planner.h. */
    bool is_unstored, is_always_stored;
} resource;

typedef struct {
    resource **by_id;
    uint32_t id_limit;
    tiled_image *targets; /* a list, from the one bound last */
    uint64_t live_bytes, next_address;
} resource_table;

static inline resource *resource_find(const resource_table *table, resource_id id)
{
    return id < table->id_limit ? table->by_id[id] : NULL;
}

/* Each takes a free id, and returns NULL if memory has run out. */
resource *resource_add_buffer(resource_table *table, resource_id id, uint64_t bytes);
resource *resource_add_image(resource_table *table, const create_image_command *create);
resource *resource_add_query(resource_table *table, resource_id id);

/* Takes over the program. Its text counts towards the limit too, since a listing keeps that. */
resource *resource_add_shader(resource_table *table, resource_id id, shader_program *program,
                              size_t text_bytes);

/* Makes room for an image's snapshot, unless it has some. NULL if memory has run out. */
resource *resource_add_snapshot(resource_table *table, resource *image);

void resource_remove(resource_table *table, resource_id id);
void resource_table_clear(resource_table *table);
