#include "sim/cosim/workshop.h"
#include "sim/util/installed.h"

#include <stdio.h>
#include <unistd.h>

#include "sim/cli/interrupt.h"
#include "sim/cosim/cache_folder.h"
#include "sim/cosim/snapshot.h"
#include "sim/cosim/tool.h"

enum { KEY_LENGTH = 32, MOST_MESSAGE_LINES = 40 };

/* The flags of every build. Words are split at blanks. */
static const struct {
    const char *verilator, *verilator_tuning, *make, *make_tuning;
} flags = {
    .verilator = "verilator --cc --prefix Vbench --Mdir objects --no-MMD --assert --no-timing "
                 "--x-initial unique -Wno-fatal -Wno-lint -Wno-style -Werror-MODDUP "
                 "-Werror-USERERROR -Werror-USERFATAL",
    .verilator_tuning = "-O3 -fno-reloop", /* 5.006's reloop breaks on |=> */
    .make = "make -s -f ../bridge/model.mk model.so CXX=g++",
    .make_tuning = "OPT_FAST=-O1 OPT_SLOW=-O0 OPT_GLOBAL=-O1",
};

/* Verilator's own objects, which are the same for every model. */
static const char *const runtime_objects[] = {"verilated.o", "verilated_threads.o",
                                              "verilated_cov.o", "verilated_vcd_c.o"};

void workshop_close(workshop *w)
{
    if (w->path)
        cache_remove_workshop(w->path);
    g_clear_pointer(&w->path, g_free);
}

void workshop_clear(workshop *w)
{
    workshop_close(w);
    g_clear_pointer(&w->sum, g_checksum_free);
    g_clear_pointer(&w->bridge, g_ptr_array_unref);
    g_free(w->cache);
    g_free(w->verilate);
    g_free(w->make);
    g_free(w->runtime_key);
}

char *shared_folder(const char *name, GError **error)
{
    g_autofree char *path = g_build_filename("share", "rtl_model", name, NULL);
    return installed_path(path, error);
}

void append_verilator_argument(GString *list, const char *argument)
{
    g_autoptr(GString) escaped = g_string_new(argument);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_append_printf(list, "\"%s\"\n", escaped->str);
}

static char *key_so_far(const GChecksum *sum)
{
    g_autoptr(GChecksum) copy = g_checksum_copy(sum);
    return g_strndup(g_checksum_get_string(copy), KEY_LENGTH);
}

char *workshop_entry(const workshop *w)
{
    g_autofree char *key = key_so_far(w->sum);
    return g_strconcat(key, ".so", NULL);
}

bool workshop_plan(workshop *w, const char *verilator_flags, const char *bridge, GError **error)
{
    g_autofree char *bridge_folder = shared_folder("bridge", error);
    w->bridge = bridge_folder ? snapshot_take(bridge_folder, error) : NULL;
    if (!w->bridge || !tool_check_installed("verilator", error))
        return false;
    g_autoptr(GString) version = g_string_new(NULL);
    if (!tool_run((const char *[]){"verilator", "--version", NULL}, NULL, version))
        return input_error(error, NULL, 0, "verilator does not run: %s", g_strchomp(version->str));
    w->verilate = g_strjoin(" ", flags.verilator, flags.verilator_tuning, verilator_flags,
                            "-f sources.f", NULL);
    w->make = g_strconcat(flags.make, " ", flags.make_tuning, " BRIDGE=", bridge, NULL);

    w->sum = g_checksum_new(G_CHECKSUM_SHA256);
    const char *after_warnings = g_strrstr(version->str, "Verilator ");
    hash_text(w->sum, after_warnings ? after_warnings : version->str);
    hash_text(w->sum, w->verilate);
    hash_text(w->sum, w->make);
    snapshot_hash(w->bridge, w->sum);
    w->runtime_key = key_so_far(w->sum);
    w->cache = cache_folder_open(error);
    return w->cache;
}

