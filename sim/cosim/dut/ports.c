#include "sim/cosim/dut/ports.h"

#include <stdlib.h>

enum { MOST_ELEMENTS = 1024 };

static void clear_port(void *port)
{
    g_free(((dut_port *)port)->name);
    g_free(((dut_port *)port)->member);
}

/* Verilator marks C++'s keywords, and writes odd characters as __0 and two hexadecimal digits. */
static char *verilog_name(const char *member)
{
    GString *name = g_string_new(NULL);
    for (const char *c = member + (g_str_has_prefix(member, "__SYM__") ? 7 : 0); *c;)
        if (g_str_has_prefix(c, "__0") && g_ascii_isxdigit(c[3]) && g_ascii_isxdigit(c[4])) {
            g_string_append_c(name, g_ascii_xdigit_value(c[3]) << 4 | g_ascii_xdigit_value(c[4]));
            c += 5;
        } else {
            g_string_append_c(name, *c++);
        }
    return g_string_free(name, false);
}

/* `sizes` ends in 0. */
static void add_elements(GArray *ports, dut_port port, const char *member, const uint32_t *sizes)
{
    if (!*sizes) {
        port.member = g_strdup(member);
        port.name = verilog_name(member);
        g_array_append_val(ports, port);
    }
    for (uint32_t i = 0; i < *sizes; i++) {
        g_autofree char *element = g_strdup_printf("%s[%u]", member, i);
        add_elements(ports, port, element, sizes + 1);
    }
}

static uint32_t fetch_number(const GMatchInfo *match, const char *group)
{
    g_autofree char *text = g_match_info_fetch_named(match, group);
    return strtoul(text, NULL, 10);
}

static void add_declaration(GArray *ports, const GMatchInfo *match)
{
    g_autofree char *way = g_match_info_fetch_named(match, "way");
    g_autofree char *member = g_match_info_fetch_named(match, "name");
    g_autofree char *dimensions = g_match_info_fetch_named(match, "sizes");
    const uint32_t lsb = fetch_number(match, "lsb");
    const dut_port port = {.direction = !g_strcmp0(way, "IN")    ? PORT_INPUT
                                        : !g_strcmp0(way, "OUT") ? PORT_OUTPUT
                                                                 : PORT_EITHER,
                           .lsb = lsb,
                           .width = fetch_number(match, "msb") - lsb + 1};
    g_autoptr(GArray) sizes = g_array_new(true, false, sizeof(uint32_t));
    g_auto(GStrv) words = g_strsplit_set(dimensions, "[], >", -1);
    double elements = 1;
    for (char **word = words; *word; word++)
        if (**word) {
            const uint32_t size = strtoul(*word, NULL, 10);
            g_array_insert_val(sizes, *dimensions == '[' ? sizes->len : 0, size);
            elements *= size;
        }
    if (elements <= MOST_ELEMENTS)
        add_elements(ports, port, member, (const uint32_t *)sizes->data);
}

GArray *dut_ports_parse(const char *header)
{
    g_autoptr(GRegex) declaration =
        g_regex_new("^ *(?:VL_(?<way>INOUT|IN|OUT)\\w*\\(\\(?&(?<name>\\w+)\\)?(?<sizes>[][\\d]*),"
                    "(?<msb>-?\\d+),(?<lsb>-?\\d+)|"
                    "(?:VlUnpacked<)+\\w+(?:<\\d+>)?/\\*(?<msb>-?\\d+):(?<lsb>-?\\d+)\\*/"
                    "(?<sizes>[, \\d>]+)&(?<name>\\w+);)",
                    G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_DUPNAMES, 0, NULL);
    GArray *ports = g_array_new(false, false, sizeof(dut_port));
    g_array_set_clear_func(ports, clear_port);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, header, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        add_declaration(ports, match);
    return ports;
}

static void append_bits(GString *text, int32_t lsb, uint32_t width)
{
    if (width == 1)
        g_string_append_printf(text, "[%d]", lsb);
    else
        g_string_append_printf(text, "[%d:%d]", lsb + (int32_t)width - 1, lsb);
}

void dut_ports_append(GString *text, const GArray *ports, port_direction direction)
{
    const size_t start = text->len;
    for (guint i = 0; i < ports->len; i++) {
        const dut_port *port = dut_port_at(ports, i);
        if (!(port->direction & direction))
            continue;
        g_string_append_printf(text, "%s%s", text->len > start ? ", " : "", port->name);
        if (port->width > 1)
            append_bits(text, (int32_t)port->lsb, port->width);
    }
    if (text->len == start)
        g_string_append(text, "none");
}

