#include "sim/diff/changes.h"

#include <string.h>

static void clear_value_change(void *change)
{
    g_free(((value_change *)change)->name);
}

static GArray *new_value_changes(void)
{
    GArray *changes = g_array_new(false, false, sizeof(value_change));
    g_array_set_clear_func(changes, clear_value_change);
    return changes;
}

static void compare_objects(GArray *changes, const char *prefix, json_t *a, json_t *b);

static void compare_member(GArray *changes, const char *prefix, const char *key, json_t *a,
                           json_t *b)
{
    json_t *in_a = json_object_get(a, key), *in_b = json_object_get(b, key);
    if (json_is_object(in_a) || json_is_object(in_b)) {
        g_autofree char *inner = g_strconcat(prefix, key, ".", NULL);
        compare_objects(changes, inner, in_a, in_b);
    } else if ((in_a || in_b) && !json_equal(in_a, in_b)) {
        const value_change change = {g_strconcat(prefix, key, NULL), {in_a, in_b}};
        g_array_append_val(changes, change);
    }
}

static void compare_objects(GArray *changes, const char *prefix, json_t *a, json_t *b)
{
    const char *key;
    json_t *unused;
    json_object_foreach (a, key, unused)
        compare_member(changes, prefix, key, a, b);
    json_object_foreach (b, key, unused)
        if (!json_object_get(a, key))
            compare_member(changes, prefix, key, a, b);
}

static GArray *compare_members(const char *const *keys, json_t *a, json_t *b)
{
    GArray *changes = new_value_changes();
    for (; *keys; keys++)
        compare_member(changes, "", *keys, a, b);
    return changes;
}

/* A table has a member for each unit. */
static GArray *compare_common_units(const char *table, json_t *a, json_t *b)
{
    GArray *changes = new_value_changes();
    json_t *in_a = json_object_get(a, table), *in_b = json_object_get(b, table);
    g_autofree char *prefix = g_strconcat(table, ".", NULL);
    const char *name;
    json_t *unused;
    json_object_foreach (in_a, name, unused)
        if (json_object_get(in_b, name))
            compare_member(changes, prefix, name, in_a, in_b);
    return changes;
}

static GPtrArray *lone_units(const saved_run *run, const saved_run *other)
{
    GPtrArray *names = g_ptr_array_new();
    const char *name;
    json_t *unused;
    json_object_foreach (json_object_get(run->members, "units"), name, unused)
        if (!json_object_get(json_object_get(other->members, "units"), name))
            g_ptr_array_add(names, (void *)name);
    return names;
}

const saved_work *changed_work(const work_change *change)
{
    return change->work[SIDE_A] ? change->work[SIDE_A] : change->work[SIDE_B];
}

int64_t work_counter(const work_change *change, int side, saved_counter counter)
{
    return change->work[side] ? change->work[side]->counters[counter] : NOT_COUNTED;
}

static bool differs_before(const work_change *change, saved_counter end)
{
    const saved_work *a = change->work[SIDE_A], *b = change->work[SIDE_B];
    return !a || !b || memcmp(a->counters, b->counters, end * sizeof *a->counters) != 0;
}

bool does_other_work(const work_change *change)
{
    return differs_before(change, SAVED_CYCLES);
}

static int order_of(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int by_identity(const void *first, const void *second)
{
    const saved_work *a = *(const saved_work *const *)first;
    const saved_work *b = *(const saved_work *const *)second;
    return a->frame != b->frame ? order_of(a->frame, b->frame) : strcmp(a->name, b->name);
}

static int by_place(const void *first, const void *second)
{
    const saved_work *a = changed_work(first), *b = changed_work(second);
    return a->frame != b->frame ? order_of(a->frame, b->frame) : order_of(a->index, b->index);
}

/* Ends in NULL. The sort is stable, so draws of one name keep their order. */
static GPtrArray *sorted_work(const GArray *list, uint32_t frame)
{
    GPtrArray *sorted = g_ptr_array_new();
    for (guint i = 0; i < list->len; i++) {
        saved_work *work = &g_array_index(list, saved_work, i);
        if (frame == EVERY_FRAME || work->frame == frame)
            g_ptr_array_add(sorted, work);
    }
    g_ptr_array_sort(sorted, by_identity);
    g_ptr_array_add(sorted, NULL);
    return sorted;
}

static work_changes compare_work(const GArray *list_a, const GArray *list_b, uint32_t frame)
{
    g_autoptr(GPtrArray) sorted_a = sorted_work(list_a, frame);
    g_autoptr(GPtrArray) sorted_b = sorted_work(list_b, frame);
    work_changes result = {g_array_new(false, false, sizeof(work_change)), 0};
    for (void **a = sorted_a->pdata, **b = sorted_b->pdata; *a || *b; result.count++) {
        const int order = *a && *b ? by_identity(a, b) : !*a - !*b;
        const work_change pair = {{order <= 0 ? *a++ : NULL, order >= 0 ? *b++ : NULL}};
        if (differs_before(&pair, SAVED_COUNTERS))
            g_array_append_val(result.changes, pair);
    }
    g_array_sort(result.changes, by_place);
    return result;
}

run_changes *compare_runs(const saved_run *a, const saved_run *b, uint32_t frame)
{
    static const char *const settings[] = {"rastrum_version", "input",     "width",
                                           "height",          "materials", "first_frame",
                                           "warmup_frames",   "scene",     NULL};
    static const char *const totals[] = {"cycles",   "bottleneck", "culled_draws",
                                         "pipeline", "memory",     NULL};
    run_changes *changes = g_new(run_changes, 1);
    *changes = (run_changes){
        .settings = compare_members(settings, a->members, b->members),
        .totals = compare_members(totals, a->members, b->members),
        .units = compare_common_units("units", a->members, b->members),
        .links = compare_common_units("links", a->members, b->members),
        .lone_units = {lone_units(a, b), lone_units(b, a)},
        .frames = compare_work(a->frames, b->frames, frame),
        .draws = compare_work(a->draws, b->draws, frame),
    };
    compare_objects(changes->settings, "", json_object_get(a->members, "config"),
                    json_object_get(b->members, "config"));
    return changes;
}

void run_changes_free(run_changes *changes)
{
    if (!changes)
        return;
    GArray *arrays[] = {changes->settings, changes->totals,         changes->units,
                        changes->links,    changes->frames.changes, changes->draws.changes};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    for (int side = 0; side < SIDES; side++)
        g_ptr_array_unref(changes->lone_units[side]);
    g_free(changes);
}
