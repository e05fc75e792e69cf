#include "sim/cosim/model_cache.h"

#include <stdio.h>
#include <unistd.h>

#include "sim/cli/interrupt.h"
#include "sim/cosim/cache_folder.h"
#include "sim/cosim/snapshot.h"
#include "sim/cosim/tool.h"

enum { KEY_LENGTH = 32, MOST_MESSAGE_LINES = 40 };

/* Every flag of a build. Words are split at blanks. */
static const struct {
    const char *verilator, *verilator_tuning, *verilator_coverage, *verilator_tracing, *make,
        *make_tuning;
} flags = {
    .verilator =
        "verilator --cc --top-module bench --prefix Vbench --Mdir objects --no-MMD "
        "--assert --no-timing --x-initial unique -Wno-fatal -Wno-lint -Wno-style "
        "-Werror-MODDUP -Werror-USERERROR -Werror-USERFATAL -I" MODEL_RTL_PREFIX " -f sources.f",
    .verilator_tuning = "-O3 -fno-reloop --x-assign fast", /* 5.006's reloop breaks on |=> */
    .verilator_coverage = " --coverage-line",
    .verilator_tracing = " --trace --trace-structs --no-trace-params --trace-max-width 2048",
    .make = "make -s -f ../bridge/model.mk model.so CXX=g++",
    .make_tuning = "OPT_FAST=-O1 OPT_SLOW=-O0 OPT_GLOBAL=-O1",
};

/* Verilator's own objects, which are the same for every model. */
static const char *const runtime_objects[] = {"verilated.o", "verilated_threads.o",
                                              "verilated_cov.o", "verilated_vcd_c.o"};

typedef struct {
    const model_recipe *recipe;
    GPtrArray *rtl, *bridge;
    char *cache, *workshop;
    char *verilate, *make;     /* the commands */
    char *runtime_key, *entry; /* names in the cache */
} build;

static void build_clear(build *b)
{
    g_clear_pointer(&b->rtl, g_ptr_array_unref);
    g_clear_pointer(&b->bridge, g_ptr_array_unref);
    g_free(b->cache);
    g_free(b->workshop);
    g_free(b->verilate);
    g_free(b->make);
    g_free(b->runtime_key);
    g_free(b->entry);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build, build_clear)

static char *own_folder(const char *name, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *beside = g_path_get_dirname(program);
    g_autofree char *path = g_build_filename(beside, "share", "rtl_model", name, NULL);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        input_error(error, path, 0, "is missing; cosim needs the folder share beside the program");
    return resolved;
}

static bool holds_design(const char *folder)
{
    g_autofree char *package = g_build_filename(folder, "raster_pkg.sv", NULL);
    return g_file_test(package, G_FILE_TEST_EXISTS);
}

