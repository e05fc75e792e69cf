#include "sim/cosim/dut/account.h"

static pixel_box box_of_spans(const pixel_span *spans, uint32_t count)
{
    pixel_box box = {UINT16_MAX, UINT16_MAX, 0, 0};
    for (const pixel_span *span = spans; span < spans + count; span++)
        box = (pixel_box){MIN(box.x0, span->first), MIN(box.y0, span->y), MAX(box.x1, span->last),
                          MAX(box.y1, span->y)};
    return box;
}

void account_start(account *a, const dut_map *map, const dut_triangle *t, const GArray *spans)
{
    const int32_t tolerance = map->edge_tolerance;
    a->triangle = *t;
    a->has_tolerance = tolerance;
    a->outer = dut_region_of(map, t, tolerance);
    a->inner = tolerance ? dut_region_of(map, t, -tolerance) : a->outer;
    a->pinned = spans && t->span_count ? &g_array_index(spans, pixel_span, t->first_span) : NULL;
    a->box = a->pinned ? box_of_spans(a->pinned, t->span_count) : a->outer.box;
    a->tile_x = a->box.x0 / TILE_SIZE;
    a->tile_y = a->box.y0 / TILE_SIZE;
    a->tiles_across = a->tiles_down = a->row_count = a->settled_rows = 0;
    a->tiles = NULL;
    a->rows = NULL;
    dut_fields_of(map, t, &a->fields);
    if (spans ? !a->pinned : a->outer.is_empty)
        return;
    a->tiles_across = a->box.x1 / TILE_SIZE - a->tile_x + 1;
    a->tiles_down = a->box.y1 / TILE_SIZE - a->tile_y + 1;
    a->row_count = a->box.y1 - a->box.y0 + 1;
    if (map->output.result_count && dut_area(t))
        dut_interpolator_start(&a->interpolator, map, t, &a->fields);
}

/* Exact for one pixel. Of more, false means that none is inside. */
ALWAYS_INLINE bool may_hold(const dut_region *region, int32_t first, int32_t last, int32_t y)
{
    return first <= last && may_cover(&region->edges, (pixel_box){first, y, last, y});
}

/* Only the half in which two edges close in goes on being halved. */
static bool holds_any(const dut_region *region, int32_t first, int32_t last, int32_t y)
{
    const int32_t middle = (first + last) / 2;
    return may_hold(region, first, last, y) &&
           (first == last || holds_any(region, first, middle, y) ||
            holds_any(region, middle + 1, last, y));
}

bool account_take_row(account *a, pixel_span span)
{
    const int32_t y = span.y, first = span.first, last = span.last;
    const uint32_t row = (uint32_t)(y - a->box.y0);
    if (row >= a->row_count || a->rows[row].end || first < a->box.x0 || last > a->box.x1 ||
        !may_hold(&a->outer, first, first, y) || !may_hold(&a->outer, last, last, y))
        return false;
    if (!a->inner.is_empty && (may_hold(&a->inner, a->box.x0, first - 1, y) ||
                               may_hold(&a->inner, last + 1, a->box.x1, y)))
        return false;
    a->rows[row] = (row_account){first, last + 1};
    return true;
}

bool account_owes_a_row(account *a)
{
    for (; !a->inner.is_empty && a->settled_rows < a->row_count; a->settled_rows++)
        if (!a->rows[a->settled_rows].end &&
            holds_any(&a->inner, a->box.x0, a->box.x1, a->box.y0 + (int32_t)a->settled_rows))
            return true;
    return false;
}

/* Each of these returns how many required pixels it has added or drawn. */
static uint64_t open_block(account *a, int32_t left, int32_t top)
{
    uint64_t near[BLOCK_TILES * BLOCK_TILES], inside[BLOCK_TILES * BLOCK_TILES], count = 0;
    const uint32_t touched = cover_block(&a->outer.edges, &a->box, left, top, near);
    const uint32_t inner_touched = touched && a->has_tolerance && !a->inner.is_empty
                                       ? cover_block(&a->inner.edges, &a->box, left, top, inside)
                                       : 0;
    tile_account *first = account_tile(a, left * TILE_SIZE, top * TILE_SIZE);
    for (uint32_t todo = touched; todo; todo &= todo - 1) {
        const uint32_t i = __builtin_ctz(todo);
        const uint64_t required = !a->has_tolerance        ? near[i]
                                  : inner_touched >> i & 1 ? inside[i]
                                                           : 0;
        first[i / BLOCK_TILES * a->tiles_across + i % BLOCK_TILES] =
            (tile_account){near[i], required, near[i]};
        count += count_bits(required);
    }
    return count;
}

static uint64_t open_covered(account *a)
{
    uint64_t count = 0;
    for (int32_t top = a->tile_y; top <= a->box.y1 / TILE_SIZE; top += BLOCK_TILES)
        for (int32_t left = a->tile_x; left <= a->box.x1 / TILE_SIZE; left += BLOCK_TILES)
            count += open_block(a, left, top);
    return count;
}

static uint64_t open_pinned(account *a)
{
    uint64_t count = 0;
    for (const pixel_span *span = a->pinned; span < a->pinned + a->triangle.span_count; span++)
        for (int32_t x = span->first; x <= span->last; x++) {
            tile_account *tile = account_tile(a, x, span->y);
            const uint64_t bit = 1ULL << bit_in_tile(x, span->y);
            count += !(tile->required & bit);
            tile->open = tile->allowed = tile->required |= bit;
        }
    return count;
}

static uint64_t draw_row(account *a, row_account row, int32_t y)
{
    uint64_t count = 0;
    for (int32_t x = row.first; x < row.end; x = (x | 7) + 1) {
        tile_account *tile = account_tile(a, x, y);
        const uint64_t pixels = row_in_tile(ones(MIN(row.end - x, TILE_SIZE)) << (x & 7), y);
        tile->open &= ~pixels;
        count += count_bits(pixels & tile->required);
    }
    return count;
}

uint64_t account_keep_by_tiles(account *a, tile_account *tiles)
{
    a->tiles = tiles;
    uint64_t owed = !a->row_count ? 0 : a->pinned ? open_pinned(a) : open_covered(a);
    for (uint32_t row = 0; a->rows && row < a->row_count; row++)
        owed -= draw_row(a, a->rows[row], a->box.y0 + (int32_t)row);
    a->rows = NULL;
    return owed;
}
