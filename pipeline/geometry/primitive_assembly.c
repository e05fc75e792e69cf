#include "pipeline/geometry/primitive_assembly.h"

#include "pipeline/geometry/fixed_function.h"
#include "pipeline/geometry/vertex_fetch.h"

DEFINE_UNIT_TYPE(primitive_assembly, PRIMITIVE_ASSEMBLY_PARAMS, PRIMITIVE_ASSEMBLY_COUNTERS,
                 "joins shaded vertices into points, lines and triangles");

/* A replaced vertex may still be part of the next primitive, so its cell rests a while. */
enum { RESTING_CELLS = 4, SPARE_RING = 2 * MAX_WARP_LANES };

/* Groups of four floats, as the draw's vertex_layout lists them. */
typedef const f32x4 *vertex;

/* The present draw, as the steps read it. */
typedef struct {
    work_item *work;
    topology topology;
    uint32_t vertices; /* of a primitive */
    uint32_t groups;   /* of a vertex */
    uint32_t varying_groups;
    bool is_plain;
    uint64_t *primitive_count;            /* the unit's counter for this kind */
    f32x4 point_sizes;                    /* unless the vertices have their own */
    uint32_t rows[4 * MAX_VERTEX_GROUPS]; /* where each float's register starts in a warp's */
} assembly_state;

typedef struct {
    flow assemble;
    work_item *work;
    warp_buffer *warps;
    warp_job *jobs;
    uint32_t lanes_left; /* of the oldest shaded warp, once it is unpacked */

    vertex previous[2];  /* the last two, older first */
    uint32_t seen;       /* vertices of this draw, or of this primitive in a list */
    uint32_t primitives; /* of this draw */
    uint32_t grown;      /* vertices that smoothing has moved in this turn */

    attribute_buffer *attributes;

    uint32_t next_spare;
    f32x4 *spare[SPARE_RING]; /* from next_spare on: a cell for each lane of a warp, then those at
                                 rest */
    uint32_t warp_size;
    primitive_assembly_params param;
    primitive_assembly_counters count;
    assembly_state draw;
    f32x4 *cell_of[FIRST_VERTEX_ENTRY + 1];
} primitive_assembly;

static void begin_draw(primitive_assembly *unit, work_item *work)
{
    uint64_t *counters[] = {&unit->count.points, &unit->count.lines, &unit->count.triangles};
    assembly_state *draw = &unit->draw;
    draw->work = work;
    draw->topology = work->topology;
    draw->vertices = topology_vertices(work->topology);
    draw->groups = work->layout.groups;
    draw->varying_groups = work->layout.varying_groups;
    draw->is_plain = work->layout.is_plain;
    draw->primitive_count = counters[draw->vertices - 1];
    draw->point_sizes = (f32x4){0} + work->layout.point_size;
    for (uint32_t i = 0; i < 4 * draw->groups; i++)
        draw->rows[i] = work->layout.registers[i] * unit->warp_size;
    unit->seen = unit->primitives = 0;
}

/* One group of four lanes' vertices. */
ALWAYS_INLINE void unpack_group(const float *lanes, const uint32_t *rows, size_t group,
                                f32x4 *const cells[4])
{
    f32x4 v[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        v[i] = *(const f32x4 *)(lanes + rows[4 * group + i]);
        v[i] = group ? v[i] : canonical_f32x4(v[i]);
    }
    f32x4_transpose(v);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        cells[i][group] = v[i];
}

/* Fills the spare cells that the oldest shaded warp's vertices will take. */
static void unpack_warp(primitive_assembly *unit)
{
    const warp *w = &job_at_head(unit->jobs, &unit->warps->shaded)->warp;
    const size_t groups = unit->draw.groups;
    unit->lanes_left = w->lane_count;
    for (uint32_t lane = 0; lane < unit->lanes_left; lane += 4) {
        const float *lanes = w->registers + lane;
        f32x4 *cells[4];
#pragma GCC unroll 4
        for (uint32_t i = 0; i < 4; i++)
            cells[i] = unit->spare[(unit->next_spare + lane + i) % SPARE_RING];
        unpack_group(lanes, unit->draw.rows, 0, cells);
        for (size_t group = 1; group < groups; group++)
            unpack_group(lanes, unit->draw.rows, group, cells);
    }
}

