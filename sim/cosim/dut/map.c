#include "sim/cosim/dut/map_reader.h"

#include "pipeline/raster/state.h"

enum { DEFAULT_SIZE = 256, DEFAULT_RESET_CYCLES = 8 };
enum { LEAST_DEFAULT_TIMEOUT = 100000, TIMEOUT_CYCLES_PER_PIXEL = 16 };
enum { MOST_OVERHANG = 4096, MOST_EDGE_TOLERANCE = 16 };

const char *const dut_sample_words[] = {"center", "corner", NULL};
const char *const dut_tie_words[] = {"top-left",     "inclusive", "bottom-left", "top-right",
                                     "bottom-right", "exclusive", NULL};
const char *const dut_cull_words[] = {"none", "front", "back", NULL};
const char *const dut_snap_words[] = {"none", "nearest", "down", NULL};
static const char *const winding_words[] = {"both", "cw", "ccw", NULL};

bool dut_map_check_keys(const yaml_node *root, GError **error)
{
    return yaml_mapping(root,
                        WORDS("top", "sources", "include", "defines", "parameters", "clock",
                              "reset", "power_on", "constants", "size", "input", "output",
                              "conventions", "stimulus", "formats", "tolerance", "baseline",
                              "timeout"),
                        error);
}

static bool read_reset(map_reader *r, const yaml_node *node)
{
    dut_map *map = r->map;
    if (!node || node->kind != NODE_MAPPING)
        return map_read_wire(r, node, PORT_INPUT, 1, &map->reset);
    unsigned low = false;
    const yaml_node *port = NULL;
    if (!yaml_mapping(node, WORDS("port", "active", "cycles"), r->error) ||
        !(port = map_require(r, node, "port")) ||
        !map_read_wire(r, port, PORT_INPUT, 1, &map->reset) ||
        !yaml_choice(yaml_get(node, "active"), WORDS("high", "low"), &low, r->error))
        return false;
    map->reset.inverted |= low;
    return yaml_integer(yaml_get(node, "cycles"), 1, 1000000, &map->reset_cycles, r->error);
}

static bool read_size(map_reader *r, const yaml_node *node)
{
    uint32_t *size = r->map->size;
    return !node || (yaml_list(node, 2, 2, r->error) &&
                     yaml_integer(&node->items[0], 2, MAX_IMAGE_SIZE, &size[0], r->error) &&
                     yaml_integer(&node->items[1], 2, MAX_IMAGE_SIZE, &size[1], r->error));
}

static bool read_conventions(map_reader *r, const yaml_node *node)
{
    dut_conventions *c = &r->map->conventions;
    const dut_format format = r->map->input.format;
    const uint32_t finest =
        format.kind == NUMBER_FLOAT32 ? SUBPIXEL_BITS : MIN(format.fraction, SUBPIXEL_BITS);
    const bool has_format = yaml_get(yaml_get(r->root, "input"), "format");
    c->subpixel_bits = finest;
    if (!yaml_mapping(node, WORDS("sample", "ties", "subpixel_bits", "snap", "y", "front", "cull"),
                      r->error) ||
        !yaml_integer(yaml_get(node, "subpixel_bits"), 0, has_format ? finest : SUBPIXEL_BITS,
                      &c->subpixel_bits, r->error))
        return false;
    if (!has_format)
        r->map->input.format.fraction = c->subpixel_bits;
    return yaml_choice(yaml_get(node, "sample"), dut_sample_words, &c->corner_sample, r->error) &&
           yaml_choice(yaml_get(node, "ties"), dut_tie_words, &c->ties, r->error) &&
           yaml_choice(yaml_get(node, "snap"), dut_snap_words, &c->snap, r->error) &&
           yaml_choice(yaml_get(node, "y"), WORDS("down", "up"), &c->y_up, r->error) &&
           yaml_choice(yaml_get(node, "front"), WORDS("ccw", "cw"), &c->front_cw, r->error) &&
           yaml_choice(yaml_get(node, "cull"), dut_cull_words, &c->cull, r->error);
}

static bool read_limits(map_reader *r, const yaml_node *node)
{
    dut_limits *limits = &r->map->limits;
    const yaml_node *zero_area = yaml_get(node, "zero_area");
    bool wanted = true;
    if (!yaml_mapping(node, WORDS("winding", "max_size", "overhang", "zero_area", "stalls"),
                      r->error) ||
        !yaml_boolean(zero_area, &wanted, r->error) ||
        !yaml_integer(yaml_get(node, "overhang"), 0, MOST_OVERHANG, &limits->overhang, r->error))
        return false;
    const uint32_t widest = MAX(r->map->size[0], r->map->size[1]) + 2 * limits->overhang;
    limits->zero_area = zero_area ? (zero_area_choice)wanted : ZERO_AREA_BY_TIES;
    limits->stalls = true;
    limits->max_size = widest;
    const bool read =
        yaml_choice(yaml_get(node, "winding"), winding_words, &limits->winding, r->error) &&
        yaml_integer(yaml_get(node, "max_size"), 1, UINT16_MAX, &limits->max_size, r->error) &&
        yaml_boolean(yaml_get(node, "stalls"), &limits->stalls, r->error);
    limits->max_size = MIN(limits->max_size, widest);
    return read;
}

