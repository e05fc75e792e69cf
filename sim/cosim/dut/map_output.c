/* A port map's `output`. */
#include "sim/cosim/dut/map_reader.h"

enum { DEFAULT_DRAIN = 32, DEFAULT_TOLERANT_DRAIN = 256 };

/* The reference interpolates in float32. */
#define REFERENCE_ERROR 0x1p-21
#define DEFAULT_FLOAT_TOLERANCE 1e-5

#define RESULT_WORDS \
    "depth", "weight0", "weight1", "weight2", "red", "green", "blue", "alpha", "color"
const char *const dut_result_words[] = {RESULT_WORDS, NULL};

static bool read_handshake(map_reader *r, const yaml_node *node)
{
    dut_output *out = &r->map->output;
    const yaml_node *valid, *ready = yaml_get(node, "ready"), *allow = yaml_get(node, "allow");
    if (!yaml_mapping(node, WORDS("valid", "ready", "allow", "drain"), r->error) ||
        !(valid = map_require(r, node, "valid")))
        return false;
    if (ready && allow)
        return yaml_error(r->error, node, "give 'ready' or 'allow', not both");
    out->ignores_ready = !ready;
    out->drain = r->map->edge_tolerance ? DEFAULT_TOLERANT_DRAIN : DEFAULT_DRAIN;
    return map_read_condition(r, valid, &out->valid) &&
           map_read_wire(r, ready ? ready : allow, PORT_INPUT, 1, &out->ready) &&
           yaml_integer(yaml_get(node, "drain"), 1, 1000000, &out->drain, r->error);
}

static bool read_block(map_reader *r, const yaml_node *node, const yaml_node *mask)
{
    dut_output *out = &r->map->output;
    out->block[0] = out->block[1] = mask ? 2 : 1;
    if (node &&
        (!yaml_list(node, 2, 2, r->error) ||
         !yaml_integer(&node->items[0], 1, MOST_LANES, &out->block[0], r->error) ||
         !yaml_integer(&node->items[1], 1, MOST_LANES / out->block[0], &out->block[1], r->error)))
        return false;
    const uint32_t lanes = out->block[0] * out->block[1];
    return map_read_wire(r, mask, PORT_OUTPUT, 0, &out->mask) &&
           map_check_width(r, mask, out->mask, lanes, lanes, ", one for each pixel of the 'block'");
}

/* A place counts up to `last`. */
static bool read_place(map_reader *r, const yaml_node *node, uint64_t last, dut_wire *wire)
{
    return map_read_wire(r, node, PORT_OUTPUT, 0, wire) &&
           map_check_width(r, node, *wire, g_bit_storage(last), 64, " for the screen's size");
}

static bool read_position(map_reader *r, const yaml_node *node, const yaml_node *ports)
{
    dut_output *out = &r->map->output;
    const uint32_t *size = r->map->size;
    const uint32_t last_x = (size[0] - 1) / (out->in_blocks ? out->block[0] : 1);
    const uint32_t last_y = (size[1] - 1) / (out->in_blocks ? out->block[1] : 1);
    out->stride = last_x + 1;
    if (!yaml_integer(yaml_get(node, "stride"), last_x + 1, 1 << 24, &out->stride, r->error) ||
        !yaml_integer(yaml_get(node, "base"), 0, UINT32_MAX, &out->base, r->error) ||
        !yaml_boolean(yaml_get(node, "flip_rows"), &out->flip_rows, r->error) ||
        !read_place(r, yaml_get(ports, "x"), last_x, &out->x) ||
        !read_place(r, yaml_get(ports, "y"), last_y, &out->y) ||
        !read_place(r, yaml_get(ports, "address"),
                    out->base + (uint64_t)last_y * out->stride + last_x, &out->address) ||
        !read_place(r, yaml_get(ports, "x_end"), last_x + out->exclusive_end, &out->x_end) ||
        !read_place(r, yaml_get(ports, "length"), 1, &out->length))
        return false;
    if (out->address.width ? out->x.width || out->y.width : !out->x.width || !out->y.width)
        return dut_port_error(r->error, r->map->ports, ports, "needs either x and y, or address");
    const bool is_block = out->mask.width || out->block[0] * out->block[1] > 1;
    return !!out->x_end.width + !!out->length.width + is_block <= 1 ||
           yaml_error(r->error, ports, "give only one of x_end, length and a block's mask");
}

