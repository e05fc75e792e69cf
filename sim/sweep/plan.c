#include "sim/sweep/plan.h"

#include <string.h>

#include "sim/cli/commands.h"
#include "sim/sweep/keys.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

enum { LOST_VALUES_PRINTED = 5 };

typedef struct {
    sweep *sweep;
    const study *asked;
    GHashTable *presets;  /* to the gpu_config that each gives, so that its file is read once */
    GHashTable *refusals; /* of each value; NULL once a combination with it was possible */
} planner;

static bool apply_value(const planner *pl, const char *key, char *value, options *run,
                        GPtrArray *settings, GError **error)
{
    const bool is_preset = g_str_equal(key, PRESET_KEY);
    const gpu_config *known = is_preset ? g_hash_table_lookup(pl->presets, value) : NULL;
    if (known)
        run->config = *known;
    else if (!key_apply(key, value, run, settings, error))
        return false;
    else if (is_preset)
        g_hash_table_insert(pl->presets, value, g_memdup2(&run->config, sizeof run->config));
    return true;
}

static bool blame_combination(const GPtrArray *axes, const uint32_t *indices, GError **error)
{
    for (guint i = axes->len; i-- > 0;) {
        const axis *a = axes->pdata[i];
        g_prefix_error(error, "%s%s=%s%s", i ? "" : "with ", a->key,
                       (const char *)a->values->pdata[indices[i]], i + 1 < axes->len ? ", " : ": ");
    }
    return false;
}

static bool add_combination(const planner *pl, const char *path, const uint32_t *indices,
                            GError **error)
{
    const GPtrArray *axes = pl->asked->axes;
    options run = pl->asked->base;
    run.input = path;
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < pl->asked->settings->len; i++)
        g_ptr_array_add(settings, g_strdup(pl->asked->settings->pdata[i]));
    for (guint i = 0; i < axes->len; i++) {
        const axis *a = axes->pdata[i];
        if (!apply_value(pl, a->key, a->values->pdata[indices[i]], &run, settings, error))
            return false;
    }
    point *p = finish_options(&run_command, &run, settings, error)
                   ? sweep_add(pl->sweep, &run, error)
                   : NULL;
    if (!p)
        return blame_combination(axes, indices, error);
    for (guint i = 0; i < axes->len; i++) {
        const axis *a = axes->pdata[i];
        json_object_set_new(p->values, a->key,
                            key_value_json(a->key, a->values->pdata[indices[i]]));
    }
    return true;
}

static void note_outcome(const planner *pl, const uint32_t *indices, const GError *refusal)
{
    for (guint i = 0; i < pl->asked->axes->len; i++) {
        char *value = ((const axis *)pl->asked->axes->pdata[i])->values->pdata[indices[i]];
        if (!refusal || !g_hash_table_contains(pl->refusals, value))
            g_hash_table_insert(pl->refusals, value, refusal ? g_strdup(refusal->message) : NULL);
    }
}

/* A value that no point has may be a slip of the keyboard, which a bare count would hide. */
static void print_lost_values(const planner *pl)
{
    for (guint i = 0, printed = 0; i < pl->asked->axes->len; i++) {
        const axis *a = pl->asked->axes->pdata[i];
        for (guint v = 0; v < a->values->len; v++) {
            const char *value = a->values->pdata[v];
            const char *refusal = g_hash_table_lookup(pl->refusals, value);
            if (!refusal || printed++ >= LOST_VALUES_PRINTED)
                continue;
            g_autofree char *line =
                g_strdup_printf("every point of %s=%s, as %s", a->key, value, refusal);
            g_autofree char *printable = printable_text(line, false);
            print_row(stdout, SWEEP_LABEL_WIDTH, "Left out", "%s", printable);
        }
    }
}

/* If no combination at all is possible, the fault is not in a combination. */
static bool add_input(const planner *pl, const char *path, const GPtrArray *combinations,
                      GError **error)
{
    if (path && !file_check_exists(path, error))
        return false;
    g_autoptr(GError) first = NULL;
    guint refused = 0;
    for (guint i = 0; i < combinations->len; i++) {
        g_autoptr(GError) cause = NULL;
        const bool possible = add_combination(pl, path, combinations->pdata[i], &cause);
        note_outcome(pl, combinations->pdata[i], cause);
        if (!possible && !refused++)
            first = g_steal_pointer(&cause);
        if (refused && !pl->asked->skip_impossible)
            break;
    }
    pl->sweep->impossible += refused;
    if (!refused || (pl->asked->skip_impossible && refused < combinations->len))
        return true;
    if (strstr(first->message, "key 'inputs'") || strstr(first->message, "key 'vary'"))
        return input_error(error, path, 0, "is a study, not a scene: put --study before it");
    g_propagate_error(error, g_steal_pointer(&first));
    return false;
}

bool plan_combinations(sweep *s, const study *asked, GError **error)
{
    for (guint i = 0; i < asked->axes->len; i++)
        if (!axis_check(asked->axes->pdata[i], &asked->base, error))
            return false;
    g_autoptr(GHashTable) presets = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) refusals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const planner pl = {s, asked, presets, refusals};
    g_autoptr(GPtrArray) combinations =
        space_combinations(asked->axes, asked->sample, asked->base.cosim.seed);
    for (guint i = 0; i < asked->inputs->len; i++)
        if (!add_input(&pl, asked->inputs->pdata[i], combinations, error))
            return false;
    print_lost_values(&pl);
    return true;
}
