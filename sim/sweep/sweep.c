#include "sim/sweep/sweep.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "sim/cli/command_line.h"
#include "sim/cli/commands.h"
#include "sim/cli/open_input.h"
#include "sim/cli/run.h"
#include "sim/cosim/snapshot.h"
#include "sim/estimate/estimate.h"
#include "sim/scene/assets.h"
#include "sim/sweep/build_id.h"
#include "sim/util/file.h"

/* A fork takes longer the more memory there is, and a sample may have a workload for each point. */
enum { MAX_OPENED_WORKLOADS = 64 };

static void free_point(void *item)
{
    point *p = item;
    g_free(p->path);
    g_strfreev(p->words);
    json_decref(p->values);
    json_decref(p->results);
    g_free(p->error);
    g_free(p);
}

static void free_workload(void *item)
{
    workload *w = item;
    g_free(w->digest);
    g_clear_pointer(&w->opened, input_free);
    g_free(w);
}

sweep *sweep_new(const char *folder)
{
    sweep *s = g_new(sweep, 1);
    *s = (sweep){.folder = folder,
                 .points = g_ptr_array_new_with_free_func(free_point),
                 .lock = -1,
                 .store = assets_new(),
                 .simulator = g_checksum_new(G_CHECKSUM_SHA256),
                 .workloads = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_workload),
                 .by_id = g_hash_table_new(g_str_hash, g_str_equal)};
    return s;
}

void sweep_free(sweep *s)
{
    if (s->lock >= 0)
        close(s->lock);
    g_hash_table_unref(s->by_id);
    g_hash_table_unref(s->workloads);
    g_checksum_free(s->simulator);
    g_clear_pointer(&s->coefficients, coefficients_free);
    assets_unref(s->store);
    g_ptr_array_unref(s->points);
    g_free(s);
}

static bool load_simulator(sweep *s, const options *run, GError **error)
{
    g_checksum_reset(s->simulator);
    if (!add_build_id(s->simulator, error))
        return false;
    file_watch_reads(s->simulator);
    s->coefficients = coefficients_load(run->coefficients, error);
    file_watch_reads(NULL);
    return s->coefficients;
}

static input *open_from_store(const sweep *s, options run, char **digest, GError **error)
{
    g_autoptr(GChecksum) files = g_checksum_new(G_CHECKSUM_SHA256);
    run.store = s->store;
    assets_watch_files(s->store, files);
    input *in = open_input(&run, error);
    assets_watch_files(s->store, NULL);
    *digest = in ? g_strdup(g_checksum_get_string(files)) : NULL;
    return in;
}

static char *workload_key(const options *run)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    add_input_options(builder, run);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return g_string_free(command_line_of("run", run->input, words), false);
}

static const workload *load_workload(sweep *s, const options *run, GError **error)
{
    g_autofree char *key = workload_key(run);
    const workload *known = g_hash_table_lookup(s->workloads, key);
    if (known)
        return known;
    options lasting = *run;
    lasting.input = assets_keep_text(s->store, run->input);
    workload w;
    if (!(w.opened = open_from_store(s, lasting, &w.digest, error)))
        return NULL;
    if (g_hash_table_size(s->workloads) >= MAX_OPENED_WORKLOADS)
        g_clear_pointer(&w.opened, input_free);
    workload *kept = g_memdup2(&w, sizeof w);
    g_hash_table_insert(s->workloads, g_steal_pointer(&key), kept);
    return kept;
}

/* The input's own name counts, as a model's draws take it. Its folder does not. */
static void identify(const sweep *s, point *p)
{
    g_autoptr(GChecksum) sum = g_checksum_copy(s->simulator);
    g_autofree char *name = g_path_get_basename(point_input_name(p));
    hash_text(sum, name);
    hash_text(sum, p->workload->digest);
    for (char **word = p->words; *word; word++)
        if (g_str_equal(*word, "--coefficients")) /* known by content, so the path is skipped */
            word++;
        else
            hash_text(sum, *word);
    g_strlcpy(p->id, g_checksum_get_string(sum), sizeof p->id);
}

static GStrv words_of(const options *run)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    add_simulation_options(words, run);
    g_autofree char *limit = g_strdup_printf("%" PRIu64, run->max_cycles);
    if (run->max_cycles != UINT64_MAX)
        g_strv_builder_add_many(words, "--max-cycles", limit, NULL);
    if (run->coefficients)
        g_strv_builder_add_many(words, "--coefficients", run->coefficients, NULL);
    if (run->no_images)
        g_strv_builder_add(words, "--no-images");
    return g_strv_builder_end(words);
}

point *sweep_add(sweep *s, const options *run, GError **error)
{
    const workload *w =
        s->coefficients || load_simulator(s, run, error) ? load_workload(s, run, error) : NULL;
    if (!w)
        return NULL;
    point *p = g_new(point, 1);
    *p = (point){.path = g_strdup(run->input),
                 .words = words_of(run),
                 .workload = w,
                 .values = json_object()};
    identify(s, p);
    if (!(p->first = g_hash_table_lookup(s->by_id, p->id)))
        g_hash_table_insert(s->by_id, p->id, p->first = p);
    g_ptr_array_add(s->points, p);
    return p;
}

char *point_folder(const sweep *s, const point *p)
{
    return g_build_filename(s->folder, POINTS_FOLDER, p->id, NULL);
}

bool parse_point(const char *path, char **words, options *run, GError **error)
{
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    g_ptr_array_add(argv, "run");
    for (; *words; words++)
        g_ptr_array_add(argv, *words);
    g_ptr_array_add(argv, NULL);
    const bool parsed =
        parse_options(&run_command, (int)argv->len - 1, (char **)argv->pdata, run, error);
    run->input = path;
    return parsed;
}

/* The store finds a file by its real path, which a symbolic link may have changed since. */
static input *build_input(const sweep *s, const point *p, const options *run, GError **error)
{
    g_autofree char *digest = NULL;
    g_autoptr(input) in = open_from_store(s, *run, &digest, error);
    if (!in || g_str_equal(digest, p->workload->digest))
        return g_steal_pointer(&in);
    input_error(error, p->path, 0, "a file that it uses has changed since the sweep began");
    return NULL;
}

bool point_run(const sweep *s, const point *p, GError **error)
{
    options given;
    if (!parse_point(p->path, p->words, &given, error))
        return false;
    given.loaded_coefficients = s->coefficients;
    input *in = p->workload->opened ? p->workload->opened : build_input(s, p, &given, error);
    g_autofree char *folder = point_folder(s, p);
    g_autoptr(gpu_run) run = in ? gpu_run_open(&given, folder, false, error) : NULL;
    return run && gpu_run_play(run, in, (command_tap){0}, stdout, error);
}
