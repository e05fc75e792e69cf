#include "sim/cosim/dut/draft.h"

#include "sim/cosim/dut/design.h"
#include "sim/util/file.h"

enum { DRAFT_SIZE = 256, GUESSED_FRACTION = 4 };

/* Patterns match a whole name in lower case, with _ for any other sign, and without its marks of
 * direction and level. */
#define DIRECTION_MARK "^(i|o|in|out|io)_|_(i|o|in|out)$"
#define LOW_MARK "(_n|_ni|_no|_b|_l)$|(?<=rst|reset)n$|^n_?(?=rst|reset)"
#define PREFIX "(.*_)?"

typedef struct {
    const GArray *ports;
    bool *is_used;
    const dut_port *last; /* that was chosen */
    GString *text;
} drafter;

static char *without(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);
}

static char *plain_name(const dut_port *port, bool *is_low)
{
    g_autofree char *lower = g_ascii_strdown(port->name, -1);
    g_autofree char *joined = without("]", g_strdelimit(lower, "[", '_'));
    g_autofree char *marked = without(DIRECTION_MARK, joined);
    char *plain = without(LOW_MARK, marked);
    *is_low = port->width == 1 && !g_str_equal(plain, marked);
    if (*is_low)
        return plain;
    g_free(plain);
    return g_steal_pointer(&marked);
}

static char *yaml_word(const char *text)
{
    if (g_regex_match_simple("^(?!(null|Null|NULL)$)~?[A-Za-z_][\\w./-]*\\z", text, G_REGEX_RAW, 0))
        return g_strdup(text);
    GString *quoted = g_string_new(text);
    g_string_replace(quoted, "'", "''", 0);
    return g_string_free(g_string_append_c(g_string_prepend_c(quoted, '\''), '\''), false);
}

static void append_pair(GString *text, const char *key, const char *value)
{
    const bool is_first = strchr("{\n", text->str[text->len - 1]);
    g_string_append_printf(text, "%s%s: %s", is_first ? "" : ", ", key, value);
}

/* Appends "KEY: PORT" for the first free port that fits. */
static bool choose(drafter *d, const char *key, port_direction way, bool is_bit,
                   const char *pattern)
{
    g_autofree char *whole = g_strdup_printf("^(%s)$", pattern);
    for (guint i = 0; i < d->ports->len; i++) {
        const dut_port *port = dut_port_at(d->ports, i);
        bool is_low;
        g_autofree char *plain = plain_name(port, &is_low);
        if (d->is_used[i] || !(port->direction & way) || is_bit != (port->width == 1) ||
            !g_regex_match_simple(whole, plain, G_REGEX_RAW, 0))
            continue;
        g_autofree char *name = g_strconcat(is_low ? "~" : "", port->name, NULL);
        g_autofree char *word = yaml_word(name);
        append_pair(d->text, key, word);
        d->last = port;
        return d->is_used[i] = true;
    }
    return false;
}

/* One that the user must fill in, unless a port fits. */
static void need(drafter *d, const char *key, port_direction way, bool is_bit, const char *pattern)
{
    if (!choose(d, key, way, is_bit, pattern))
        append_pair(d->text, key, "FILL_IN");
}

#define VALID ".*(valid|vld|_val)"
#define READY ".*(ready|rdy)"

static void draft_handshakes(drafter *d, GString *output)
{
    GString *input = d->text;
    d->text = output;
    need(d, "valid", PORT_OUTPUT, true, VALID "|" PREFIX "(we|wr_?en|wen|write|drawing|plot)");
    if (!choose(d, "ready", PORT_INPUT, true, READY))
        choose(d, "allow", PORT_INPUT, true, "oe");
    d->text = input;
    if (choose(d, "valid", PORT_INPUT, true, VALID)) {
        if (choose(d, "ready", PORT_OUTPUT, true, READY))
            return;
    } else {
        need(d, "start", PORT_INPUT, true, ".*start.*|" PREFIX "(go|begin|req|kick)");
    }
    if (!choose(d, "done", PORT_OUTPUT, true, ".*(done|finish|complete).*") &&
        !choose(d, "ready", PORT_OUTPUT, true, READY "|" PREFIX "idle"))
        need(d, "busy", PORT_OUTPUT, true, ".*(busy|running|active)");
}