char *model_rtl_folder(const char *rtl_folder, GError **error)
{
    if (!rtl_folder)
        return own_folder("rtl", error);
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

/* For Verilator's -f, so that no name of the user's is on a command line. Packages come first. */
static GString *list_sources(const GPtrArray *rtl)
{
    GString *list = g_string_new(NULL);
    for (int packages = 1; packages >= 0; packages--)
        for (guint i = 0; i < rtl->len; i++) {
            const snapshot_file *file = rtl->pdata[i];
            if (!is_source(file->name) || g_str_has_suffix(file->name, "_pkg.sv") != packages)
                continue;
            g_autoptr(GString) name = g_string_new(file->name);
            g_string_replace(name, "\\", "\\\\", 0);
            g_string_replace(name, "\"", "\\\"", 0);
            g_string_append_printf(list, "\"" MODEL_RTL_PREFIX "%s\"\n", name->str);
        }
    return list;
}

static bool read_sources(build *b, GError **error)
{
    g_autofree char *rtl = model_rtl_folder(b->recipe->rtl_folder, error);
    g_autofree char *bridge = rtl ? own_folder("bridge", error) : NULL;
    b->bridge = bridge ? snapshot_take(bridge, error) : NULL;
    b->rtl = b->bridge ? snapshot_take(rtl, error) : NULL;
    if (!b->rtl)
        return false;
    g_autoptr(GString) sources = list_sources(b->rtl);
    return sources->len ||
           input_error(error, rtl, 0,
                       "holds no .sv file; --rtl takes a copy of rtl_model or rtl_model/rtl");
}

static char *key_so_far(const GChecksum *sum)
{
    g_autoptr(GChecksum) copy = g_checksum_copy(sum);
    return g_strndup(g_checksum_get_string(copy), KEY_LENGTH);
}

static bool name_entries(build *b, GError **error)
{
    g_autoptr(GString) version = g_string_new(NULL);
    if (!tool_check_installed("verilator", error))
        return false;
    if (!tool_run((const char *[]){"verilator", "--version", NULL}, NULL, version))
        return input_error(error, NULL, 0, "verilator does not run: %s", g_strchomp(version->str));
    b->verilate = g_strconcat(flags.verilator, " ", flags.verilator_tuning,
                              b->recipe->coverage ? flags.verilator_coverage : "",
                              b->recipe->tracing ? flags.verilator_tracing : "", NULL);
    b->make = g_strjoin(" ", flags.make, flags.make_tuning, NULL);

    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    const char *after_warnings = g_strrstr(version->str, "Verilator ");
    hash_text(sum, after_warnings ? after_warnings : version->str);
    hash_text(sum, b->verilate);
    hash_text(sum, b->make);
    snapshot_hash(b->bridge, sum);
    b->runtime_key = key_so_far(sum);
    hash_text(sum, b->recipe->bench);
    snapshot_hash(b->rtl, sum);
    g_autofree char *key = key_so_far(sum);
    b->entry = g_strconcat(key, ".so", NULL);
    return true;
}

static bool write_file(const build *b, const char *name, const char *contents, size_t size,
                       GError **error)
{
    g_autofree char *path = g_build_filename(b->workshop, name, NULL);
    return g_file_set_contents(path, contents, (gssize)size, error);
}

static bool write_sources(const build *b, GError **error)
{
    g_autofree char *rtl = g_build_filename(b->workshop, MODEL_RTL_PREFIX, NULL);
    g_autofree char *bridge = g_build_filename(b->workshop, "bridge", NULL);
    g_autoptr(GString) sources = g_string_append(list_sources(b->rtl), "bench.sv\n");
    return snapshot_write(b->rtl, rtl, error) && snapshot_write(b->bridge, bridge, error) &&
           write_file(b, "bench.sv", b->recipe->bench, strlen(b->recipe->bench), error) &&
           write_file(b, "sources.f", sources->str, sources->len, error);
}

/* The first lines from the first error on. */
static char *errors_in(const char *output)
{
    const char *first = strstr(output, "%Error");
    g_auto(GStrv) lines = g_strsplit(first ? first : output, "\n", MOST_MESSAGE_LINES + 1);
    if (g_strv_length(lines) > MOST_MESSAGE_LINES) {
        g_free(lines[MOST_MESSAGE_LINES]);
        lines[MOST_MESSAGE_LINES] = g_strdup("...");
    }
    return g_strchomp(g_strjoinv("\n", lines));
}

static bool run_step(const build *b, const char *command, const char *inside, const char *failure,
                     GError **error)
{
    g_auto(GStrv) arguments = g_strsplit(command, " ", 0);
    g_autofree char *folder = g_build_filename(b->workshop, inside, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (tool_run((const char *const *)arguments, folder, output))
        return true;
    if (is_interrupted())
        return input_error(error, NULL, 0, "the build was interrupted");
    g_autofree char *errors = errors_in(g_strdelimit(output->str, "\t", ' '));
    g_autofree char *message = model_message(b->recipe->rtl_folder, errors);
    g_set_error(error, TOOL_ERROR, 0, "%s:\n%s", failure, message);
    return false;
}

/* Verilator lists each file that it read, its own too, as: S NUMBERS... "PATH" */
static bool check_all_was_hashed(const build *b, GError **error)
{
    g_autofree char *path = g_build_filename(b->workshop, "objects", "Vbench__verFiles.dat", NULL);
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

static bool keep(const build *b, const char *object, const char *entry, GError **error)
{
    g_autofree char *path = g_build_filename(b->workshop, "objects", object, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    g_autoptr(GBytes) contents = file ? g_mapped_file_get_bytes(file) : NULL;
    return contents && cache_store(b->cache, entry, contents, error);
}

/* Returns whether the cache had it. Make then finds it up to date. */
static bool reuse(const build *b, const char *object, const char *entry)
{
    g_autoptr(GBytes) contents = cache_load(b->cache, entry);
    g_autofree char *name = g_build_filename("objects", object, NULL);
    return contents &&
           write_file(b, name, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), NULL);
}

static bool compile(const build *b, GError **error)
{
    char *missing[G_N_ELEMENTS(runtime_objects)];
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_objects); i++) {
        missing[i] = g_strconcat(b->runtime_key, "-", runtime_objects[i], NULL);
        if (reuse(b, runtime_objects[i], missing[i]))
            g_clear_pointer(&missing[i], g_free);
    }
    g_autofree char *make = g_strdup_printf("%s -j%u", b->make, g_get_num_processors());
    const bool made = run_step(b, make, "objects", "Verilator's C++ does not compile", error);
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_objects); i++) {
        if (made && missing[i])
            keep(b, runtime_objects[i], missing[i], NULL); /* not every model has them all */
        g_free(missing[i]);
    }
    return made;
}

static bool build_model(build *b, GError **error)
{
    if (!tool_check_installed("make", error) || !tool_check_installed("g++", error))
        return false;
    b->workshop = cache_make_workshop(b->cache, b->entry, error);
    if (!b->workshop)
        return false;
    fprintf(stderr, "Building %s with Verilator; later runs will reuse it\n", b->recipe->title);
    const bool built = write_sources(b, error) &&
                       run_step(b, b->verilate, ".", "the RTL does not compile", error) &&
                       check_all_was_hashed(b, error) && compile(b, error) &&
                       keep(b, "model.so", b->entry, error);
    cache_remove_workshop(b->workshop);
    return built;
}

static bool is_cached(const build *b)
{
    g_autoptr(GBytes) library = cache_load(b->cache, b->entry);
    return library;
}

static bool build_once(build *b, GError **error)
{
    const int lock = cache_lock(b->cache, b->entry, error);
    if (lock < 0)
        return false;
    const bool built = is_cached(b) || build_model(b, error);
    close(lock);
    cache_trim(b->cache);
    return built;
}

char *model_cache_get(const model_recipe *recipe, GError **error)
{
    g_auto(build) b = {.recipe = recipe};
    if (!read_sources(&b, error) || !name_entries(&b, error))
        return NULL;
    b.cache = cache_folder_open(error);
    if (!b.cache || !(is_cached(&b) || build_once(&b, error)))
        return NULL;
    return g_build_filename(b.cache, b.entry, NULL);
}