ALWAYS_INLINE void take_shaded_vertex(primitive_assembly *unit, uint32_t entry, bool plain,
                                      cycle now)
{
    if (UNLIKELY(!unit->lanes_left))
        unpack_warp(unit);
    const uint32_t next = unit->next_spare++;
    f32x4 *cell = unit->spare[next % SPARE_RING];
    unit->spare[(next + unit->warp_size + RESTING_CELLS) % SPARE_RING] = unit->cell_of[entry];
    unit->cell_of[entry] = cell;
    if (!plain)
        finish_vertex(&unit->draw.work->layout, cell);
    if (UNLIKELY(!--unit->lanes_left))
        warp_buffer_release(unit->warps, now);
}

ALWAYS_INLINE uint32_t store_varyings(primitive_assembly *unit, vertex a, vertex b, vertex c)
{
    const size_t groups = unit->draw.varying_groups;
    const uint32_t handle = attribute_buffer_take(unit->attributes, (uint32_t)groups * 12);
    f32x4 *to = (f32x4 *)(unit->attributes->varyings + handle);
    for (size_t i = 0; i < groups; i++) {
        to[i] = a[1 + i];
        to[groups + i] = b[1 + i];
        to[2 * groups + i] = c[1 + i];
    }
    return handle;
}

ALWAYS_INLINE void emit(primitive_assembly *unit, const token_tag *tag, vertex a, vertex b,
                        vertex c, bool plain, cycle now)
{
    const assembly_state *draw = &unit->draw;
    assembled_primitive *out = push_tagged(&unit->assemble.out, tag, now);
    out->tag.vertices = (uint8_t)draw->vertices;
    out->tag.edges = ALL_EDGES;
    out->tag.primitive_id = unit->primitives++;
    out->tag.attributes = store_varyings(unit, a, b, c);
    f32x4 position[] = {*a, *b, *c, *c};
    f32x4_transpose(position);
    out->x = position[0];
    out->y = position[1];
    out->z = position[2];
    out->w = position[3];
    out->extras = (vertex_extras){{0, 1, 0, 0}, {0, 0, 1, 1}, draw->point_sizes};
    const work_item *work = draw->work;
    if (!plain && work->layout.hides_diagonals)
        out->tag.edges = split_edges(work->topology, work->provoking_first, out->tag.primitive_id,
                                     work->indices.count);
    if (!plain)
        unit->grown = finish_primitive(&work->layout, (const vertex[]){a, b, c},
                                       unit->attributes->varyings + out->tag.attributes, out);
    ++*draw->primitive_count;
    draw->work->statistics.pipeline.ia_primitives++;
}

typedef struct {
    vertex a, b, c; /* NULL if there is no primitive yet */
} corners;

/* Puts `newest` and the vertices before it in the order that keeps a strip's winding, with the
 * provoking vertex first or last. */
ALWAYS_INLINE corners join(primitive_assembly *unit, vertex newest)
{
    const assembly_state *draw = &unit->draw;
    f32x4 *hub = unit->cell_of[FIRST_VERTEX_ENTRY];
    if (unit->seen == 0 &&
        (draw->topology == TOPOLOGY_TRIANGLE_FAN || draw->topology == TOPOLOGY_LINE_LOOP))
        memcpy(hub, newest, MAX_VERTEX_GROUPS * sizeof(f32x4));
    vertex older = unit->previous[0];
    vertex old = unit->previous[1];
    unit->previous[0] = old;
    unit->previous[1] = newest;
    if (++unit->seen < draw->vertices)
        return (corners){0};
    if (topology_step(draw->topology) > 1)
        unit->seen = 0;

    const bool first = draw->work->provoking_first;
    if (draw->vertices < 3)
        return (corners){draw->vertices == 1 ? newest : old, newest, newest};
    if (draw->topology == TOPOLOGY_TRIANGLE_FAN)
        return first ? (corners){old, newest, hub} : (corners){hub, old, newest};
    if (draw->topology == TOPOLOGY_TRIANGLE_STRIP && unit->seen % 2 == 0)
        return first ? (corners){older, newest, old} : (corners){old, older, newest};
    return (corners){older, old, newest};
}

ALWAYS_INLINE vertex vertex_of(primitive_assembly *unit, const vertex_group *group, uint32_t i,
                               bool plain, cycle now)
{
    if (group->fresh >> i & 1)
        take_shaded_vertex(unit, group->entries[i], plain, now);
    return unit->cell_of[group->entries[i]];
}

