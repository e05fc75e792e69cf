#include "sim/cosim/dut/scoreboard.h"

#include "pipeline/raster/math/coverage.h"

enum { MOST_KEPT_FAULTS = 1 << 16, MOST_BURST_TILES = 1 << 22 };

void scoreboard_init(scoreboard *s, const dut_map *map)
{
    *s =
        (scoreboard){.map = map,
                     .accounts = g_aligned_alloc(LONGEST_BURST, sizeof(account), _Alignof(account)),
                     .faults = g_array_new(false, false, sizeof(dut_fault))};
}

void scoreboard_clear(scoreboard *s)
{
    g_aligned_free(s->accounts);
    g_free(s->tiles);
    g_array_unref(s->faults);
}

void scoreboard_begin_burst(scoreboard *s)
{
    s->count = s->offered = 0;
    s->tile_count = 0;
    s->current = s->accounts;
}

static bool overlaps_any(const scoreboard *s, pixel_box box)
{
    for (const account *a = s->accounts; a < s->accounts + s->count; a++)
        if (a->tiles_across && box.x0 <= a->box.x1 && a->box.x0 <= box.x1 && box.y0 <= a->box.y1 &&
            a->box.y0 <= box.y1)
            return true;
    return false;
}

static void reserve_tiles(scoreboard *s, account *a)
{
    a->tile_x = a->box.x0 / TILE_SIZE;
    a->tile_y = a->box.y0 / TILE_SIZE;
    a->tiles_across = a->box.x1 / TILE_SIZE - a->tile_x + 1;
    a->tiles_down = a->box.y1 / TILE_SIZE - a->tile_y + 1;
    s->tile_count += (size_t)a->tiles_across * a->tiles_down;
    if (s->tile_count > s->tile_capacity) {
        s->tile_capacity = 2 * s->tile_count;
        s->tiles = g_renew(tile_account, s->tiles, s->tile_capacity);
        for (account *older = s->accounts; older < a; older++)
            older->tiles = s->tiles + older->first_tile;
    }
    a->tiles = s->tiles + a->first_tile;
    memset(a->tiles, 0, sizeof(tile_account) * a->tiles_across * a->tiles_down);
}

/* `inner` is NULL without a tolerance. Returns the pixels required. */
static uint64_t open_block(account *a, const dut_region *outer, const dut_region *inner,
                           int32_t left, int32_t top)
{
    uint64_t near[BLOCK_TILES * BLOCK_TILES], inside[BLOCK_TILES * BLOCK_TILES], count = 0;
    const uint32_t touched = cover_block(&outer->edges, &a->box, left, top, near);
    const uint32_t inner_touched = touched && inner && !inner->is_empty
                                       ? cover_block(&inner->edges, &a->box, left, top, inside)
                                       : 0;
    tile_account *first = account_tile(a, left * TILE_SIZE, top * TILE_SIZE);
    for (uint32_t todo = touched; todo; todo &= todo - 1) {
        const uint32_t i = __builtin_ctz(todo);
        const uint64_t required = !inner ? near[i] : inner_touched >> i & 1 ? inside[i] : 0;
        first[i / BLOCK_TILES * a->tiles_across + i % BLOCK_TILES] =
            (tile_account){near[i], required, near[i]};
        count += count_bits(required);
    }
    return count;
}

static uint64_t cover(const dut_map *map, account *a, const dut_region *outer)
{
    const int32_t tolerance = map->edge_tolerance;
    const dut_region inner = tolerance ? dut_region_of(map, &a->triangle, -tolerance) : *outer;
    uint64_t required = 0;
    for (int32_t top = a->tile_y; top <= a->box.y1 / TILE_SIZE; top += BLOCK_TILES)
        for (int32_t left = a->tile_x; left <= a->box.x1 / TILE_SIZE; left += BLOCK_TILES)
            required += open_block(a, outer, tolerance ? &inner : NULL, left, top);
    return required;
}

static pixel_box box_of_spans(const pixel_span *spans, uint32_t count)
{
    pixel_box box = {UINT16_MAX, UINT16_MAX, 0, 0};
    for (const pixel_span *span = spans; span < spans + count; span++)
        box = (pixel_box){MIN(box.x0, span->first), MIN(box.y0, span->y), MAX(box.x1, span->last),
                          MAX(box.y1, span->y)};
    return box;
}

static uint64_t pin(account *a, const pixel_span *spans)
{
    uint64_t required = 0;
    for (const pixel_span *span = spans; span < spans + a->triangle.span_count; span++)
        for (int32_t x = span->first; x <= span->last; x++) {
            tile_account *tile = account_tile(a, x, span->y);
            const uint64_t bit = 1ULL << bit_in_tile(x, span->y);
            required += !(tile->required & bit);
            tile->open = tile->allowed = tile->required |= bit;
        }
    return required;
}

bool scoreboard_add(scoreboard *s, const dut_triangle *t, const GArray *spans)
{
    const dut_map *map = s->map;
    const pixel_span *pinned =
        spans && t->span_count ? &g_array_index(spans, pixel_span, t->first_span) : NULL;
    const dut_region outer = dut_region_of(map, t, map->edge_tolerance);
    const bool is_empty = spans ? !pinned : outer.is_empty;
    if (s->count == LONGEST_BURST || s->tile_count > MOST_BURST_TILES ||
        (map->edge_tolerance && !spans && !is_empty && overlaps_any(s, outer.box)))
        return false;

    account *a = &s->accounts[s->count++];
    a->triangle = *t;
    a->box = pinned ? box_of_spans(pinned, t->span_count) : outer.box;
    a->first_tile = s->tile_count;
    a->tile_x = a->tile_y = 0;
    a->tiles_across = a->tiles_down = 0;
    dut_fields_of(map, t, &a->fields);
    if (is_empty)
        return true;
    if (map->output.result_count && dut_area(t))
        dut_interpolator_start(&a->interpolator, map, t, &a->fields);
    reserve_tiles(s, a);
    const uint64_t required = pinned ? pin(a, pinned) : cover(map, a, &outer);
    s->owed += required;
    s->required += required;
    a->has_values = !pinned;
    return true;
}

