/* A pass, and its lists in memory. The binner fills them, and then leaves them to the other units.
 *
 * Records     each draw's state and fragment constants, then its triangles, each followed by its
 *             vertices' varyings. Last comes a table with the start of every screen tile's list.
 * Blocks      a screen tile's list is a chain of these. An entry points to a triangle, or to the
 *             state of the triangles that follow.
 *
 * In simulated memory a triangle takes the bits of its token's fields. The host keeps it unpacked.
 */
#pragma once

#include "pipeline/command/work.h"
#include "pipeline/kernel/allocate.h"
#include "pipeline/memory/tags.h"
#include "pipeline/raster/tokens.h"

enum {
    PASSES_IN_FLIGHT = 2, /* one is binned while the other is drawn */
    LIST_LINE_BYTES = SECTOR_BYTES,
    DRAW_STATE_BYTES = 256,
    ENTRY_BYTES = 4,
    BLOCK_ENTRIES = LIST_LINE_BYTES / ENTRY_BYTES - 1,
    MAX_LIST_KB = 256 << 10, /* so a pass has under 2^22 triangles */
};

/* Without ENTRY_DRAW an entry is a triangle's number in the pass; with it, a member's. */
enum { ENTRY_DRAW = 1 << 30, ENTRY_DEFERRED = 1 << 29, ENTRY_NUMBER = ENTRY_DEFERRED - 1 };

typedef struct {
    uint32_t entries[BLOCK_ENTRIES], next;
} list_block;

typedef struct {
    uint32_t first_block, last_block, length;
    uint32_t last_draw; /* its entry */
} tile_list;

/* A piece of work in a pass. */
typedef struct {
    work_item *work; /* in the archive */
    cycle binned_at;
    /* A draw that has triangles in the pass. */
    uint32_t first_triangle;
    uint32_t state_offset, state_bytes, varying_bytes;
    size_t host_offset; /* of its first triangle */
} pass_member;

typedef struct {
    image_surface surface; /* all zero if there is none */
    uint32_t clear_value, clear_mask;
    bool is_written;     /* by draws */
    bool is_dropped;     /* no tile is stored */
    bool is_stored_late; /* all tiles are, and the pass has no other work */
} pass_target;

typedef enum { TARGET_COLOR, TARGET_DEPTH, PASS_TARGETS } target_role;

typedef struct {
    pass_target targets[PASS_TARGETS];
    rectangle tiles; /* the screen tiles that may have work */
    uint32_t member_count, triangle_count, block_count;
    uint32_t record_bytes, table_offset;
    size_t host_bytes;
    bool is_cut; /* the lists filled: its last member goes on in the next pass */
    cycle closed_at;
    cycle shared_until; /* its members have been given the cycles before this */
} pass_contents;

typedef struct {
    pass_contents is;
    uint64_t address;
    uint32_t triangle_bytes; /* in simulated memory */
    uint32_t tile_pitch;
    tile_list *tiles; /* the list reader leaves them empty again */
    /* These grow. */
    pass_member *members;
    list_block *blocks;
    uint8_t *triangles;
    size_t member_room, block_room, triangle_room;
} render_pass;

static inline cache_design list_cache_design(uint32_t size_kb, uint32_t line_bytes)
{
    return (cache_design){size_kb, 4, REPLACE_LRU, 256, line_bytes, WRITE_BACK};
}

static inline uint32_t draw_state_bytes(const work_item *draw)
{
    return DRAW_STATE_BYTES + draw->fragment.program->constant_count * (uint32_t)sizeof(f32x4);
}

/* Of a triangle's three vertices. */
static inline uint32_t varying_bytes(const work_item *draw)
{
    return 3 * draw->layout.varying_groups * (uint32_t)sizeof(f32x4);
}

void render_pass_init(render_pass *pass, uint32_t number, uint32_t tile_size);
void render_pass_free(render_pass *pass);

/* Neither may be in use. While passes do not overlap, the host then holds one's triangles only. */
void pass_take_larger_room(render_pass *pass, render_pass *other);

/* Takes in the work's clear, if it is one, or what it says about the depth store. */
void pass_add_member(render_pass *pass, work_item *work, uint32_t tile_size);

/* These add to the last member, which is a draw. The state comes before its first triangle. */
void pass_add_state(render_pass *pass);
void pass_add_triangle(render_pass *pass, const setup_triangle *in, const float *varyings);

/* Returns the block that it has written to. */
uint32_t pass_add_entry(render_pass *pass, int32_t tile_x, int32_t tile_y, uint32_t entry);

void pass_add_table(render_pass *pass);

static inline pass_member *pass_last_member(const render_pass *pass)
{
    return &pass->members[pass->is.member_count - 1];
}

/* Loads, stores and the table are charged to the work that ended the pass. */
static inline work_statistics *pass_account(const render_pass *pass)
{
    return &pass_last_member(pass)->work->statistics;
}

static inline tile_list *pass_tile(const render_pass *pass, int32_t tile_x, int32_t tile_y)
{
    return &pass->tiles[(size_t)tile_y * pass->tile_pitch + (size_t)tile_x];
}

static inline uint32_t pass_record_line(const render_pass *pass, uint32_t offset)
{
    return (uint32_t)((pass->address + offset) / LIST_LINE_BYTES);
}

/* Blocks go down from the top of the pass's addresses. */
static inline uint32_t pass_block_line(const render_pass *pass, uint32_t block)
{
    return pass_record_line(pass, 2U * MAX_LIST_KB << 10) - 1 - block;
}

static inline uint32_t pass_triangle_offset(const render_pass *pass, const pass_member *draw,
                                            uint32_t number)
{
    return draw->state_offset + draw->state_bytes +
           (number - draw->first_triangle) * (pass->triangle_bytes + draw->varying_bytes);
}

/* A setup_triangle, not aligned, and then its varyings. */
static inline const uint8_t *pass_triangle(const render_pass *pass, const pass_member *draw,
                                           uint32_t number)
{
    return pass->triangles + draw->host_offset +
           (size_t)(number - draw->first_triangle) * (sizeof(setup_triangle) + draw->varying_bytes);
}

/* For the host's caches alone. Lists are far larger than those. */
ALWAYS_INLINE void prefetch_record(const uint8_t *record, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += HOST_LINE_BYTES)
        __builtin_prefetch(record + at);
    __builtin_prefetch(record + bytes - 1);
}

/* Gives the work the pass's cycles from those already given out until before `end`. */
static inline void pass_share_cycles(render_pass *pass, work_item *work, cycle end)
{
    end = later(end, pass->is.shared_until);
    work->statistics.cycles += end - pass->is.shared_until;
    pass->is.shared_until = end;
}

/* The part of a box that lies in a screen tile, which it must meet. */
static inline pixel_box box_in_tile(pixel_box box, uint32_t tile_x, uint32_t tile_y, uint32_t size)
{
    return (pixel_box){later(box.x0, tile_x * size), later(box.y0, tile_y * size),
                       earlier(box.x1, tile_x * size + size - 1),
                       earlier(box.y1, tile_y * size + size - 1)};
}
