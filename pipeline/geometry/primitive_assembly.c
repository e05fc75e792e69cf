#include "pipeline/geometry/primitive_assembly.h"

#include "pipeline/geometry/vertex_fetch.h"
#include "pipeline/raster/tokens.h"

DEFINE_UNIT_TYPE(primitive_assembly, PRIMITIVE_ASSEMBLY_PARAMS, PRIMITIVE_ASSEMBLY_COUNTERS,
                 "joins shaded vertices into points, lines and triangles");

enum {
    ATTRIBUTE_BLOCKS = 8,
    MAX_VERTEX_GROUPS = MAX_VARYINGS / 4 + 2,
    /* A replaced vertex may still be part of the next primitive, so its cell rests a while. */
    RESTING_CELLS = 4,
};

/* Groups of four floats, as the draw's vertex_layout lists them. */
typedef const f32x4 *vertex;

typedef struct {
    flow assemble;
    work_item *work;
    warp_buffer *warps;
    warp_job *jobs;
    uint32_t next_lane; /* of the oldest shaded warp */

    vertex previous[2];  /* the last two, older first */
    uint32_t seen;       /* vertices of this draw, or of this primitive in a list */
    uint32_t primitives; /* of this draw */

    attribute_buffer *attributes;
    uint32_t block_floats, block; /* the block being filled */
    uint32_t floats_left;
    bool holds_block;

    f32x4 *cells;
    uint32_t next_resting;
    uint16_t resting[RESTING_CELLS];
    primitive_assembly_params param;
    primitive_assembly_counters count;
    uint16_t cell_of[FIRST_VERTEX_ENTRY + 1];
} primitive_assembly;

ALWAYS_INLINE f32x4 *cell_at(const primitive_assembly *unit, const work_item *work, uint32_t entry)
{
    return unit->cells + (size_t)unit->cell_of[entry] * work->layout.groups;
}

ALWAYS_INLINE void take_shaded_vertex(primitive_assembly *unit, const work_item *work,
                                      uint32_t entry, cycle now)
{
    uint16_t *resting = &unit->resting[unit->next_resting++ % RESTING_CELLS];
    const uint16_t rested = *resting;
    *resting = unit->cell_of[entry];
    unit->cell_of[entry] = rested;

    const warp *w = &job_at_head(unit->jobs, &unit->warps->shaded)->warp;
    const float *lane = w->registers + unit->next_lane;
    const size_t width = w->width;
    const register_id *id = work->layout.registers;
    f32x4 *cell = cell_at(unit, work, entry);
    for (uint32_t i = 0, groups = work->layout.groups; i < groups; i++, id += 4)
        cell[i] = (f32x4){lane[id[0] * width], lane[id[1] * width], lane[id[2] * width],
                          lane[id[3] * width]};
    cell[0] = canonical_f32x4(cell[0]);
    if (++unit->next_lane == w->lane_count) {
        unit->next_lane = 0;
        warp_buffer_release(unit->warps, now);
    }
}

ALWAYS_INLINE uint32_t store_varyings(primitive_assembly *unit, size_t groups, vertex a, vertex b,
                                      vertex c)
{
    const uint32_t handle = (unit->block + 1) * unit->block_floats - unit->floats_left;
    f32x4 *to = (f32x4 *)(unit->attributes->varyings + handle);
    for (size_t i = 0; i < groups; i++) {
        to[i] = a[1 + i];
        to[groups + i] = b[1 + i];
        to[2 * groups + i] = c[1 + i];
    }
    unit->floats_left -= (uint32_t)groups * 12;
    return handle;
}

ALWAYS_INLINE f32x4 point_sizes(const work_item *work, vertex a, vertex b, vertex c)
{
    const uint32_t at = work->layout.varying_groups + 1;
    f32x4 sizes = (f32x4){0} + work->point_size;
    if (at < work->layout.groups)
        sizes = (f32x4){a[at][0], b[at][0], c[at][0], c[at][0]};
    const f32x4 largest = (f32x4){0} + MAX_POINT_SIZE;
    return f32x4_select(sizes > 1, f32x4_select(sizes < largest, sizes, largest), (f32x4){0} + 1);
}

ALWAYS_INLINE void emit(primitive_assembly *unit, work_item *work, uint8_t slot, vertex a, vertex b,
                        vertex c, cycle now)
{
    const uint32_t vertices = topology_vertices(work->topology);
    clip_primitive *out = fifo_push(&unit->assemble.out, now);
    out->tag = (token_tag){
        .slot = slot,
        .vertices = (uint8_t)vertices,
        .edges = 7,
        .primitive = unit->primitives++,
        .attributes = store_varyings(unit, work->layout.varying_groups, a, b, c),
    };
    const f32x4 xy = __builtin_shufflevector(*a, *b, 0, 4, 1, 5);
    const f32x4 zw = __builtin_shufflevector(*a, *b, 2, 6, 3, 7);
    out->x = __builtin_shufflevector(xy, *c, 0, 1, 4, 4);
    out->y = __builtin_shufflevector(xy, *c, 2, 3, 5, 5);
    out->z = __builtin_shufflevector(zw, *c, 0, 1, 6, 6);
    out->w = __builtin_shufflevector(zw, *c, 2, 3, 7, 7);
    out->extras = (vertex_extras){{0, 1, 0, 0}, {0, 0, 1, 1}, point_sizes(work, a, b, c)};
    unit->count.points += vertices == 1;
    unit->count.lines += vertices == 2;
    unit->count.triangles += vertices == 3;
    work->statistics.pipeline.ia_primitives++;
}

