#include "sim/cosim/dut/failure_picture.h"

#include "pipeline/raster/state.h"

enum { WANTED_SIDE = 800, LARGEST_CELL = 48, MOST_PIXELS = 1600, MARGIN = 2, RING_GAP = 6 };
enum { FEW_FAULTS = 64, GRID_FROM = 6, SAMPLES_FROM = 12 };

/* 0xRRGGBB. The faults' differ in brightness too. */
enum { BACKGROUND = 0xFFFFFF, OFF_SCREEN = 0x606060, RIGHT = 0xC4C4C4, GRID = 0xE6E6E6, INK = 0 };
static const uint32_t fault_colors[FAULT_KINDS] = {0x2070F0, 0xE02818, 0xFFC800, 0x9020B0};

typedef struct {
    picture *picture;
    rectangle shown;
    int32_t cell;
    bool y_up;
} canvas;

/* In the picture's own pixels, with y as the design counts it. */
static void fill(const canvas *c, int32_t left, int32_t top, int32_t width, int32_t height,
                 uint32_t color)
{
    const int32_t columns = (int32_t)c->picture->width, rows = (int32_t)c->picture->height;
    for (int32_t y = MAX(top, 0); y < MIN(top + height, rows); y++)
        for (int32_t x = MAX(left, 0); x < MIN(left + width, columns); x++)
            memcpy(c->picture->pixels + 4 * ((size_t)(c->y_up ? rows - 1 - y : y) * columns + x),
                   (uint8_t[]){color >> 16, color >> 8, color, 255}, 4);
}

static void fill_cell(const canvas *c, int32_t x, int32_t y, uint32_t color)
{
    const int32_t line = c->cell >= GRID_FROM;
    if (x >= c->shown.x0 && x < c->shown.x1 && y >= c->shown.y0 && y < c->shown.y1)
        fill(c, (x - c->shown.x0) * c->cell + line, (y - c->shown.y0) * c->cell + line,
             c->cell - line, c->cell - line, color);
}

/* So that one pixel among thousands is seen. */
static void ring_cell(const canvas *c, int32_t x, int32_t y, uint32_t color)
{
    if (x < c->shown.x0 || x >= c->shown.x1 || y < c->shown.y0 || y >= c->shown.y1)
        return;
    const int32_t left = (x - c->shown.x0) * c->cell - RING_GAP;
    const int32_t top = (y - c->shown.y0) * c->cell - RING_GAP;
    const int32_t side = c->cell + 2 * RING_GAP;
    for (int32_t far = 0; far <= side; far += side) {
        fill(c, left + far, top, 1, side + 1, color);
        fill(c, left, top + far, side, 1, color);
    }
}

static void draw_outline(const canvas *c, const dut_triangle *t)
{
    const double scale = (double)c->cell / SUBPIXELS;
    for (int i = 0; i < 3; i++) {
        const double dx = (t->x[(i + 1) % 3] - t->x[i]) * scale;
        const double dy = (t->y[(i + 1) % 3] - t->y[i]) * scale;
        const int32_t steps = (int32_t)fmax(fabs(dx), fabs(dy)) + 1;
        for (int32_t step = 0; step <= steps; step++)
            fill(c, (int32_t)floor(t->x[i] * scale + dx * step / steps) - c->shown.x0 * c->cell,
                 (int32_t)floor(t->y[i] * scale + dy * step / steps) - c->shown.y0 * c->cell, 1, 1,
                 INK);
    }
}

static bool is_of(const dut_play *p, const dut_fault *fault, const account *a)
{
    return &p->score.accounts[fault->account] == a;
}

/* The triangle and its faults near the screen, or else the surroundings of the first. */
static void frame_axis(const dut_play *p, const account *a, int axis, int32_t *from, int32_t *to)
{
    const int32_t *v = axis ? a->triangle.y : a->triangle.x;
    int32_t low = least_of(v) >> SUBPIXEL_BITS, high = most_of(v) >> SUBPIXEL_BITS, focus = low;
    for (guint i = p->score.faults->len; i--;) {
        const dut_fault *fault = &g_array_index(p->score.faults, dut_fault, i);
        if (!is_of(p, fault, a))
            continue;
        focus =
            CLAMP(axis ? fault->y : fault->x, -MARGIN, (int32_t)p->plan.map->size[axis] + MARGIN);
        low = MIN(low, focus);
        high = MAX(high, focus);
    }
    *from = MAX(low - MARGIN, MIN(focus - MOST_PIXELS / 2, high + MARGIN + 1 - MOST_PIXELS));
    *to = MIN(high + MARGIN + 1, *from + MOST_PIXELS);
}

static uint32_t plain_color(const dut_map *map, const account *a, int32_t x, int32_t y)
{
    const tile_account *tile = account_tile(a, x, y);
    if ((uint32_t)x >= map->size[0] || (uint32_t)y >= map->size[1])
        return OFF_SCREEN;
    if (tile && (tile->required & tile->open) >> bit_in_tile(x, y) & 1)
        return fault_colors[FAULT_MISSING];
    return account_has_drawn(a, x, y) ? RIGHT : BACKGROUND;
}

picture *dut_failure_picture(const dut_play *p, const account *a, rectangle *shown)
{
    const dut_map *map = p->plan.map;
    frame_axis(p, a, 0, &shown->x0, &shown->x1);
    frame_axis(p, a, 1, &shown->y0, &shown->y1);
    const int32_t width = shown->x1 - shown->x0, height = shown->y1 - shown->y0;
    const int32_t cell = CLAMP(WANTED_SIDE / MAX(width, height), 1, LARGEST_CELL);
    const canvas c = {picture_new(width * cell, height * cell), *shown, cell,
                      map->conventions.y_up};
    fill(&c, 0, 0, width * cell, height * cell, GRID);
    for (int32_t y = shown->y0; y < shown->y1; y++)
        for (int32_t x = shown->x0; x < shown->x1; x++)
            fill_cell(&c, x, y, plain_color(map, a, x, y));
    if (cell < GRID_FROM) /* it would hide the faults */
        draw_outline(&c, &a->triangle);
    for (guint i = 0; i < p->score.faults->len; i++) {
        const dut_fault *fault = &g_array_index(p->score.faults, dut_fault, i);
        if (is_of(p, fault, a))
            fill_cell(&c, fault->x, fault->y, fault_colors[fault->kind]);
        if (is_of(p, fault, a) && cell < SAMPLES_FROM && p->score.faults->len <= FEW_FAULTS)
            ring_cell(&c, fault->x, fault->y, fault_colors[fault->kind]);
    }
    if (cell >= GRID_FROM)
        draw_outline(&c, &a->triangle);
    const int32_t sample = map->conventions.corner_sample ? 0 : cell / 2;
    for (int32_t i = 0; cell >= SAMPLES_FROM && i < width * height; i++)
        fill(&c, i % width * cell + sample - 1, i / width * cell + sample - 1, 3, 3, INK);
    return c.picture;
}