/* A group of three is a whole triangle of a list. No group completes more than one primitive. */
ALWAYS_INLINE void assemble(primitive_assembly *unit, const vertex_group *group, bool plain,
                            cycle now)
{
    corners found = {0};
    if (LIKELY(group->count == 3)) {
        found.a = vertex_of(unit, group, 0, plain, now);
        found.b = vertex_of(unit, group, 1, plain, now);
        found.c = vertex_of(unit, group, 2, plain, now);
    } else {
        for (uint32_t i = 0; i < group->count; i++) {
            const corners joined = join(unit, vertex_of(unit, group, i, plain, now));
            found = joined.a ? joined : found;
        }
        if (!found.a || !found.b || !found.c)
            return;
    }
    emit(unit, &group->tag, found.a, found.b, found.c, plain, now);
}

ALWAYS_INLINE bool assemble_plain(void *self, const void *input, cycle now)
{
    assemble(self, input, true, now);
    return true;
}

ALWAYS_INLINE bool assemble_and_finish(void *self, const void *input, cycle now)
{
    primitive_assembly *unit = self;
    const vertex_group *group = input;
    unit->grown = 0;
    assemble(unit, group, false, now);
    const uint32_t distances =
        (uint32_t)__builtin_popcount(group->fresh) * unit->draw.work->layout.plane_count;
    unit->count.distances += distances;
    unit->assemble.free_at =
        later(unit->assemble.free_at, now + divide_up(distances, unit->param.distances_per_cycle)) +
        unit->grown;
    return true;
}

ALWAYS_INLINE bool has_vertices(const primitive_assembly *unit, const vertex_group *group,
                                cycle when)
{
    return fifo_has_token(&unit->warps->shaded, when) || !group->fresh;
}

ALWAYS_INLINE bool block_has_room(const primitive_assembly *unit)
{
    return attribute_buffer_has_room(unit->attributes, unit->draw.varying_groups * 12);
}

ALWAYS_INLINE bool can_assemble(void *self, const void *input, cycle when)
{
    return has_vertices(self, input, when) && block_has_room(self);
}

static stage_state pass_marker(primitive_assembly *unit, const token_tag *marker, cycle now)
{
    flow *f = &unit->assemble;
    if (marker->kind == MARKER_BEGIN)
        begin_draw(unit, &unit->work[marker->slot]);
    flow_pass_marker(f, marker, now);
    f->free_at = now + f->interval;
    return flow_worked(f, true, now);
}

static stage_state assemble_step(void *self, cycle now)
{
    primitive_assembly *unit = self;
    flow *f = &unit->assemble;
    stage_state idle;
    if (!flow_can_work(f, now, &idle))
        return idle;
    const vertex_group *group = fifo_head(f->in);
    if (UNLIKELY(group->tag.kind != TOKEN_DATA))
        return pass_marker(unit, &group->tag, now);
    if (!has_vertices(unit, group, now))
        return STAGE_STARVED;
    if (UNLIKELY(!block_has_room(unit))) {
        if (attribute_buffer_release(unit->attributes, &f->out, group->tag.slot, now)) {
            f->free_at = now + f->interval;
            return flow_worked(f, false, now);
        }
        if (!attribute_buffer_open_block(unit->attributes, now))
            return STAGE_STALLED;
    }
    if (UNLIKELY(!unit->draw.is_plain))
        return flow_work(f, unit, now, assemble_and_finish);
    return flow_streak(f, unit, now, assemble_plain, can_assemble);
}

/* Entry 0 has a cell even if the cache has no entries. */
static void make_cells(primitive_assembly *unit, board *b)
{
    const uint32_t entries = BOARD_PARAMS(b, vertex_fetch).cache_entries;
    const uint32_t spares = unit->warp_size + RESTING_CELLS;
    f32x4(*cell)[MAX_VERTEX_GROUPS] = clock_allocate(b->clock, spares + entries + 2, sizeof *cell);
    for (uint32_t i = 0; i < spares; i++)
        unit->spare[i] = *cell++;
    unit->cell_of[FIRST_VERTEX_ENTRY] = *cell++;
    for (uint32_t i = 0; i == 0 || i < entries; i++)
        unit->cell_of[i] = *cell++;
}

fifo *primitive_assembly_create(board *b, fifo *in, warp_buffer *warps,
                                attribute_buffer *attributes)
{
    BOARD_ADD_UNIT(b, primitive_assembly, primitive_assembly, SINGLE_UNIT);
    unit->work = b->work;
    unit->jobs = b->jobs;
    unit->warps = warps;
    unit->attributes = attributes;
    unit->warp_size = b->jobs->warp.width;

    make_cells(unit, b);

    fifo *out = ADD_FLOW(b, assemble, in, assembled_primitive, TIMING_OF(unit->param));
    warp_buffer_attach_reader(warps, &unit->assemble.stage);
    attribute_buffer_init(attributes, b, &unit->assemble.stage);
    return out;
}