/* A list names each pixel's bits. One port is shared out among them, the first pixel lowest. */
static bool read_lanes(map_reader *r, const yaml_node *node, uint32_t lanes, result_field *result)
{
    if (node->kind == NODE_LIST) {
        if (!yaml_list(node, lanes, lanes, r->error))
            return false;
        for (uint32_t i = 0; i < lanes; i++)
            if (!map_read_wire(r, &node->items[i], PORT_OUTPUT, i ? result->lanes[0].width : 0,
                               &result->lanes[i]))
                return false;
        return true;
    }
    dut_wire whole;
    if (!map_read_wire(r, node, PORT_OUTPUT, 0, &whole))
        return false;
    if (whole.width % lanes)
        return dut_port_error(r->error, r->map->ports, node,
                              "a width of %u bits cannot be shared among %u pixels", whole.width,
                              lanes);
    const uint32_t width = whole.width / lanes;
    for (uint32_t i = 0; i < lanes; i++)
        result->lanes[i] = (dut_wire){whole.port, whole.offset + i * width, width, whole.inverted};
    return true;
}

static bool read_tolerance(map_reader *r, value_kind kind, result_field *result)
{
    static const char *const keys[] = {"depth", "weights", "color"};
    const yaml_node *node = yaml_get(yaml_get(r->root, "tolerance"), keys[kind]);
    result->format = r->map->result_formats[kind];
    result->step = dut_format_step(result->format, result->lanes[0].width);
    double steps = result->format.kind == NUMBER_FLOAT32 ? DEFAULT_FLOAT_TOLERANCE : 1;
    if (!yaml_number(node, &steps, r->error))
        return false;
    result->tolerance = steps * result->step + REFERENCE_ERROR;
    return !node || (steps >= 0 && steps * result->step < 1) ||
           yaml_expected(r->error, node, "a tolerance from 0 to less than the whole range");
}

static bool read_result(map_reader *r, const yaml_node *node, result_kind kind)
{
    dut_output *out = &r->map->output;
    const bool is_weight = kind >= RESULT_WEIGHT0 && kind <= RESULT_WEIGHT2;
    const uint32_t source = r->map->input.widths[kind == RESULT_COLOR   ? FIELD_COLOR
                                                 : kind == RESULT_DEPTH ? FIELD_Z
                                                 : is_weight            ? FIELD_X
                                                             : FIELD_RED + kind - RESULT_RED];
    if (!source && !is_weight)
        return dut_port_error(r->error, r->map->ports, node, "needs %s among the input's ports",
                              kind == RESULT_DEPTH ? "the vertices' z" : node->key);
    result_field *result = &out->results[out->result_count++];
    result->kind = kind;
    if (kind == RESULT_COLOR)
        return map_read_wire(r, node, PORT_OUTPUT, source, result->lanes);
    if (dut_sends_spans(r->map))
        return yaml_error(r->error, node, "a span can carry only the triangle's own 'color'");
    const value_kind value = is_weight ? VALUE_WEIGHTS : kind ? VALUE_COLOR : VALUE_DEPTH;
    return read_lanes(r, node, out->block[0] * out->block[1], result) &&
           map_check_format(r, node, result->lanes[0], r->map->result_formats[value]) &&
           read_tolerance(r, value, result);
}

bool map_read_output(map_reader *r, const yaml_node *node)
{
    dut_output *out = &r->map->output;
    const yaml_node *handshake, *ports;
    if (!yaml_mapping(node,
                      WORDS("handshake", "ports", "block", "units", "span_end", "stride", "base",
                            "flip_rows"),
                      r->error) ||
        !(handshake = map_require(r, node, "handshake")) ||
        !(ports = map_require(r, node, "ports")) || !read_handshake(r, handshake) ||
        !yaml_mapping(ports, WORDS("x", "y", "address", "mask", "x_end", "length", RESULT_WORDS),
                      r->error) ||
        !yaml_choice(yaml_get(node, "units"), WORDS("pixels", "blocks"), &out->in_blocks,
                     r->error) ||
        !yaml_choice(yaml_get(node, "span_end"), WORDS("inclusive", "exclusive"),
                     &out->exclusive_end, r->error) ||
        !read_block(r, yaml_get(node, "block"), yaml_get(ports, "mask")) ||
        !read_position(r, node, ports))
        return false;
    for (result_kind kind = 0; kind < RESULT_KINDS; kind++) {
        const yaml_node *port = yaml_get(ports, dut_result_words[kind]);
        if (port && !read_result(r, port, kind))
            return false;
    }
    return true;
}
