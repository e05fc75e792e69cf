#include "sim/cosim/dut/collector.h"

enum { LONGEST_SPAN = 2 * MAX_IMAGE_SIZE, FARTHEST_ROW = 1 << 24 };

static uint64_t spare_bit(dut_wire wire, uint32_t size)
{
    return wire.width > g_bit_storage(size) ? 1ULL << (wire.width - 1) : 0;
}

void collector_init(collector *c, dut_instance *i, const dut_map *map, scoreboard *score)
{
    const dut_output *out = &map->output;
    *c = (collector){.map = map,
                     .score = score,
                     .valid = dut_instance_condition(i, &out->valid),
                     .ready = dut_instance_pin(i, out->ready),
                     .x = dut_instance_pin(i, out->x),
                     .y = dut_instance_pin(i, out->y),
                     .address = dut_instance_pin(i, out->address),
                     .mask = dut_instance_pin(i, out->mask),
                     .x_end = dut_instance_pin(i, out->x_end),
                     .length = dut_instance_pin(i, out->length),
                     .x_sign = spare_bit(out->x, map->size[0]),
                     .x_end_sign = spare_bit(out->x_end, map->size[0]),
                     .y_sign = spare_bit(out->y, map->size[1]),
                     .is_plain = out->x.width && !out->mask.width && !dut_sends_spans(map) &&
                                 !out->result_count && !out->flip_rows &&
                                 out->block[0] * out->block[1] == 1};
    for (uint32_t r = 0; r < out->result_count; r++)
        for (uint32_t lane = 0; lane < out->block[0] * out->block[1]; lane++)
            c->results[r][lane] = dut_instance_pin(
                i, out->results[r].lanes[out->results[r].kind == RESULT_COLOR ? 0 : lane]);
    collector_set_pattern(c, ALWAYS_READY);
    collector_drive(c);
}

void collector_set_pattern(collector *c, ready_pattern pattern)
{
    const bool stalls = c->map->output.ready.width && pattern.bits != ones(pattern.length);
    c->pattern = stalls ? pattern : (ready_pattern){1, 1, UINT32_MAX};
    c->position = 0;
    c->cycles_left = 1;
}

static void put_pixel(collector *c, int32_t x, int32_t y, uint32_t lane, uint64_t now)
{
    uint64_t results[RESULT_KINDS];
    for (uint32_t r = 0; r < c->map->output.result_count; r++)
        results[r] = pin_read(&c->results[r][lane]);
    scoreboard_put(c->score, x, y, results, now);
}

/* Whether the current triangle can take pixels without a look at each one's values. */
static bool needs_no_values(const collector *c)
{
    const dut_output *out = &c->map->output;
    return !out->result_count ||
           (out->results[0].kind == RESULT_COLOR &&
            pin_read(&c->results[0][0]) == c->score->current->fields.bits[FIELD_COLOR][0]);
}

/* Bit i is pixel x + i, and lane `lane` + i `lane_step`. */
static void put_row(collector *c, int32_t x, int32_t y, uint64_t pixels, uint32_t lane,
                    uint32_t lane_step, uint64_t now)
{
    while (pixels) {
        const uint32_t room = TILE_SIZE - (x & 7);
        const uint32_t here = (uint32_t)(pixels << (x & 7)) & 0xFF;
        const uint64_t in_tile = row_in_tile(here, y);
        if (!needs_no_values(c) || !scoreboard_take(c->score, x, y, in_tile, count_bits(here)))
            for (uint32_t i = 0; i < room; i++)
                if (pixels >> i & 1)
                    put_pixel(c, x + (int32_t)i, y, lane + i * lane_step, now);
        x += (int32_t)room;
        lane += room * lane_step;
        pixels >>= room;
    }
}

static bool read_span(collector *c, int32_t x, int32_t y, uint64_t now)
{
    const dut_output *out = &c->map->output;
    const int64_t length = out->length.width ? (int64_t)MIN(pin_read(&c->length), LONGEST_SPAN)
                                             : collector_coordinate(&c->x_end, c->x_end_sign) - x +
                                                   !out->exclusive_end;
    if (length <= 0)
        return false;
    const int32_t end = x + (int32_t)MIN(length, LONGEST_SPAN);
    const uint64_t color = out->result_count ? pin_read(&c->results[0][0]) : 0;
    if (scoreboard_take_span(c->score, (pixel_span){y, x, end - 1},
                             out->result_count ? &color : NULL))
        return true;
    scoreboard_keep_by_tiles(c->score);
    while (x < end) {
        if (!(x & 7) && needs_no_values(c))
            x += TILE_SIZE * (int32_t)scoreboard_take_tiles(c->score, x, y, (end - x) / TILE_SIZE);
        const int32_t count = MIN(end - x, TILE_SIZE - (x & 7));
        put_row(c, x, y, ones(count), 0, 0, now);
        x += count;
    }
    return true;
}

static bool read_block(collector *c, int32_t x, int32_t y, uint64_t now)
{
    const dut_output *out = &c->map->output;
    const uint32_t across = out->block[0], down = out->block[1];
    const uint64_t mask = out->mask.width ? pin_read(&c->mask) : ones(across * down);
    const bool is_quad = across == 2 && down == 2 && !((x | y) & 1) && !out->flip_rows;
    if (is_quad && needs_no_values(c) &&
        scoreboard_take(c->score, x, y, mask << bit_in_tile(x, y), count_bits(mask)))
        return mask;
    for (uint32_t row = 0; row < down; row++)
        put_row(c, x, y + (out->flip_rows ? -(int32_t)row : (int32_t)row),
                mask >> row * across & ones(across), row * across, 1, now);
    return mask;
}

bool collector_read(collector *c, uint64_t now)
{
    const dut_output *out = &c->map->output;
    int32_t x = collector_coordinate(&c->x, c->x_sign);
    int32_t y = collector_coordinate(&c->y, c->y_sign);
    if (out->address.width) {
        const uint64_t offset = pin_read(&c->address) - out->base;
        x = (int32_t)(offset % out->stride);
        y = (int32_t)MIN(offset / out->stride, FARTHEST_ROW);
    }
    if (out->in_blocks) {
        x *= (int32_t)out->block[0];
        y *= (int32_t)out->block[1];
    }
    if (out->flip_rows)
        y = (int32_t)c->map->size[1] - 1 - y;
    c->last_x = x;
    c->last_y = y;
    return dut_sends_spans(c->map) ? read_span(c, x, y, now) : read_block(c, x, y, now);
}
