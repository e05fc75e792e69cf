/* A port map's `input`. */
#include "sim/cosim/dut/map_reader.h"

static const char *const field_words[] = {
    "x", "y",     "z",     "inv_w", "red",   "green", "blue",  "alpha", "a",    "b",
    "c", "min_x", "min_y", "max_x", "max_y", "color", "index", "first", "last", NULL};

static bool read_handshake(map_reader *r, const yaml_node *node)
{
    dut_input *in = &r->map->input;
    const yaml_node *start = yaml_get(node, "start"), *valid = yaml_get(node, "valid");
    if (!yaml_mapping(node,
                      WORDS("start", "valid", "ready", "done", "busy", "hold", "hold_start", "gap"),
                      r->error))
        return false;
    if (!start == !valid)
        return dut_port_error(r->error, r->map->ports, node, "needs either 'start' or 'valid'");
    in->is_start = in->hold = start;
    if (!map_read_wire(r, start ? start : valid, PORT_INPUT, 1, &in->strobe) ||
        !map_read_wire(r, yaml_get(node, "ready"), PORT_OUTPUT, 1, &in->ready) ||
        !map_read_wire(r, yaml_get(node, "busy"), PORT_OUTPUT, 1, &in->busy) ||
        !map_read_condition(r, yaml_get(node, "done"), &in->done) ||
        !yaml_boolean(yaml_get(node, "hold"), &in->hold, r->error) ||
        !yaml_boolean(yaml_get(node, "hold_start"), &in->hold_start, r->error) ||
        !yaml_integer(yaml_get(node, "gap"), 0, 1000000, &in->gap, r->error))
        return false;
    if (start && in->ready.width) { /* which then means idle */
        if (in->busy.width)
            return yaml_error(r->error, node, "with 'start', give 'ready' or 'busy', not both");
        in->busy = in->ready;
        in->busy.inverted ^= true;
        in->ready.width = 0;
    }
    if (in->hold_start && !(start && in->busy.width))
        return yaml_error(r->error, node, "'hold_start' needs 'start' and 'busy'");
    return !in->hold || in->done.count || in->busy.width || in->ready.width ||
           dut_port_error(r->error, r->map->ports, node,
                          "needs 'done', 'busy' or 'ready', to tell when a triangle is finished");
}

static bool read_edge_style(map_reader *r, const yaml_node *node)
{
    dut_input *in = &r->map->input;
    return yaml_mapping(node, WORDS("origin", "box", "box_end", "fold_ties"), r->error) &&
           yaml_choice(yaml_get(node, "origin"), WORDS("screen", "box"), &in->edges.from_box,
                       r->error) &&
           yaml_choice(yaml_get(node, "box"), WORDS("samples", "nearest", "outward"),
                       &in->edges.box, r->error) &&
           yaml_choice(yaml_get(node, "box_end"), WORDS("inclusive", "exclusive"),
                       &in->edges.exclusive_end, r->error) &&
           yaml_boolean(yaml_get(node, "fold_ties"), &in->edges.fold_ties, r->error);
}

static bool name_field(map_reader *r, const yaml_node *item, input_field *field)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (input_field_kind kind = 0; kind < INPUT_FIELDS; kind++)
        for (uint32_t index = kind < FIELD_MIN_X ? 0 : EACH_BEAT; index <= EACH_BEAT; index++) {
            g_autofree char *name = index == EACH_BEAT
                                        ? g_strdup(field_words[kind])
                                        : g_strdup_printf("%s%u", field_words[kind], index);
            *field = (input_field){.node = item, .kind = kind, .index = index};
            if (g_str_equal(name, item->key))
                return true;
            g_strv_builder_add(builder, name);
        }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return unknown_word_error(r->error, item->file, item->key_line, "field", item->key,
                              (const char *const *)names);
}

static bool check_coordinate(map_reader *r, const input_field *field)
{
    const dut_map *map = r->map;
    const dut_format format = map->input.format;
    if (!map_check_format(r, field->node, field->wire, format))
        return false;
    if (format.kind == NUMBER_FLOAT32)
        return true;
    if (map->limits.overhang && !format.is_signed)
        return yaml_error(r->error, field->node, "an overhang needs a signed format");
    return map_check_width(r, field->node, field->wire,
                           dut_coordinate_bits(map, field->kind == FIELD_Y), 64,
                           " for the screen's size in this format");
}