/* Vertices may be numbered from 0 or from 1, or lettered. */
static bool draft_vertices(drafter *d, const char *axis)
{
    static const char *const schemes[] = {"123", "abc", "012"};
    for (size_t s = 0; s < G_N_ELEMENTS(schemes); s++) {
        const size_t length = d->text->len;
        g_autofree bool *before = g_memdup2(d->is_used, d->ports->len);
        int found = 0;
        for (; found < 3; found++) {
            g_autofree char *key = g_strdup_printf("%s%d", axis, found);
            g_autofree char *pattern =
                g_strdup_printf("%1$s(v|p|vtx|vert|vertex)?_?(%2$s_?%3$c|%3$c_?%2$s)", PREFIX, axis,
                                schemes[s][found]);
            if (!choose(d, key, PORT_INPUT, false, pattern))
                break;
        }
        if (found == 3)
            return true;
        g_string_truncate(d->text, length);
        memcpy(d->is_used, before, d->ports->len);
    }
    g_autofree char *pattern = g_strconcat(PREFIX "[vp]?", axis, NULL);
    return choose(d, axis, PORT_INPUT, false, pattern);
}

/* What the data ports that were chosen tell. A width is 0 if there is no such port. */
typedef struct {
    uint32_t vertex_bits, pixel_bits, address_bits;
    bool has_depth, has_color;
} port_hints;

static void draft_input_ports(drafter *d, port_hints *hints)
{
    g_string_append(d->text, "}\n  ports: {");
    const bool has_x = draft_vertices(d, "x");
    hints->vertex_bits = has_x ? d->last->width : 0;
    hints->has_depth = has_x && draft_vertices(d, "y") && draft_vertices(d, "z");
    for (int i = 0; !has_x && i < 6; i++)
        need(d, (char[]){"xy"[i % 2], (char)('0' + i / 2), 0}, PORT_INPUT, false, "");
    hints->has_color = choose(d, "color", PORT_INPUT, false, ".*(colou?r|colr|rgb)");
}

static void draft_output_ports(drafter *d, port_hints *hints)
{
    if (choose(d, "address", PORT_OUTPUT, false, ".*addr.*")) {
        hints->address_bits = d->last->width;
    } else {
        if (choose(d, "x", PORT_OUTPUT, false, ".*x(_?(0|start|left|min))?"))
            hints->pixel_bits = d->last->width;
        else
            append_pair(d->text, "x", "FILL_IN");
        need(d, "y", PORT_OUTPUT, false, ".*y");
    }
    const bool is_span = !choose(d, "mask", PORT_OUTPUT, false, ".*(mask|cover).*") &&
                         (choose(d, "x_end", PORT_OUTPUT, false, ".*x_?(1|end|right|max)") ||
                          choose(d, "length", PORT_OUTPUT, false, PREFIX "len(gth)?"));
    if (hints->has_depth && !is_span)
        choose(d, "depth", PORT_OUTPUT, false, ".*(z|depth)(_?data)?");
    if (hints->has_color)
        choose(d, "color", PORT_OUTPUT, false, ".*(colou?r|colr|rgb|data)");
}

static void draft_rest(drafter *d)
{
    g_autoptr(GString) unused = g_string_new(NULL);
    for (guint i = 0; i < d->ports->len; i++) {
        const dut_port *port = dut_port_at(d->ports, i);
        g_autofree char *word = yaml_word(port->name);
        if (!d->is_used[i] && port->direction == PORT_INPUT)
            g_string_append_printf(unused, "%s%s: 0", unused->len ? ", " : "", word);
    }
    if (unused->len)
        g_string_append_printf(d->text, "constants: {%s}\n", unused->str);
    g_string_append(d->text, "conventions: {sample: center, ties: top-left}\n");
    dut_ports_append(g_string_append(d->text, "# Inputs:  "), d->ports, PORT_INPUT);
    dut_ports_append(g_string_append(d->text, "\n# Outputs: "), d->ports, PORT_OUTPUT);
    g_string_append_c(d->text, '\n');
}