uint32_t scoreboard_take_rows(scoreboard *s, int32_t x, int32_t y, uint32_t most)
{
    const account *a = s->current;
    tile_account *first = s->offered ? account_tile(a, x, y) : NULL, *tile = first;
    if (!first)
        return 0;
    const uint64_t row = row_in_tile(0xFF, y);
    const tile_account *end = first + MIN(most, a->tiles_across - (x / TILE_SIZE - a->tile_x));
    for (; tile < end && !(row & ~(tile->open & tile->required)); tile++)
        tile->open ^= row;
    s->paid += TILE_SIZE * (tile - first);
    s->owed -= TILE_SIZE * (tile - first);
    return (uint32_t)(tile - first);
}

static void add_fault(scoreboard *s, dut_fault fault)
{
    s->fault_counts[fault.kind]++;
    if (s->faults->len < MOST_KEPT_FAULTS)
        g_array_append_val(s->faults, fault);
}

/* Values are not interpolated where the pixel may lie outside the triangle. */
static bool has_right_values(const dut_output *out, account *a, const uint64_t *results,
                             bool is_inside, dut_fault *fault)
{
    for (uint32_t i = 0; i < out->result_count; i++) {
        const result_field *field = &out->results[i];
        double expected = 0;
        if (field->kind == RESULT_COLOR) {
            if (results[i] == a->fields.bits[FIELD_COLOR][0])
                continue;
        } else {
            if (!is_inside)
                continue;
            expected = dut_interpolate(&a->interpolator, fault->x, fault->y, field->kind);
            const double found =
                dut_decode(field->format, field->lanes[0].width, field->step, results[i]);
            if (fabs(found - expected) <= field->tolerance)
                continue;
        }
        fault->result = i;
        fault->found = results[i];
        fault->expected = expected;
        return false;
    }
    return true;
}

static bool is_near(const account *a, int32_t x, int32_t y)
{
    const dut_triangle *t = &a->triangle;
    return x >= (least_of(t->x) >> SUBPIXEL_BITS) - 1 &&
           x <= (most_of(t->x) >> SUBPIXEL_BITS) + 1 &&
           y >= (least_of(t->y) >> SUBPIXEL_BITS) - 1 && y <= (most_of(t->y) >> SUBPIXEL_BITS) + 1;
}

/* How well a triangle explains a fragment. */
typedef enum { FIT_NONE, FIT_NEAR, FIT_DRAWN, FIT_BUT_VALUES, FIT_EXACT } fit;

static fit fit_of(const scoreboard *s, account *a, const uint64_t *results, dut_fault *fault)
{
    const tile_account *tile = account_tile(a, fault->x, fault->y);
    const uint64_t bit = 1ULL << bit_in_tile(fault->x, fault->y);
    if (!tile || !(tile->allowed & bit))
        return is_near(a, fault->x, fault->y) ? FIT_NEAR : FIT_NONE;
    if (!(tile->open & bit))
        return FIT_DRAWN;
    return has_right_values(&s->map->output, a, results, a->has_values && tile->required & bit,
                            fault)
               ? FIT_EXACT
               : FIT_BUT_VALUES;
}

void scoreboard_put(scoreboard *s, int32_t x, int32_t y, const uint64_t *results, uint64_t now)
{
    dut_fault best = {
        .account = (uint32_t)(s->current - s->accounts), .x = x, .y = y, .cycle = now};
    dut_fault tried = best;
    fit best_fit = FIT_NONE;
    for (uint32_t left = s->offered; left && best_fit != FIT_EXACT; left--) {
        const fit f = fit_of(s, &s->accounts[tried.account], results, &tried);
        if (f > best_fit) {
            best_fit = f;
            best = tried;
        }
        tried.account = tried.account + 1 < s->offered ? tried.account + 1 : 0;
    }
    if (best_fit >= FIT_BUT_VALUES) {
        s->current = &s->accounts[best.account];
        scoreboard_take(s, x, y, 1ULL << bit_in_tile(x, y), 1);
    }
    best.kind = best_fit == FIT_BUT_VALUES ? FAULT_VALUE
                : best_fit == FIT_DRAWN    ? FAULT_DOUBLED
                                           : FAULT_EXTRA;
    if (best_fit != FIT_EXACT && !(best_fit == FIT_DRAWN && s->map->allows_doubles))
        add_fault(s, best);
}

void scoreboard_close(scoreboard *s)
{
    for (uint32_t i = 0; s->owed && i < s->offered; i++) {
        const account *a = &s->accounts[i];
        for (int32_t y = a->box.y0; a->tiles_across && y <= a->box.y1; y++)
            for (int32_t x = a->box.x0; x <= a->box.x1; x++) {
                const tile_account *tile = account_tile(a, x, y);
                if ((tile->required & tile->open) >> bit_in_tile(x, y) & 1)
                    add_fault(s, (dut_fault){FAULT_MISSING, i, x, y, .cycle = NEVER});
            }
    }
}
