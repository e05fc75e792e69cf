#include "sim/cosim/model_cache.h"

#include <stdio.h>

#include "sim/cosim/snapshot.h"
#include "sim/cosim/workshop.h"

/* Verilator's flags, besides those of every build. */
static const struct {
    const char *always, *coverage, *tracing;
} flags = {
    .always = "--top-module bench --x-assign fast -I" MODEL_RTL_PREFIX,
    .coverage = " --coverage-line",
    .tracing = " --trace --trace-structs --no-trace-params --trace-max-width 2048",
};

typedef struct {
    const model_recipe *recipe;
    const GPtrArray *rtl;
    workshop *shop;
} build;

static bool holds_design(const char *folder)
{
    g_autofree char *package = g_build_filename(folder, "raster_pkg.sv", NULL);
    return g_file_test(package, G_FILE_TEST_EXISTS);
}

/* The folder that holds the .sv files, for `rtl_folder` as in a recipe. The caller frees it. */
static char *model_rtl_folder(const char *rtl_folder, GError **error)
{
    if (!rtl_folder)
        return shared_folder("rtl", error);
    if (!g_file_test(rtl_folder, G_FILE_TEST_IS_DIR)) {
        input_error(error, rtl_folder, 0, "%s; --rtl takes a copy of rtl_model or rtl_model/rtl",
                    g_file_test(rtl_folder, G_FILE_TEST_EXISTS) ? "not a folder"
                                                                : "no such folder");
        return NULL;
    }
    g_autofree char *inner = g_build_filename(rtl_folder, "rtl", NULL);
    if (!holds_design(inner))
        return g_strdup(rtl_folder);
    if (!holds_design(rtl_folder))
        return g_steal_pointer(&inner);
    input_error(error, rtl_folder, 0, "holds the RTL twice, once in %s; remove one copy", inner);
    return NULL;
}

char *model_message(const char *rtl_folder, const char *message)
{
    g_autofree char *folder = model_rtl_folder(rtl_folder, NULL);
    g_autofree char *prefix = g_build_filename(folder ? folder : ".", "/", NULL);
    GString *text = g_string_new(message);
    g_string_replace(text, MODEL_RTL_PREFIX "/", MODEL_RTL_PREFIX, 0);
    g_string_replace(text, MODEL_RTL_PREFIX, prefix, 0);
    return g_string_free(text, false);
}

static bool is_source(const char *name)
{
    return !strchr(name, '/') && (g_str_has_suffix(name, ".sv") || g_str_has_suffix(name, ".v"));
}

/* Packages come first. */
static GString *list_sources(const GPtrArray *rtl)
{
    GString *list = g_string_new(NULL);
    for (int packages = 1; packages >= 0; packages--)
        for (guint i = 0; i < rtl->len; i++) {
            const snapshot_file *file = rtl->pdata[i];
            g_autofree char *name = g_strconcat(MODEL_RTL_PREFIX, file->name, NULL);
            if (is_source(file->name) && g_str_has_suffix(file->name, "_pkg.sv") == packages)
                append_verilator_argument(list, name);
        }
    return list;
}

static GPtrArray *read_sources(const model_recipe *recipe, GError **error)
{
    g_autofree char *folder = model_rtl_folder(recipe->rtl_folder, error);
    g_autoptr(GPtrArray) rtl = folder ? snapshot_take(folder, error) : NULL;
    if (!rtl)
        return NULL;
    g_autoptr(GString) sources = list_sources(rtl);
    if (sources->len)
        return g_steal_pointer(&rtl);
    input_error(error, folder, 0,
                "holds no .sv file; --rtl takes a copy of rtl_model or rtl_model/rtl");
    return NULL;
}

static bool write_sources(const build *b, GError **error)
{
    g_autofree char *rtl = g_build_filename(b->shop->path, MODEL_RTL_PREFIX, NULL);
    g_autoptr(GString) sources = g_string_append(list_sources(b->rtl), "bench.sv\n");
    return snapshot_write(b->rtl, rtl, error) &&
           workshop_write(b->shop, "bench.sv", b->recipe->bench, error) &&
           workshop_write(b->shop, "sources.f", sources->str, error);
}

/* Verilator lists each file that it read, its own too, as: S NUMBERS... "PATH" */
static bool check_all_was_hashed(const build *b, GError **error)
{
    g_autofree char *path =
        g_build_filename(b->shop->path, "objects", "Vbench__verFiles.dat", NULL);
    g_autofree char *list = NULL;
    g_autoptr(GRegex) outside = g_regex_new("^S .* \"(/(?!(.*/)?verilat(or_bin|ed_std))[^\"]*)\"$",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(path, &list, NULL, error))
        return false;
    g_autofree char *file =
        g_regex_match(outside, list, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return !file || input_error(error, file, 0,
                                "lies outside the RTL's folder, where an edit would go unnoticed; "
                                "link it into the folder, and include it by a relative name");
}

static bool build_model(void *context, GError **error)
{
    const build *b = context;
    g_autofree char *entry = workshop_entry(b->shop);
    if (!workshop_open(b->shop, entry, error))
        return false;
    fprintf(stderr, "Building %s with Verilator; later runs will reuse it\n", b->recipe->title);
    return write_sources(b, error) && workshop_verilate(b->shop, error) &&
           check_all_was_hashed(b, error) && workshop_compile(b->shop, error);
}

char *model_cache_get(const model_recipe *recipe, GError **error)
{
    g_autoptr(GPtrArray) rtl = read_sources(recipe, error);
    g_autofree char *own_flags = g_strconcat(flags.always, recipe->coverage ? flags.coverage : "",
                                             recipe->tracing ? flags.tracing : "", NULL);
    g_auto(workshop) shop = {0};
    if (!rtl || !workshop_plan(&shop, own_flags, "bridge", error))
        return NULL;
    hash_text(shop.sum, recipe->bench);
    snapshot_hash(rtl, shop.sum);
    char *library = workshop_library(&shop, build_model, &(build){recipe, rtl, &shop}, error);
    if (error && g_error_matches(*error, TOOL_ERROR, 0)) {
        g_autofree char *theirs = (*error)->message;
        (*error)->message = model_message(recipe->rtl_folder, theirs);
    }
    return library;
}
