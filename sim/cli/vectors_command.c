#include <inttypes.h>

#include "pipeline/inspect.h"
#include "rtl_model/bench.h"
#include "sim/cli/commands.h"
#include "sim/cli/interrupt.h"
#include "sim/cli/open_input.h"
#include "sim/cosim/c_model.h"
#include "sim/util/text.h"
#include "sim/vectors/vector_files.h"

enum { DEFAULT_MOST_TOKENS = 1000000 };

static void print_link(const link_tap *tap)
{
    printf("%-40s %-22s %5u bits", tap->name, tap->layout->format->name, tap->layout->bits);
}

static void list_links(const board *b)
{
    g_auto(GStrv) names = link_tap_names(b);
    for (char **name = names; *name; name++) {
        g_autoptr(link_tap) tap = link_tap_new(b, *name, NULL, NULL);
        print_link(tap);
        putchar('\n');
    }
}

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

/* A unit's name stands for all of its links. An unknown word is kept, for the tap to refuse. */
static GPtrArray *chosen_links(const char *list, const board *b)
{
    g_auto(GStrv) words = g_strsplit(list ? list : RTL_TOP, ",", -1);
    g_auto(GStrv) all = link_tap_names(b);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (char **word = words; *word; word++) {
        g_autofree char *unit = g_strconcat(g_strstrip(*word), ".", NULL);
        bool is_unit = false;
        for (char **name = all; *name; name++)
            if (g_str_has_prefix(*name, unit)) {
                add_once(names, *name);
                is_unit = true;
            }
        if (!is_unit)
            add_once(names, *word);
    }
    return names;
}

static bool open_links(const options *given, const board *whole, const c_model *model, output *o,
                       GPtrArray *links, GError **error)
{
    const uint64_t most = given->vectors.most_tokens;
    g_autoptr(GPtrArray) names = chosen_links(given->vectors.links, whole);
    for (guint i = 0; i < names->len; i++) {
        link_tap *tap = link_tap_new(whole, names->pdata[i], "--links", error);
        link_vectors *v = tap ? link_vectors_open(tap, o, model->board, model->gpu,
                                                  most ? most : DEFAULT_MOST_TOKENS, error)
                              : NULL;
        if (!v)
            return false;
        g_ptr_array_add(links, v);
    }
    return true;
}

static bool play(c_model *model, const GPtrArray *links, cycle until, GError **error)
{
    g_autoptr(GError) stop = NULL;
    catch_interrupts();
    const bool played = c_model_play(model, "Vectors", until, &stop);
    for (guint i = 0; i < links->len; i++) {
        const link_vectors *v = links->pdata[i];
        if (v->tokens > v->most_tokens)
            return input_error(error, NULL, 0,
                               "more than %s tokens pass on %s; draw less, or raise --max-tokens",
                               grouped(v->most_tokens).text, v->tap->name);
    }
    if (!played)
        g_propagate_error(error, g_steal_pointer(&stop));
    return played;
}

static void summarize(const GPtrArray *links, const char *folder)
{
    for (guint i = 0; i < links->len; i++) {
        const link_vectors *v = links->pdata[i];
        print_link(v->tap);
        printf(" %9s token%s\n", grouped(v->tokens).text, plural(v->tokens));
    }
    g_autofree char *shown = printable_text(folder, false);
    printf("Wrote them to %s, where " VECTORS_INCLUDE " and " VECTORS_PACKAGE " describe them\n",
           shown);
}

static bool export_links(const options *given, const board *whole, cosim_input source,
                         GError **error)
{
    g_autoptr(output) o = output_open(given->output_folder ? given->output_folder : "out", error);
    g_auto(c_model) model = c_model_new(&given->config, source);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func((GDestroyNotify)link_vectors_free);
    g_autofree char *name = name_of_stimulus(given);
    g_autofree char *origin = given->cosim.random
                                  ? g_strdup_printf("%s, seed %" PRIu64, name, given->cosim.seed)
                                  : g_strdup(name);
    if (!o || !open_links(given, whole, &model, o, links, error) ||
        !play(&model, links, given->max_cycles, error) ||
        !vector_files_finish(links, o, origin, error) || !output_commit(o, is_vector_file, error))
        return false;
    summarize(links, output_folder(o));
    return true;
}

static bool vectors(const options *given, GError **error)
{
    g_autoptr(gpu) whole = gpu_create(&given->config);
    if (given->vectors.list) {
        list_links(gpu_board(whole));
        return true;
    }
    g_autoptr(input) in = NULL;
    g_autoptr(stimulus) tokens = NULL;
    return check_stimulus_options(given, error) && open_stimulus(given, &in, &tokens, error) &&
           export_links(given, gpu_board(whole), (cosim_input){in, tokens}, error);
}

static const struct argp_option vectors_options_taken[] = {
    OPTION("links", OPTION_LINKS, "A,B",
           "These links, or all of these units' (default: " RTL_TOP ")"),
    OPTION("list", OPTION_LIST, NULL, "Only list the links"),
    OPTION("random", OPTION_RANDOM, "N", "Use N random triangles, with random state"),
    OPTION("seed", OPTION_SEED, "S", "Seed them (default: 1)"),
    OPTION("max-tokens", OPTION_MAX_TOKENS, "N",
           "Refuse a link with more than N tokens (default: 1000000)"),
    OPTION("output", OPTION_OUTPUT, "DIR", "Put the files in DIR (default: out)"),
    SCENE_OPTIONS,
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command vectors_command = {
    .name = "vectors",
    .summary = "Write the tokens of any link as $readmemh files, for your own testbench",
    .operands = "[INPUT]",
    .most_operands = 1,
    .description =
        "Run the C model, and write what passes on each link as LINK.hex, with the bits that count "
        "as LINK.mask.hex. " VECTORS_INCLUDE " and " VECTORS_PACKAGE " give their lengths and "
        "fields. INPUT is a model, scene, trace or saved case; without it or --random, the "
        "built-in scene."
        "\vExamples:\n"
        "  rastrum vectors --random 1000 --links divider\n"
        "  rastrum vectors helmet.gltf --size 320x240 --links viewport.out,rasterizer.out",
    .options = vectors_options_taken,
    .run = vectors,
};
