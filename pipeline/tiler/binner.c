#include "pipeline/tiler/binner.h"

#include "pipeline/chain.h"
#include "pipeline/memory/cache.h"
#include "pipeline/raster/math/coverage.h"
#include "pipeline/tiler/render.h"

DEFINE_UNIT_TYPE(binner, BINNER_PARAMS, BINNER_COUNTERS, "sorts triangles into screen tiles");

enum { BURST_LINES = MAX_REQUEST_LINES * MAX_SPAN_SECTORS };

typedef enum { FILLING, WRITING_BACK, AWAITING_MEMORY } binner_phase;

typedef struct {
    flow bin;
    cache cache;
    const chain_segment *upstream;
    work_item *work;
    attribute_buffer *attributes;
    render_pass *passes, *pass; /* NULL between two */
    archive *kept;
    work_item *present; /* in the archive */
    binner_phase phase;
    cache_ticket fence;
    uint32_t lines_written; /* of records */
    uint32_t tile_shift;
    int32_t column, row; /* of the next screen tile, from the box's first */
    bool wrote_triangle; /* at the head of the input, in this pass */
    bool owes_pointer;   /* to that triangle, after its draw's entry */
    binner_params param;
    binner_counters count;
    fifo binned, used_lists;
} binner;

/* Only the last burst of a pass is short. */
static void write_records(binner *unit, uint32_t lines, cycle now)
{
    memory_spans spans = {0};
    for (uint32_t done = 0; done < lines; done += MAX_SPAN_SECTORS)
        memory_spans_add(&spans, pass_record_line(unit->pass, 0) + unit->lines_written + done,
                         (uint32_t)earlier(lines - done, MAX_SPAN_SECTORS));
    unit->lines_written += lines;
    cache_send_around(&unit->cache, NULL, &spans, pass_account(unit->pass), now);
}

static void begin_to_close(binner *unit)
{
    pass_add_table(unit->pass);
    unit->phase = WRITING_BACK;
}

/* A pass takes its first triangle whatever that needs, so every triangle finds room in the end. */
ALWAYS_INLINE bool lists_have_room(const binner *unit, const pass_member *draw)
{
    const pass_contents *is = &unit->pass->is;
    uint32_t bytes = is->record_bytes + (is->block_count + 1) * LIST_LINE_BYTES;
    if (!draw->state_bytes)
        bytes += draw_state_bytes(draw->work);
    if (!unit->wrote_triangle)
        bytes += unit->pass->triangle_bytes + varying_bytes(draw->work);
    return bytes <= unit->param.list_kb << 10 || !is->triangle_count;
}

ALWAYS_INLINE void write_entry(binner *unit, int32_t tile_x, int32_t tile_y, uint32_t entry,
                               cycle now)
{
    const uint32_t block = pass_add_entry(unit->pass, tile_x, tile_y, entry);
    cache_lookup(&unit->cache, pass_block_line(unit->pass, block), ACCESS_WRITE,
                 &unit->present->statistics, now);
}

/* One cycle towards putting the triangle on the tile's list. Returns whether it is there. */
ALWAYS_INLINE bool enlist(binner *unit, const setup_triangle *in, int32_t tile_x, int32_t tile_y,
                          cycle now)
{
    render_pass *pass = unit->pass;
    const pass_member *draw = pass_last_member(pass);
    tile_list *list = pass_tile(pass, tile_x, tile_y);
    const uint32_t draw_entry = ENTRY_DRAW | (pass->is.member_count - 1) |
                                (draw->work->tiling.is_deferred ? ENTRY_DEFERRED : 0);
    const bool follows_its_draw = list->last_draw == draw_entry;
    if (!unit->owes_pointer && UNLIKELY(!lists_have_room(unit, draw))) {
        pass->is.is_cut = true;
        unit->count.overflows++;
        begin_to_close(unit);
        return false;
    }
    unit->owes_pointer = !follows_its_draw;
    if (UNLIKELY(!follows_its_draw)) {
        if (!draw->state_bytes)
            pass_add_state(pass);
        write_entry(unit, tile_x, tile_y, list->last_draw = draw_entry, now);
        return false;
    }
    if (!unit->wrote_triangle) {
        pass_add_triangle(pass, in, unit->attributes->varyings + in->tag.attributes);
        unit->wrote_triangle = true;
        unit->count.triangles++;
    }
    write_entry(unit, tile_x, tile_y, pass->is.triangle_count - 1, now);
    unit->count.pointers++;
    return true;
}

ALWAYS_INLINE bool bin(void *self, const void *input, cycle now)
{
    binner *unit = self;
    const setup_triangle *in = input;
    const uint32_t shift = unit->tile_shift;
    if (unit->pass->is.record_bytes / LIST_LINE_BYTES >= unit->lines_written + BURST_LINES) {
        write_records(unit, BURST_LINES, now);
        return false;
    }
    if (in->tag.dead)
        return true;
    const pixel_box *box = &in->box;
    const int32_t x = (box->x0 >> shift) + unit->column, y = (box->y0 >> shift) + unit->row;
    const bool is_small = !(((box->x0 ^ box->x1) | (box->y0 ^ box->y1)) >> shift);
    if ((is_small || may_cover(&in->triangle.edges, box_in_tile(*box, x, y, 1U << shift))) &&
        !enlist(unit, in, x, y, now))
        return false;
    const bool ends_row = x == box->x1 >> shift, is_last = ends_row && y == box->y1 >> shift;
    unit->column = ends_row ? 0 : unit->column + 1;
    unit->row = is_last ? 0 : unit->row + ends_row;
    unit->wrote_triangle &= !is_last;
    return is_last;
}