char *dut_wire_name(const GArray *ports, dut_wire wire)
{
    const dut_port *port = dut_port_at(ports, wire.port);
    GString *name = g_string_new(port->name);
    if (wire.width != port->width)
        append_bits(name, (int32_t)(port->lsb + wire.offset), wire.width);
    return g_string_free(name, false);
}

bool dut_port_error(GError **error, const GArray *ports, const yaml_node *node, const char *format,
                    ...)
{
    g_autoptr(GString) text = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_vprintf(text, format, arguments);
    va_end(arguments);
    dut_ports_append(g_string_append(text, "\n  The design's inputs:  "), ports, PORT_INPUT);
    dut_ports_append(g_string_append(text, "\n  The design's outputs: "), ports, PORT_OUTPUT);
    yaml_error(error, node, "%s", text->str);
    (*error)->domain = TOOL_ERROR; /* which keeps its lines */
    return false;
}

static bool find_port(const GArray *ports, const char *name, dut_wire *wire)
{
    for (guint i = 0; i < ports->len; i++)
        if (g_str_equal(dut_port_at(ports, i)->name, name)) {
            wire->port = i;
            wire->offset = 0;
            wire->width = dut_port_at(ports, i)->width;
            return true;
        }
    return false;
}

static bool unknown_port(const GArray *ports, const yaml_node *node, const char *name,
                         GError **error)
{
    g_autofree const char **names = g_new0(const char *, ports->len + 1);
    for (guint i = 0; i < ports->len; i++)
        names[i] = dut_port_at(ports, i)->name;
    const char *nearest = nearest_word(name, names);
    if (nearest && is_slip_for(name, nearest))
        return dut_port_error(error, ports, node, "no port '%s'; did you mean '%s'?", name,
                              nearest);
    return dut_port_error(error, ports, node, "no port '%s'", name);
}

static bool find_bits(const GArray *ports, const yaml_node *node, const char *text, dut_wire *wire,
                      GError **error)
{
    if (find_port(ports, text, wire))
        return true;
    g_auto(GStrv) parts =
        g_regex_split_simple("^(.*?) *\\[ *(-?\\d{1,6}) *(?:: *(-?\\d{1,6}) *)?\\]$", text, 0, 0);
    const bool is_slice = g_strv_length(parts) > 2;
    if (!is_slice || !find_port(ports, parts[1], wire))
        return unknown_port(ports, node, is_slice ? parts[1] : text, error);
    const int32_t lsb = (int32_t)dut_port_at(ports, wire->port)->lsb;
    const long high = strtol(parts[2], NULL, 10) - lsb;
    const long low = parts[3] && *parts[3] ? strtol(parts[3], NULL, 10) - lsb : high;
    if (low < 0 || high < low || high >= wire->width)
        return dut_port_error(error, ports, node, "%s is not within %s[%d:%d], high bit first",
                              text, parts[1], lsb + (int32_t)wire->width - 1, lsb);
    wire->offset = low;
    wire->width = high - low + 1;
    return true;
}

bool dut_wire_read(const GArray *ports, const yaml_node *node, port_direction wanted,
                   dut_wire *wire, GError **error)
{
    if (!node)
        return true;
    const yaml_node *name = node->kind == NODE_MAPPING ? yaml_get(node, "port") : node;
    unsigned low = false;
    if (node->kind == NODE_MAPPING &&
        (!yaml_mapping(node, (const char *const[]){"port", "active", NULL}, error) ||
         !yaml_choice(yaml_get(node, "active"), (const char *const[]){"high", "low", NULL}, &low,
                      error)))
        return false;
    if (!name || name->kind != NODE_SCALAR)
        return yaml_expected(error, name ? name : node, "a port's name");
    const bool has_tilde = name->text[0] == '~';
    wire->inverted = low || has_tilde;
    if (!find_bits(ports, node, name->text + has_tilde, wire, error))
        return false;
    const dut_port *port = dut_port_at(ports, wire->port);
    return port->direction & wanted ||
           dut_port_error(error, ports, node, "%s is an %s of the design, where an %s is needed",
                          port->name, wanted == PORT_INPUT ? "output" : "input",
                          wanted == PORT_INPUT ? "input" : "output");
}