/* An edge's function is twice the area between it and the pixel. */
static bool check_edge(map_reader *r, const input_field *field)
{
    const dut_map *map = r->map;
    const uint64_t width = map->size[0] + 2 * map->limits.overhang;
    const uint64_t height = map->size[1] + 2 * map->limits.overhang;
    const uint64_t reach = map->limits.max_size + 2; /* of a box, and past its triangle's sides */
    const uint64_t across = MIN(reach, width), down = MIN(reach, height);
    const uint64_t limit = field->kind == FIELD_A   ? down
                           : field->kind == FIELD_B ? across
                           : map->input.edges.from_box
                               ? across * down
                               : MIN(across * height + down * width, width * height);
    const uint32_t bits = g_bit_storage(limit - 1) + 2 * dut_edge_fraction(&map->conventions) + 1;
    return map_check_width(r, field->node, field->wire, bits, 64,
                           " for this size and these sub-pixel bits");
}

static bool check_field(map_reader *r, const input_field *field)
{
    const dut_map *map = r->map;
    const input_field_kind kind = field->kind;
    if (kind <= FIELD_Y)
        return check_coordinate(r, field);
    if (kind <= FIELD_ALPHA)
        return map_check_format(r, field->node, field->wire, dut_field_format(map, kind));
    if (kind <= FIELD_C)
        return check_edge(r, field);
    if (kind <= FIELD_MAX_Y) {
        const uint32_t end = map->size[(kind - FIELD_MIN_X) % 2] - 1 +
                             (kind >= FIELD_MAX_X && map->input.edges.exclusive_end);
        return map_check_width(r, field->node, field->wire, g_bit_storage(end), 64,
                               " for the screen's size");
    }
    return map_check_width(r, field->node, field->wire, kind == FIELD_INDEX ? 2 : 1,
                           kind >= FIELD_FIRST ? 1 : 64, "");
}

/* `given` has a bit for each index of each kind. */
static bool check_complete(map_reader *r, const yaml_node *node, const uint32_t *given)
{
    const bool has_edges = given[FIELD_A] || given[FIELD_B] || given[FIELD_C];
    for (input_field_kind kind = 0; kind <= FIELD_MAX_Y; kind++) {
        const bool is_needed = has_edges ? kind >= FIELD_A && kind <= FIELD_C : kind <= FIELD_Y;
        if (given[kind] == 1U << EACH_BEAT || given[kind] == 7 || (!given[kind] && !is_needed))
            continue;
        const char *word = field_words[kind];
        return dut_port_error(r->error, r->map->ports, node,
                              "needs either %s0, %s1 and %s2, or %s alone for one a beat", word,
                              word, word, word);
    }
    return true;
}

static bool read_fields(map_reader *r, const yaml_node *node)
{
    dut_input *in = &r->map->input;
    if (node->kind != NODE_MAPPING || node->count > MOST_INPUT_FIELDS)
        return yaml_expected(r->error, node, "a mapping such as {x0: ax, y0: ay, ...}");
    uint32_t given[INPUT_FIELDS] = {0};
    in->beats = 1;
    for (const yaml_node *item = node->items; item < node->items + node->count; item++) {
        input_field *field = &in->fields[in->field_count++];
        if (!name_field(r, item, field) || !map_read_wire(r, item, PORT_INPUT, 0, &field->wire) ||
            !check_field(r, field))
            return false;
        uint32_t *width = &in->widths[field->kind];
        if (*width && *width != field->wire.width && field->kind >= FIELD_Z &&
            field->kind <= FIELD_ALPHA)
            return map_check_width(r, item, field->wire, *width, *width, ", as the others have");
        *width = field->wire.width;
        given[field->kind] |= 1U << field->index;
        if (field->kind < FIELD_MIN_X && field->index == EACH_BEAT)
            in->beats = 3;
    }
    if (in->hold_start && in->beats > 1)
        return yaml_error(r->error, node, "'hold_start' needs all of a triangle at once");
    return check_complete(r, node, given);
}

bool map_read_input(map_reader *r, const yaml_node *node)
{
    const yaml_node *handshake, *ports;
    return yaml_mapping(node, WORDS("handshake", "format", "edges", "ports"), r->error) &&
           (handshake = map_require(r, node, "handshake")) &&
           (ports = map_require(r, node, "ports")) && read_handshake(r, handshake) &&
           read_edge_style(r, yaml_get(node, "edges")) && read_fields(r, ports);
}
