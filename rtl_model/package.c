#include "rtl_model/package.h"

#include <glib.h>

#include "pipeline/chain.h"
#include "pipeline/command/command_processor.h"
#include "pipeline/inspect.h"
#include "pipeline/raster/math/clip.h"
#include "pipeline/raster/math/coverage.h"
#include "pipeline/raster/math/stipple.h"
#include "pipeline/raster/tile_walker.h"

#define NAMED(constant)     \
    {                       \
#constant, constant \
    }

/* `bits` is the width of the field that holds it, or 0 for a plain number. */
typedef struct {
    struct {
        const char *name;
        uint32_t value;
    } named;
    uint32_t bits;
} constant;

static const constant constants[] = {
    {NAMED(TOKEN_DATA), 2},
    {NAMED(MARKER_BEGIN), 2},
    {NAMED(MARKER_RELEASE), 2},
    {NAMED(MARKER_END), 2},
    {NAMED(FILL_SOLID), 2},
    {NAMED(FILL_WIREFRAME), 2},
    {NAMED(FILL_POINTS), 2},
    {NAMED(SUBPIXEL_BITS), 0},
    {NAMED(MAX_WINDOW_COORDINATE), 0},
    {NAMED(CLIP_PLANES), 0},
    {NAMED(MAX_POLYGON_VERTICES), 0},
    {NAMED(TILE_SIZE), 0},
    {NAMED(BLOCK_TILES), 0},
    {NAMED(WALK_ROWS), 0},
    {NAMED(WALK_SERPENTINE), 0},
    {NAMED(WALK_COLUMNS), 0},
    {NAMED(MAX_BUNDLE_QUADS), 0},
    {NAMED(MAX_USER_PLANES), 0},
    {NAMED(STIPPLE_ORIGIN_BITS), 0},
    {NAMED(STIPPLE_COUNTER_BITS), 0},
    {NAMED(LINE_PATTERN_BITS), 0},
};

char *rtl_constant_name(const char *words)
{
    GString *name = g_string_new(NULL);
    for (const char *at = words; *at; at++)
        if (g_ascii_isalnum(*at))
            g_string_append_c(name, at == words || !g_ascii_isalnum(at[-1]) ? g_ascii_toupper(*at)
                                                                            : g_ascii_tolower(*at));
    return g_string_free(name, false);
}

static void print_constant(FILE *out, const char *words, uint32_t value, uint32_t bits)
{
    g_autofree char *name = rtl_constant_name(words);
    if (bits)
        fprintf(out, "  localparam logic [%u:0] %s = %u;\n", bits - 1, name, value);
    else
        fprintf(out, "  localparam int %s = %u;\n", name, value);
}

static void print_defaults(FILE *out, const gpu_config *config, const unit_type *unit)
{
    for (size_t i = 0; i < unit->param_count; i++) {
        g_autofree char *words = g_strjoin(".", "default", unit->name, unit->params[i].name, NULL);
        print_constant(out, words, config_values(config, unit)[i], 0);
    }
}

typedef struct {
    FILE *out;
    GHashTable *declared; /* names of types */
} type_printer;

/* Only a named type keeps its sign as an element of a packed array. */
static char *declare_signed(type_printer *p, uint32_t bits)
{
    char *name = g_strdup_printf("int%u_t", bits);
    if (g_hash_table_add(p->declared, g_strdup(name)))
        fprintf(p->out, "\n  typedef logic signed [%u:0] %s;\n", bits - 1, name);
    return name;
}

static void declare_struct(type_printer *p, const token_format *format);

static void append_field(type_printer *p, GString *text, const token_field *field)
{
    const token_format *format = field->format();
    const bool is_struct = format->kind == FORMAT_STRUCT;
    if (is_struct)
        declare_struct(p, format);
    g_autofree char *type = is_struct                       ? g_strconcat(format->name, "_t", NULL)
                            : format->kind == FORMAT_SIGNED ? declare_signed(p, field->bits)
                            : format->kind == FORMAT_FLOAT  ? g_strdup("float_t")
                                                            : g_strdup("logic");
    const uint32_t sizes[] = {field->elements, is_struct ? 1 : format->count,
                              format->kind == FORMAT_UNSIGNED ? field->bits : 1};
    g_string_append_printf(text, "    %s ", type);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] > 1)
            g_string_append_printf(text, "[%u:0]", sizes[i] - 1);
    g_string_append_printf(text, "%s%s;\n", g_str_has_suffix(text->str, "]") ? " " : "",
                           field->name);
}

static void declare_struct(type_printer *p, const token_format *format)
{
    if (!g_hash_table_add(p->declared, g_strdup(format->name)))
        return;
    g_autoptr(GString) fields = g_string_new(NULL);
    for (uint32_t i = 0; i < format->count; i++)
        append_field(p, fields, &format->fields[i]);
    fprintf(p->out, "\n  typedef struct packed {\n%s  } %s_t;\n", fields->str, format->name);
}

void print_rtl_structs(FILE *out, const token_format *const *formats, uint32_t count)
{
    g_autoptr(GHashTable) declared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < count; i++)
        declare_struct(&(type_printer){out, declared}, formats[i]);
}

static void print_types(FILE *out, const chain *rasterizer)
{
    const token_format *formats[MAX_CHAIN_FLOWS + 2] = {rasterizer->flows[0]->in->format};
    for (uint32_t i = 0; i < rasterizer->count; i++)
        formats[i + 1] = rasterizer->flows[i]->out.format;
    formats[rasterizer->count + 1] = state_load_format();
    print_rtl_structs(out, formats, rasterizer->count + 2);
}

static void print_parameters(FILE *out, const board *b)
{
    print_constant(out, "default_slots", BOARD_PARAMS(b, command_processor).draws_in_flight, 0);
    uint32_t previous = NO_UNIT;
    for (uint32_t i = 0; i < b->chain->count; i++) {
        const uint32_t unit = b->chain->flows[i]->stage.unit_index;
        if (unit != previous)
            print_defaults(out, b->config, b->clock->units[unit].type);
        previous = unit;
    }
}

void print_rtl_package(FILE *out, const gpu_config *config)
{
    fputs("// The rasterizer's constants, default parameters and tokens, from the C model's tables,"
          "\n// where pipeline/raster/tokens.h and state.h explain them. Do not edit: this is the\n"
          "// output of `rastrum config --systemverilog`.\n"
          "package raster_pkg;\n"
          "  import float_pkg::float_t;\n\n"
          "  // A unit that stands alone needs only some of these.\n"
          "  /* verilator lint_off UNUSEDPARAM */\n",
          out);
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        print_constant(out, constants[i].named.name, constants[i].named.value, constants[i].bits);
    fputs("\n", out);
    gpu *g = gpu_create(config);
    print_parameters(out, gpu_board(g));
    fputs("  /* verilator lint_on UNUSEDPARAM */\n", out);
    print_types(out, gpu_board(g)->chain);
    gpu_destroy(g);
    fputs("endpackage\n", out);
}
