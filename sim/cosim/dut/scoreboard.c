#include "sim/cosim/dut/scoreboard.h"

enum { MOST_KEPT_FAULTS = 1 << 16, MOST_BURST_TILES = 1 << 22 };

void scoreboard_init(scoreboard *s, const dut_map *map, const GArray *spans)
{
    *s =
        (scoreboard){.map = map,
                     .spans = spans,
                     .accounts = g_aligned_alloc(LONGEST_BURST, sizeof(account), _Alignof(account)),
                     .tiles = g_array_new(false, true, sizeof(tile_account)),
                     .rows = g_array_new(false, true, sizeof(row_account)),
                     .faults = g_array_new(false, false, sizeof(dut_fault))};
}

void scoreboard_clear(scoreboard *s)
{
    g_aligned_free(s->accounts);
    g_array_unref(s->tiles);
    g_array_unref(s->rows);
    g_array_unref(s->faults);
}

void scoreboard_begin_burst(scoreboard *s)
{
    s->count = s->offered = 0;
    s->tile_count = s->row_count = 0;
    s->current = s->accounts;
}

static bool overlaps_any(const scoreboard *s, pixel_box box)
{
    for (const account *a = s->accounts; a < s->accounts + s->count; a++)
        if (a->row_count && box.x0 <= a->box.x1 && a->box.x0 <= box.x1 && box.y0 <= a->box.y1 &&
            a->box.y0 <= box.y1)
            return true;
    return false;
}

bool scoreboard_add(scoreboard *s, const dut_triangle *t)
{
    if (s->count == LONGEST_BURST || s->tile_count > MOST_BURST_TILES)
        return false;
    account *a = &s->accounts[s->count];
    account_start(a, s->map, t, s->spans);
    if (a->has_tolerance && !s->spans && a->row_count && overlaps_any(s, a->box))
        return false;
    s->count++;
    s->tile_count += account_tile_count(a);
    s->row_count += a->row_count;
    return true;
}

static void *zeroed(GArray *room, size_t count)
{
    return g_array_set_size(g_array_set_size(room, 0), MAX(count, 1))->data;
}

static void open_tiles(scoreboard *s)
{
    tile_account *tiles = zeroed(s->tiles, s->tile_count);
    for (account *a = s->accounts; a < s->accounts + s->count; tiles += account_tile_count(a++))
        s->owed += account_keep_by_tiles(a, tiles);
    s->is_by_rows = false;
}

static void open_rows(scoreboard *s)
{
    row_account *rows = zeroed(s->rows, s->row_count);
    for (account *a = s->accounts; a < s->accounts + s->count; rows += a++->row_count)
        a->rows = rows;
    s->is_by_rows = true;
}

void scoreboard_open_burst(scoreboard *s)
{
    if (dut_sends_spans(s->map) && !s->spans)
        open_rows(s);
    else
        open_tiles(s);
    s->has_required = s->has_required || scoreboard_owes(s);
}

void scoreboard_keep_by_tiles(scoreboard *s)
{
    if (s->is_by_rows)
        open_tiles(s);
}

bool scoreboard_owes(scoreboard *s)
{
    for (account *a = s->accounts; s->is_by_rows && a < s->accounts + s->count; a++)
        if (account_owes_a_row(a))
            return true;
    return s->owed;
}

static account *next_offered(const scoreboard *s, account *a)
{
    return a + 1 < s->accounts + s->offered ? a + 1 : s->accounts;
}

bool scoreboard_take_span(scoreboard *s, pixel_span span, const uint64_t *color)
{
    account *a = s->current;
    for (uint32_t left = s->is_by_rows ? s->offered : 0; left; left--, a = next_offered(s, a))
        if ((!color || *color == a->fields.bits[FIELD_COLOR][0]) && account_take_row(a, span)) {
            s->current = a;
            s->paid += span.last - span.first + 1;
            return true;
        }
    return false;
}

uint32_t scoreboard_take_tiles(scoreboard *s, int32_t x, int32_t y, uint32_t most)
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

/* How well a triangle explains a fragment. FIT_AGAIN is a double that the map allows. */
typedef enum { FIT_NONE, FIT_NEAR, FIT_DRAWN, FIT_BUT_VALUES, FIT_AGAIN, FIT_EXACT } fit;

static fit fit_of(const scoreboard *s, account *a, const uint64_t *results, dut_fault *fault)
{
    const tile_account *tile = account_tile(a, fault->x, fault->y);
    const uint64_t bit = 1ULL << bit_in_tile(fault->x, fault->y);
    if (!tile || !(tile->allowed & bit))
        return is_near(a, fault->x, fault->y) ? FIT_NEAR : FIT_NONE;
    if (!(tile->open & bit) && !s->map->allows_doubles)
        return FIT_DRAWN;
    if (!has_right_values(&s->map->output, a, results, !a->pinned && tile->required & bit, fault))
        return FIT_BUT_VALUES;
    return tile->open & bit ? FIT_EXACT : FIT_AGAIN;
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
    if (best_fit == FIT_AGAIN)
        return;
    if (best_fit >= FIT_BUT_VALUES) {
        s->current = &s->accounts[best.account];
        scoreboard_take(s, x, y, 1ULL << bit_in_tile(x, y), 1);
    }
    best.kind = best_fit == FIT_BUT_VALUES ? FAULT_VALUE
                : best_fit == FIT_DRAWN    ? FAULT_DOUBLED
                                           : FAULT_EXTRA;
    if (best_fit != FIT_EXACT)
        add_fault(s, best);
}

void scoreboard_close(scoreboard *s)
{
    for (uint32_t i = 0; s->owed && i < s->offered; i++) {
        const account *a = &s->accounts[i];
        for (int32_t y = a->box.y0; a->row_count && y <= a->box.y1; y++)
            for (int32_t x = a->box.x0; x <= a->box.x1; x++) {
                const tile_account *tile = account_tile(a, x, y);
                if ((tile->required & tile->open) >> bit_in_tile(x, y) & 1)
                    add_fault(s, (dut_fault){FAULT_MISSING, i, x, y, .cycle = NEVER});
            }
    }
}