bool workshop_open(workshop *w, const char *name, GError **error)
{
    w->path = cache_make_workshop(w->cache, name, error);
    return w->path;
}

static bool write_bytes(const workshop *w, const char *name, const char *contents, size_t size,
                        GError **error)
{
    g_autofree char *path = g_build_filename(w->path, name, NULL);
    return g_file_set_contents(path, contents, (gssize)size, error);
}

bool workshop_write(const workshop *w, const char *name, const char *text, GError **error)
{
    return write_bytes(w, name, text, strlen(text), error);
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

static bool run_step(const workshop *w, const char *command, const char *inside,
                     const char *failure, GError **error)
{
    g_auto(GStrv) arguments = g_strsplit(command, " ", 0);
    g_autofree char *folder = g_build_filename(w->path, inside, NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    if (tool_run((const char *const *)arguments, folder, output))
        return true;
    if (is_interrupted())
        return input_error(error, NULL, 0, "the build was interrupted");
    g_autofree char *errors = errors_in(g_strdelimit(output->str, "\t", ' '));
    g_set_error(error, TOOL_ERROR, 0, "%s:\n%s", failure, errors);
    return false;
}

bool workshop_verilate(const workshop *w, GError **error)
{
    return run_step(w, w->verilate, ".", "the RTL does not compile", error);
}

static bool keep(const workshop *w, const char *object, const char *entry, GError **error)
{
    g_autofree char *path = g_build_filename(w->path, "objects", object, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    g_autoptr(GBytes) contents = file ? g_mapped_file_get_bytes(file) : NULL;
    return contents && cache_store(w->cache, entry, contents, error);
}

/* Returns whether the cache had it. Make then finds it up to date. */
static bool reuse(const workshop *w, const char *object, const char *entry)
{
    g_autoptr(GBytes) contents = cache_load(w->cache, entry);
    g_autofree char *name = g_build_filename("objects", object, NULL);
    return contents &&
           write_bytes(w, name, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), NULL);
}

static bool make(const workshop *w, GError **error)
{
    char *missing[G_N_ELEMENTS(runtime_objects)];
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_objects); i++) {
        missing[i] = g_strconcat(w->runtime_key, "-", runtime_objects[i], NULL);
        if (reuse(w, runtime_objects[i], missing[i]))
            g_clear_pointer(&missing[i], g_free);
    }
    g_autofree char *command = g_strdup_printf("%s -j%u", w->make, g_get_num_processors());
    const bool made = run_step(w, command, "objects", "Verilator's C++ does not compile", error);
    for (size_t i = 0; i < G_N_ELEMENTS(runtime_objects); i++) {
        if (made && missing[i])
            keep(w, runtime_objects[i], missing[i], NULL); /* not every model has them all */
        g_free(missing[i]);
    }
    return made;
}

bool workshop_compile(const workshop *w, GError **error)
{
    g_autofree char *bridge = g_build_filename(w->path, "bridge", NULL);
    g_autofree char *entry = workshop_entry(w);
    return snapshot_write(w->bridge, bridge, error) && make(w, error) &&
           keep(w, "model.so", entry, error);
}

static bool is_cached(const workshop *w, const char *entry)
{
    g_autoptr(GBytes) library = cache_load(w->cache, entry);
    return library;
}

char *workshop_library(workshop *w, bool (*build)(void *context, GError **error), void *context,
                       GError **error)
{
    g_autofree char *entry = workshop_entry(w);
    if (!is_cached(w, entry)) {
        const int lock = cache_lock(w->cache, entry, error);
        if (lock < 0)
            return NULL;
        const bool built =
            is_cached(w, entry) || (tool_check_installed("make", error) &&
                                    tool_check_installed("g++", error) && build(context, error));
        workshop_close(w);
        close(lock);
        cache_trim(w->cache);
        if (!built)
            return NULL;
    }
    return g_build_filename(w->cache, entry, NULL);
}
