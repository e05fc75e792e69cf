#include "sim/sweep/results.h"

#include <string.h>

#include "sim/report/stats_file.h"

static json_t *member(const json_t *object, const char *group, const char *key)
{
    return json_object_get(json_object_get(object, group), key);
}

const char *kind_of_unit(const char *unit)
{
    for (size_t g = 0; g < config_group_count(); g++) {
        const char *group = config_group(g)->name;
        const char *copy = g_str_has_prefix(unit, group) ? unit + strlen(group) : NULL;
        if (copy && !copy[strspn(copy, "_" G_CSET_DIGITS)])
            return group;
    }
    return unit;
}

static void add_to(json_t *object, const char *key, const json_t *number)
{
    const json_int_t before = json_integer_value(json_object_get(object, key));
    json_object_set_new(object, key, json_integer(before + json_integer_value(number)));
}

/* Any pair of counters X_hits and X_misses gives a rate, over all copies of its unit. */
static void count_lookups(const char *unit, json_t *counters, json_t *hits, json_t *lookups)
{
    const char *counter;
    json_t *count;
    json_object_foreach (counters, counter, count) {
        if (!g_str_has_suffix(counter, "hits"))
            continue;
        g_autofree char *stem = g_strndup(counter, strlen(counter) - strlen("hits"));
        g_autofree char *opposite = g_strconcat(stem, "misses", NULL);
        const json_t *misses = json_object_get(counters, opposite);
        if (!misses)
            continue;
        g_autofree char *name = g_strconcat(
            kind_of_unit(unit), "_", g_str_equal(stem, "cache_") ? "" : stem, "hit_rate", NULL);
        add_to(hits, name, count);
        add_to(lookups, name, count);
        add_to(lookups, name, misses);
    }
}

static void add_hit_rates(json_t *results, json_t *units)
{
    g_autoptr(json_t) hits = json_object(), lookups = json_object();
    const char *name;
    json_t *item;
    json_object_foreach (units, name, item)
        count_lookups(name, item, hits, lookups);
    json_object_foreach (lookups, name, item) {
        const double all = json_number_value(item);
        const double found = json_number_value(json_object_get(hits, name));
        json_object_set_new(results, name, all ? json_real(found / all) : json_null());
    }
}

static json_t *results_of(const json_t *stats)
{
    const json_int_t cycles = json_integer_value(json_object_get(stats, "cycles"));
    const json_int_t frames = (json_int_t)json_array_size(json_object_get(stats, "frames"));
    const double mhz =
        json_number_value(member(json_object_get(stats, "config"), "gpu", "clock_mhz"));
    json_t *results = json_pack("{sI sI}", "cycles", cycles, "frames", frames);
    json_object_set_new(results, "fps",
                        cycles ? json_real(1e6 * mhz * frames / cycles) : json_null());
    json_object_set(results, "bottleneck", json_object_get(stats, "bottleneck"));
    json_object_set(results, "dram_read_bytes", member(stats, "memory", "dram_read_bytes"));
    json_object_set(results, "dram_write_bytes", member(stats, "memory", "dram_write_bytes"));
    add_hit_rates(results, json_object_get(stats, "units"));
    json_object_set(results, "area_mm2", member(stats, "estimates", "area_mm2"));
    json_object_set(results, "energy_mj", member(stats, "estimates", "energy_mj"));
    return results;
}

bool point_read_results(const sweep *s, point *p)
{
    if (p->results)
        return true;
    g_autofree char *folder = point_folder(s, p);
    g_autofree char *path = g_build_filename(folder, STATS_FILE_NAME, NULL);
    g_autofree char *text = stats_text_without_draws(path);
    g_autoptr(json_t) stats = text ? json_loads(text, 0, NULL) : NULL;
    if (json_is_false(json_object_get(stats, "partial")))
        p->results = results_of(stats);
    return p->results;
}
