/* A port map's wires: their widths, and that nothing is driven twice. */
#include "sim/cosim/dut/map_reader.h"

#include "sim/util/text.h"

const yaml_node *map_require(map_reader *r, const yaml_node *mapping, const char *key)
{
    const yaml_node *value = yaml_get(mapping, key);
    if (!value)
        dut_port_error(r->error, r->map->ports, mapping, "the key '%s' is missing", key);
    return value;
}

bool map_check_width(map_reader *r, const yaml_node *node, dut_wire wire, uint32_t least,
                     uint32_t most, const char *reason)
{
    if (!wire.width || (wire.width >= least && wire.width <= most))
        return true;
    g_autofree char *name = dut_wire_name(r->map->ports, wire);
    const bool is_narrow = wire.width < least;
    return dut_port_error(r->error, r->map->ports, node,
                          "%s has a width of %u bit%s, but needs %s%u%s", name, wire.width,
                          plural(wire.width),
                          least == most ? ""
                          : is_narrow   ? "at least "
                                        : "at most ",
                          is_narrow ? least : most, reason);
}

bool map_check_format(map_reader *r, const yaml_node *node, dut_wire wire, dut_format format)
{
    return format.bits ? map_check_width(r, node, wire, format.bits, format.bits, " for its format")
                       : map_check_width(r, node, wire, 1, 64, "");
}

static bool claim(map_reader *r, const yaml_node *node, dut_wire wire)
{
    for (guint i = 0; i < r->driven->len; i++) {
        const map_driver *other = &g_array_index(r->driven, map_driver, i);
        if (other->wire.port == wire.port && other->wire.offset < wire.offset + wire.width &&
            wire.offset < other->wire.offset + other->wire.width)
            return dut_port_error(
                r->error, r->map->ports, node, "%s is already driven, by '%s' on line %u",
                dut_port_at(r->map->ports, wire.port)->name, other->key, other->line);
    }
    const map_driver added = {wire, node->key, node->line};
    g_array_append_val(r->driven, added);
    return true;
}

bool map_read_wire(map_reader *r, const yaml_node *node, port_direction way, uint32_t width,
                   dut_wire *wire)
{
    if (!node)
        return true;
    if (!dut_wire_read(r->map->ports, node, way, wire, r->error))
        return false;
    /* An input that only a condition names is still not driven. */
    r->is_named[wire->port] |=
        way == PORT_INPUT || dut_port_at(r->map->ports, wire->port)->direction != PORT_INPUT;
    return (!width || map_check_width(r, node, *wire, width, width, "")) &&
           (way != PORT_INPUT || claim(r, node, *wire));
}

/* A list may hold inputs too, as in [out_valid, out_ready, out_last]. */
bool map_read_condition(map_reader *r, const yaml_node *node, dut_condition *condition)
{
    if (!node || node->kind != NODE_LIST) {
        condition->count = node != NULL;
        return map_read_wire(r, node, PORT_OUTPUT, 1, condition->terms);
    }
    if (!yaml_list(node, 1, MOST_TERMS, r->error))
        return false;
    condition->count = node->count;
    for (uint32_t i = 0; i < node->count; i++)
        if (!map_read_wire(r, &node->items[i], PORT_EITHER, 1, &condition->terms[i]))
            return false;
    return true;
}

/* Fills in the 32-bit words of a whole number, lowest first, or returns false. */
static bool parse_words(const char *text, uint32_t *words, uint32_t count)
{
    const uint32_t base = g_str_has_prefix(text, "0x") ? 16 : g_str_has_prefix(text, "0b") ? 2 : 10;
    const char *digits = text + (base == 10 ? 0 : 2);
    for (const char *c = digits; *c; c++) {
        uint64_t carry = (uint32_t)g_ascii_xdigit_value(*c);
        if (carry >= base)
            return false;
        for (uint32_t i = 0; i < count; i++) {
            carry += (uint64_t)words[i] * base;
            words[i] = (uint32_t)carry;
            carry >>= 32;
        }
        if (carry)
            return false;
    }
    return *digits;
}

static bool read_constant(map_reader *r, const yaml_node *item)
{
    const yaml_node name = {NODE_SCALAR, .text = item->key, .key = "constants", .file = item->file,
                            .line = item->key_line};
    dut_wire wire;
    if (!map_read_wire(r, &name, PORT_INPUT, 0, &wire))
        return false;

    const uint32_t count = wire.width / 32 + 1;
    g_autofree uint32_t *words = g_new0(uint32_t, count);
    const bool negative = item->kind == NODE_SCALAR && item->text[0] == '-';
    if (item->kind != NODE_SCALAR || !parse_words(item->text + negative, words, count) ||
        words[count - 1] >> wire.width % 32) {
        g_autofree char *what =
            g_strdup_printf("a whole number of at most %u bit%s", wire.width, plural(wire.width));
        return yaml_expected(r->error, item, what);
    }
    uint64_t carry = negative;
    for (uint32_t bit = 0; bit < wire.width; bit += 32) {
        carry += negative ? ~words[bit / 32] : words[bit / 32];
        const dut_constant part = {
            {wire.port, wire.offset + bit, MIN(32, wire.width - bit), wire.inverted},
            (uint32_t)carry};
        g_array_append_val(r->map->constants, part);
        carry >>= 32;
    }
    return true;
}

bool map_read_constants(map_reader *r, const yaml_node *node)
{
    if (!node || node->kind == NODE_EMPTY)
        return true;
    if (node->kind != NODE_MAPPING)
        return yaml_expected(r->error, node, "a mapping such as {enable: 1}");
    for (uint32_t i = 0; i < node->count; i++)
        if (!read_constant(r, &node->items[i]))
            return false;
    return true;
}

void map_list_unmapped(map_reader *r)
{
    for (guint i = 0; i < r->map->ports->len; i++) {
        const dut_port *port = dut_port_at(r->map->ports, i);
        GString *list = port->direction == PORT_INPUT ? r->map->unmapped : r->map->unchecked;
        if (!r->is_named[i])
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", port->name);
    }
}