ALWAYS_INLINE bool can_bin(void *self, const void *input, cycle when)
{
    binner *unit = self;
    (void)input;
    return unit->phase == FILLING && cache_will_be_ready(&unit->cache, when);
}

static void end_work(binner *unit, uint8_t slot, cycle now)
{
    work_move_statistics(unit->present, &unit->work[slot]);
    chain_keep_for_pass(unit->upstream, slot, unit->count.passes);
    push_marker(&unit->binned, MARKER_END, slot, now);
    unit->present = NULL;
}

/* Returns whether the marker is used up. One that ends the pass stays until the pass has gone. */
static bool take_marker(binner *unit, const token_tag *marker, cycle now)
{
    if (marker->kind == MARKER_RELEASE) {
        fifo_pop(&unit->attributes->blocks, now);
        return true;
    }
    if (!unit->present) {
        unit->present = archive_add(unit->kept, &unit->work[marker->slot]);
        pass_add_member(unit->pass, unit->present, 1U << unit->tile_shift);
    }
    if (unit->present->kind == WORK_FLUSH || unit->present->kind == WORK_COPY) {
        begin_to_close(unit);
        return false;
    }
    if (marker->kind == MARKER_END) {
        pass_last_member(unit->pass)->binned_at = now + 1;
        end_work(unit, marker->slot, now);
    }
    return true;
}

static void open_pass(binner *unit, cycle now)
{
    unit->pass = &unit->passes[unit->count.passes++ % PASSES_IN_FLIGHT];
    if (fifo_is_empty(&unit->used_lists))
        pass_take_larger_room(unit->pass, &unit->passes[unit->count.passes % PASSES_IN_FLIGHT]);
    fifo_push(&unit->used_lists, now);
    unit->pass->is = (pass_contents){0};
    unit->lines_written = 0;
    unit->wrote_triangle = false;
    if (unit->present)
        pass_add_member(unit->pass, unit->present, 1U << unit->tile_shift);
}

static void write_back(binner *unit, cycle now)
{
    const uint32_t left =
        divide_up(unit->pass->is.record_bytes, LIST_LINE_BYTES) - unit->lines_written;
    if (left) {
        write_records(unit, (uint32_t)earlier(left, BURST_LINES), now);
    } else if (!unit->lines_written || cache_flush(&unit->cache, pass_account(unit->pass), now)) {
        unit->fence = unit->lines_written ? cache_fence(&unit->cache, now) : 0;
        unit->phase = AWAITING_MEMORY;
    }
}

/* Returns whether the oldest input is used up. */
static bool send_pass(binner *unit, const token_tag *input, cycle now)
{
    const bool ends_work = !unit->pass->is.is_cut;
    if (ends_work)
        end_work(unit, input->slot, now);
    *(uint8_t *)fifo_push(&unit->bin.out, now) = (uint8_t)(unit->pass - unit->passes);
    unit->pass->is.closed_at = now + 1;
    unit->pass = NULL;
    unit->phase = FILLING;
    return ends_work;
}

static stage_state bin_step(void *self, cycle now)
{
    binner *unit = self;
    flow *f = &unit->bin;
    stage_state idle;
    cache_receive(&unit->cache, now);
    if (!cache_user_can_work(&unit->cache, f, now, &idle))
        return idle;
    if (UNLIKELY(!unit->pass)) {
        if (!fifo_has_room(&unit->used_lists, now))
            return STAGE_STALLED;
        open_pass(unit, now);
    }
    const token_tag *tag = fifo_head(f->in);
    if (LIKELY(unit->phase == FILLING))
        return tag->kind == TOKEN_DATA ? flow_streak(f, unit, now, bin, can_bin)
                                       : flow_worked(f, take_marker(unit, tag, now), now);
    if (unit->phase == WRITING_BACK) {
        write_back(unit, now);
        return STAGE_BUSY;
    }
    if (!cache_has_served(&unit->cache, unit->fence, now))
        return STAGE_WAITING;
    return flow_worked(f, send_pass(unit, tag, now), now);
}

binner_output binner_create(board *b, fifo *in, attribute_buffer *attributes, render_pass *passes,
                            archive *kept)
{
    BOARD_ADD_UNIT(b, binner, binner, SINGLE_UNIT);
    const stage *s = &unit->bin.stage;
    unit->upstream = &b->chain->segments[0];
    unit->work = b->work;
    unit->attributes = attributes;
    unit->passes = passes;
    unit->kept = kept;
    unit->tile_shift = (uint32_t)__builtin_ctz(BOARD_PARAMS(b, render).tile_size);
    fifo *out = ADD_FLOW(b, bin, in, uint8_t, ITERATOR_TIMING(PASSES_IN_FLIGHT));
    fifo_connect_credits(&attributes->blocks, s);
    clock_add_link(b->clock, &unit->binned, s, "binned", token_tag_format(), 1, MAX_WORK_SLOTS);
    clock_add_link(b->clock, &unit->used_lists, s, "used_lists", uint8_t_format(), 1,
                   PASSES_IN_FLIGHT - 1);
    cache_init(&unit->cache, b,
               (cache_shape){list_cache_design(unit->param.cache_kb, LIST_LINE_BYTES),
                             LIST_LINE_BYTES, CLIENT_lists, &unit->count.cache_hits,
                             &unit->count.cache_misses},
               s);
    cache_connect(&unit->cache, s);
    return (binner_output){out, &unit->binned, &unit->used_lists};
}