/* Puts `newest` and the vertices before it in the order that keeps a strip's winding, with the
 * provoking vertex first or last. Returns false if they make no primitive yet. */
ALWAYS_INLINE bool join(primitive_assembly *unit, const work_item *work, vertex newest,
                        vertex out[3])
{
    vertex older = unit->previous[0];
    vertex old = unit->previous[1];
    unit->previous[0] = old;
    unit->previous[1] = newest;
    if (++unit->seen < topology_vertices(work->topology))
        return false;

    const bool odd = unit->seen % 2 == 0;
    const bool first = work->provoking_first;
    vertex hub = cell_at(unit, work, FIRST_VERTEX_ENTRY);
#define ORDER(a, b, c) (out[0] = (a), out[1] = (b), out[2] = (c))
    if (LIKELY(work->topology == TOPOLOGY_TRIANGLES) ||
        (work->topology == TOPOLOGY_TRIANGLE_STRIP && !odd))
        ORDER(older, old, newest);
    else if (work->topology == TOPOLOGY_TRIANGLE_STRIP)
        first ? ORDER(older, newest, old) : ORDER(old, older, newest);
    else if (work->topology == TOPOLOGY_TRIANGLE_FAN)
        first ? ORDER(old, newest, hub) : ORDER(hub, old, newest);
    else
        ORDER(work->topology == TOPOLOGY_POINTS ? newest : old, newest, newest);
#undef ORDER
    if (topology_step(work->topology) > 1)
        unit->seen = 0;
    return true;
}

ALWAYS_INLINE bool assemble(void *self, const void *input, cycle now)
{
    primitive_assembly *unit = self;
    const vertex_group *group = input;
    work_item *work = &unit->work[group->tag.slot];
    const bool keeps_first =
        work->topology == TOPOLOGY_TRIANGLE_FAN || work->topology == TOPOLOGY_LINE_LOOP;
    for (uint32_t i = 0; i < group->count; i++) {
        if (group->fresh >> i & 1)
            take_shaded_vertex(unit, work, group->entries[i], now);
        vertex newest = cell_at(unit, work, group->entries[i]);
        if (UNLIKELY(keeps_first) && unit->seen == 0)
            memcpy(cell_at(unit, work, FIRST_VERTEX_ENTRY), newest,
                   work->layout.groups * sizeof(f32x4));
        vertex corners[3];
        if (join(unit, work, newest, corners))
            emit(unit, work, group->tag.slot, corners[0], corners[1], corners[2], now);
    }
    return true;
}

static bool take_block(primitive_assembly *unit, cycle now)
{
    if (!fifo_has_room(&unit->attributes->blocks, now))
        return false;
    fifo_push(&unit->attributes->blocks, now);
    unit->block = (unit->block + 1) % ATTRIBUTE_BLOCKS;
    unit->floats_left = unit->block_floats;
    unit->holds_block = true;
    return true;
}

static stage_state release_block(primitive_assembly *unit, uint8_t slot, cycle now)
{
    flow *f = &unit->assemble;
    push_marker(&f->out, MARKER_RELEASE, slot, now);
    unit->holds_block = false;
    unit->floats_left = 0;
    f->free_at = now + f->interval;
    return flow_worked(f, false, now);
}

static stage_state assemble_step(void *self, cycle now)
{
    primitive_assembly *unit = self;
    flow *f = &unit->assemble;
    stage_state idle;
    if (!flow_can_work(f, now, &idle))
        return idle;
    const vertex_group *group = fifo_head(f->in);
    if (UNLIKELY(group->tag.kind != TOKEN_DATA)) {
        unit->seen = unit->primitives = 0;
    } else if (group->fresh && !fifo_has_token(&unit->warps->shaded, now)) {
        return STAGE_STARVED;
    } else if (UNLIKELY(unit->work[group->tag.slot].layout.varying_groups * 12 >
                        unit->floats_left)) {
        if (unit->holds_block)
            return release_block(unit, group->tag.slot, now);
        if (!take_block(unit, now))
            return STAGE_STALLED;
    }
    return flow_work(f, unit, now, assemble);
}

fifo *primitive_assembly_create(board *b, fifo *in, warp_buffer *warps,
                                attribute_buffer *attributes)
{
    BOARD_ADD_UNIT(b, primitive_assembly, primitive_assembly, SINGLE_UNIT);
    unit->work = b->work;
    unit->jobs = b->jobs;
    unit->warps = warps;
    unit->attributes = attributes;
    unit->block_floats = unit->param.attribute_kb * 1024 / sizeof(float) / ATTRIBUTE_BLOCKS;
    attributes->varyings = clock_allocate(b->clock, unit->param.attribute_kb, 1024);

    uint16_t cells = 0;
    for (uint32_t i = 0; i < RESTING_CELLS; i++)
        unit->resting[i] = cells++;
    unit->cell_of[FIRST_VERTEX_ENTRY] = cells++;
    for (uint32_t i = 0; i == 0 || i < BOARD_PARAMS(b, vertex_fetch).cache_entries; i++)
        unit->cell_of[i] = cells++;
    unit->cells = clock_allocate(b->clock, cells, sizeof(f32x4[MAX_VERTEX_GROUPS]));

    fifo *out = ADD_FLOW(b, assemble, in, clip_primitive, TIMING_OF(unit->param));
    warp_buffer_attach_reader(warps, &unit->assemble.stage);
    clock_add_link(b->clock, &attributes->blocks, &unit->assemble.stage, "attribute_blocks",
                   uint8_t_format(), 1, ATTRIBUTE_BLOCKS - 1);
    return out;
}