/* No port list tells where the point is. A pixel's port is likely to have the whole bits. */
static void draft_format(GString *text, const port_hints *hints, uint32_t *size)
{
    const uint32_t vertex_bits = hints->vertex_bits, pixel_bits = hints->pixel_bits;
    const uint32_t side_bits = pixel_bits ? pixel_bits : hints->address_bits / 2;
    const uint32_t fraction = pixel_bits && vertex_bits <= pixel_bits + 1 ? 0
                              : pixel_bits ? MIN(vertex_bits - pixel_bits, GUESSED_FRACTION)
                                           : 0;
    *size = MIN(DRAFT_SIZE, 1U << MIN(16, side_bits ? side_bits : 16));
    if (!vertex_bits)
        return;
    *size = MAX(2, MIN(*size, 1U << MIN(16, vertex_bits - fraction - 1)));
    g_string_append_printf(text, "  format: {bits: %u, fraction: %u, signed: true}   # a guess%s\n",
                           vertex_bits, fraction, vertex_bits == 32 ? "; or float32" : "");
}

static void draft(drafter *d)
{
    g_autoptr(GString) output = g_string_new("output:\n  handshake: {");
    need(d, "clock", PORT_INPUT, true, ".*(clk|clock).*");
    g_string_append_c(d->text, '\n');
    if (choose(d, "reset", PORT_INPUT, true, ".*(rst|reset).*"))
        g_string_append_c(d->text, '\n');
    g_string_append(d->text, "input:\n  handshake: {");
    draft_handshakes(d, output);
    port_hints hints = {0};
    draft_input_ports(d, &hints);
    GString *text = g_string_append(d->text, "}\n");
    d->text = g_string_append(output, "}\n  ports: {");
    draft_output_ports(d, &hints);
    uint32_t size;
    draft_format(d->text = text, &hints, &size);
    g_string_append_printf(text, "%s}\nsize: [%u, %u]%s\n", output->str, size, size,
                           hints.address_bits ? "   # a guess; it must be the framebuffer's" : "");
    draft_rest(d);
}

/* The one that is named like its file, or else the last. */
static char *top_of(const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return NULL;
    g_autofree char *text = g_strndup(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    g_autofree char *code = without("//.*|(?s:/\\*.*?\\*/)", text);
    g_autofree char *base = g_path_get_basename(path);
    g_auto(GStrv) parts =
        g_regex_split_simple("\\bmodule\\s+(?:automatic\\s+)?(\\w+)", code, G_REGEX_RAW, 0);
    const char *top = NULL;
    base[strcspn(base, ".")] = 0;
    for (guint i = 1; i < g_strv_length(parts) && g_strcmp0(top, base); i += 2)
        top = parts[i];
    if (!top)
        input_error(error, path, 0, "holds no module");
    return g_strdup(top);
}

static bool print_draft(const yaml_node *root, const char *start, FILE *out, GError **error)
{
    g_autoptr(dut_design) design = dut_design_translate(root, error);
    if (!design)
        return false;
    g_autofree bool *is_used = g_new0(bool, design->ports->len + 1);
    g_autoptr(GString) text = g_string_new(start);
    g_string_append(text, "# Guessed from the ports' names: check each line. See docs/dut.md.\n");
    draft(&(drafter){design->ports, is_used, .text = text});
    fputs(text->str, out);
    return true;
}

static bool draft_from_map(const char *path, FILE *out, GError **error)
{
    static const char *const keys[] = {"top", "sources", "include", "defines", "parameters", NULL};
    g_autoptr(yaml_file) file = yaml_load(path, error);
    g_autofree char *text = NULL;
    if (!file || !yaml_mapping(yaml_root(file), keys, error) ||
        !g_file_get_contents(path, &text, NULL, error))
        return false;
    g_autofree char *start = g_strconcat(g_strchomp(text), "\n", NULL);
    return print_draft(yaml_root(file), start, out, error);
}

bool print_map_draft(const char *path, FILE *out, GError **error)
{
    g_autofree char *extension = file_extension(path);
    if (g_str_equal(extension, "yaml") || g_str_equal(extension, "yml"))
        return draft_from_map(path, out, error);
    g_autofree char *top = top_of(path, error);
    if (!top)
        return false;
    const yaml_node items[] = {{NODE_SCALAR, .text = top, .key = "top", .file = "--draft"},
                               {NODE_SCALAR, .text = path, .key = "sources", .file = "--draft"}};
    const yaml_node root = {NODE_MAPPING, G_N_ELEMENTS(items), .items = items, .file = "--draft"};
    g_autofree char *source = yaml_word(path);
    g_autofree char *start =
        g_strdup_printf("top: %s\nsources: [%s]   # relative to this file\n", top, source);
    return print_draft(&root, start, out, error);
}