static bool read_unit_format(map_reader *r, const yaml_node *node, dut_format *format)
{
    return dut_format_read(node, format, r->error) &&
           (format->kind != NUMBER_FIXED || format->fraction ||
            yaml_error(r->error, node, "it lies between 0 and 1, so it needs a fraction"));
}

/* One for both sides, or {in: ..., out: ...}. */
static bool read_formats(map_reader *r, const yaml_node *node)
{
    static const char *const keys[] = {"depth", "weights", "color", "inv_w", NULL};
    if (!yaml_mapping(node, keys, r->error))
        return false;
    for (value_kind kind = 0; kind < VALUE_KINDS; kind++) {
        const yaml_node *both = yaml_get(node, keys[kind]);
        const yaml_node *in = yaml_get(both, "in"), *out = yaml_get(both, "out");
        const bool differ = in || out;
        if ((differ && !yaml_mapping(both, WORDS("in", "out"), r->error)) ||
            !read_unit_format(r, differ ? in : both, &r->map->formats[kind]) ||
            !read_unit_format(r, differ ? out : both, &r->map->result_formats[kind]))
            return false;
    }
    return true;
}

static bool read_edge_tolerance(map_reader *r, const yaml_node *node)
{
    const yaml_node *edge = yaml_get(node, "edge");
    double pixels = 0;
    if (!yaml_mapping(node, WORDS("edge", "doubles", "depth", "weights", "color"), r->error) ||
        !yaml_number(edge, &pixels, r->error))
        return false;
    if (!(pixels >= 0 && pixels <= MOST_EDGE_TOLERANCE))
        return yaml_expected(r->error, edge, "0 to 16 pixels");
    r->map->edge_tolerance = (int32_t)ceil(pixels * SUBPIXELS);
    return yaml_boolean(yaml_get(node, "doubles"), &r->map->allows_doubles, r->error);
}

/* The sections that name no port. */
static bool read_settings(map_reader *r)
{
    dut_map *map = r->map;
    const yaml_node *root = r->root, *format = yaml_get(yaml_get(root, "input"), "format");
    const char *baseline;
    if (!read_size(r, yaml_get(root, "size")) ||
        !dut_format_read(format, &map->input.format, r->error))
        return false;
    if (map->input.format.kind == NUMBER_UNORM)
        return yaml_expected(r->error, format, "integer, float32 or {fraction: ...}");
    map->timeout =
        MAX(LEAST_DEFAULT_TIMEOUT, TIMEOUT_CYCLES_PER_PIXEL * map->size[0] * map->size[1]);
    map->baseline = yaml_get(root, "baseline");
    return read_conventions(r, yaml_get(root, "conventions")) &&
           read_limits(r, yaml_get(root, "stimulus")) &&
           read_formats(r, yaml_get(root, "formats")) &&
           read_edge_tolerance(r, yaml_get(root, "tolerance")) &&
           yaml_text(map->baseline, &baseline, r->error) &&
           yaml_choice(yaml_get(root, "power_on"), WORDS("random", "zeros"), &map->zeroed,
                       r->error) &&
           yaml_integer(yaml_get(root, "timeout"), 100, UINT32_MAX, &map->timeout, r->error);
}

bool dut_map_read(dut_map *map, const yaml_node *root, const GArray *ports, GError **error)
{
    *map = (dut_map){.ports = ports,
                     .reset_cycles = DEFAULT_RESET_CYCLES,
                     .constants = g_array_new(false, false, sizeof(dut_constant)),
                     .unmapped = g_string_new(NULL),
                     .unchecked = g_string_new(NULL),
                     .size = {DEFAULT_SIZE, DEFAULT_SIZE},
                     .input.format.kind = NUMBER_FIXED};
    g_autoptr(GArray) driven = g_array_new(false, false, sizeof(map_driver));
    g_autofree bool *is_named = g_new0(bool, ports->len + 1);
    map_reader r = {map, root, driven, is_named, error};
    const yaml_node *clock, *input, *output;
    if (!(clock = map_require(&r, root, "clock")) || !(input = map_require(&r, root, "input")) ||
        !(output = map_require(&r, root, "output")) || !read_settings(&r) ||
        !map_read_wire(&r, clock, PORT_INPUT, 1, &map->clock) ||
        !read_reset(&r, yaml_get(root, "reset")) || !map_read_input(&r, input) ||
        !map_read_output(&r, output) || !map_read_constants(&r, yaml_get(root, "constants")))
        return false;
    map_list_unmapped(&r);
    return true;
}

void dut_map_clear(dut_map *map)
{
    g_clear_pointer(&map->constants, g_array_unref);
    if (!map->unmapped)
        return;
    g_string_free(map->unmapped, true);
    g_string_free(map->unchecked, true);
}
