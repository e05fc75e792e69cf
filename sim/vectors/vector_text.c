#include "sim/vectors/vector_text.h"

#include <inttypes.h>

#include "pipeline/flow.h"
#include "rtl_model/package.h"
#include "sim/vectors/vector_files.h"

#define FOLDER_MACRO "RASTRUM_VECTORS"

/* VIEWPORT_OUT_X_0 for viewport.out and x[0]. */
static char *parameter_name(const char *link, const char *field)
{
    GString *name = g_string_new(NULL);
    g_autofree char *words = g_strjoin(".", link, field, NULL);
    for (const char *at = words; *at; at++)
        if (*at != ']')
            g_string_append_c(name, g_ascii_isalnum(*at) ? g_ascii_toupper(*at) : '_');
    return g_string_free(name, false);
}

static void print_folder(FILE *out, const vector_set *set)
{
    fputs("`ifndef " FOLDER_MACRO "\n`define " FOLDER_MACRO " \"", out);
    for (const char *at = set->folder; *at; at++)
        if (g_ascii_isalnum(*at) || strchr("/._-+ ", *at))
            fputc(*at, out);
        else
            fprintf(out, "\\%03o", (unsigned char)*at);
    fputs("\"\n`endif\n", out);
}

static void print_link(FILE *out, const link_vectors *v)
{
    static const char *const kinds[] = {
        [FORMAT_UNSIGNED] = "", [FORMAT_SIGNED] = " // signed", [FORMAT_FLOAT] = " // float32"};
    const token_layout *layout = v->tap->layout;
    g_autofree char *link = parameter_name(v->tap->name, NULL);
    fprintf(out, "\n// %s: %s\n", v->tap->name, layout->format->name);
    for (int kind = 0; kind < FILES_PER_LINK; kind++) {
        g_autofree char *file = vector_file_name(v->tap, kind);
        fprintf(out, "localparam %s%s_FILE = {`" FOLDER_MACRO ", \"/%s\"};\n", link,
                kind == MASKS_FILE ? "_MASK" : "", file);
    }
    fprintf(out, "localparam %s_TOKENS = %" PRIu64 ";\nlocalparam %s_BITS = %u;\n", link, v->tokens,
            link, layout->bits);
    for (const packed_number *n = layout->numbers; n < layout->numbers + layout->count; n++) {
        g_autofree char *field = parameter_name(v->tap->name, n->name);
        fprintf(out, "localparam %s_LSB = %u, %s_BITS = %u;%s\n", field, n->position, field,
                n->bits, kinds[n->kind]);
    }
}

static void print_parameters(FILE *out, const vector_set *set)
{
    fprintf(out,
            "\n/* verilator lint_off UNUSEDPARAM */\n"
            "// The values of tag.kind.\n"
            "localparam TOKEN_DATA = %d, MARKER_BEGIN = %d, MARKER_RELEASE = %d, "
            "MARKER_END = %d;\n",
            TOKEN_DATA, MARKER_BEGIN, MARKER_RELEASE, MARKER_END);
    for (guint i = 0; i < set->links->len; i++)
        print_link(out, set->links->pdata[i]);
    fputs("/* verilator lint_on UNUSEDPARAM */\n", out);
}

static void print_heading(FILE *out, const vector_set *set)
{
    fprintf(out,
            "// The tokens of %s, from `rastrum vectors`.\n"
            "// A field is token[NAME_LSB +: NAME_BITS]. If the files move, define " FOLDER_MACRO
            ".\n",
            set->origin);
    print_folder(out, set);
}

bool print_vectors_include(FILE *out, void *set)
{
    print_heading(out, set);
    print_parameters(out, set);
    return true;
}

bool print_vectors_package(FILE *out, void *set)
{
    const GPtrArray *links = ((const vector_set *)set)->links;
    g_autofree const token_format **formats = g_new(const token_format *, links->len);
    for (guint i = 0; i < links->len; i++)
        formats[i] = ((const link_vectors *)links->pdata[i])->tap->layout->format;

    print_heading(out, set);
    fputs("\npackage vectors_pkg;\n  typedef logic [31:0] float_t;\n", out);
    print_rtl_structs(out, formats, links->len);
    fputc('\n', out);
    for (guint i = 0; i < links->len; i++) {
        g_autofree char *link = g_strdup(((const link_vectors *)links->pdata[i])->tap->name);
        fprintf(out, "  typedef %s_t %s_token_t;\n", formats[i]->name,
                g_strdelimit(link, ".", '_'));
    }
    print_parameters(out, set);
    fputs("endpackage\n", out);
    return true;
}
