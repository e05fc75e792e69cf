#include "sim/sweep/space.h"

#include <inttypes.h>
#include <string.h>

#include "pipeline/config.h"

axis *axis_new(const char *key, bool follows)
{
    axis *a = g_new(axis, 1);
    *a = (axis){g_strstrip(g_strdup(key)), g_ptr_array_new_with_free_func(g_free), follows};
    return a;
}

void axis_free(axis *a)
{
    g_free(a->key);
    g_ptr_array_unref(a->values);
    g_free(a);
}

static bool takes_powers_of_two(const char *key)
{
    gpu_config config = config_default();
    const param_info *param;
    return config_find(&config, key, &param) && param->kind == PARAM_POWER_OF_TWO;
}

static int64_t matched_number(const GMatchInfo *match, int group, int64_t otherwise)
{
    g_autofree char *text = g_match_info_fetch(match, group);
    return text && *text ? g_ascii_strtoll(text, NULL, 10) : otherwise;
}

static bool add_range(axis *a, const GMatchInfo *range, GError **error)
{
    const char *text = g_match_info_get_string(range);
    const bool doubles = !strchr(text, ':') && takes_powers_of_two(a->key);
    const int64_t first = matched_number(range, 1, 0), last = matched_number(range, 2, 0);
    const int64_t factor = matched_number(range, 3, doubles ? 2 : 1);
    const int64_t step = matched_number(range, 4, doubles || strchr(text, 'x') ? 0 : 1);
    if (first > last || first * factor + step <= first)
        return input_error(error, a->key, 0, "the range '%s' does not rise to its end", text);
    for (int64_t value = first; value <= last; value = value * factor + step) {
        if (a->values->len == MAX_SWEEP_POINTS)
            return input_error(error, a->key, 0, "more than %d values; give '%s' a step",
                               MAX_SWEEP_POINTS, text);
        g_ptr_array_add(a->values, g_strdup_printf("%" PRId64, value));
    }
    return true;
}

bool axis_add(axis *a, const char *text, GError **error)
{
    g_autofree char *value = g_strstrip(g_strdup(text));
    if (!*value)
        return input_error(error, a->key, 0, "a value is empty");
    g_autoptr(GRegex) range = g_regex_new(
        "^(-?\\d{1,10})\\.\\.(-?\\d{1,10})(?::x(\\d{1,8})|:(\\d{1,10}))?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(range, value, 0, &match))
        return add_range(a, match, error);
    g_ptr_array_add(a->values, g_steal_pointer(&value));
    return true;
}

static size_t length_of_value(const char *list)
{
    size_t length = 0;
    int depth = 0;
    for (bool quoted = false; list[length] && (list[length] != ',' || depth || quoted); length++) {
        const char c = list[length];
        quoted ^= c == '"';
        if (!quoted)
            depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
    return length;
}

bool axis_add_list(axis *a, const char *list, GError **error)
{
    do {
        g_autofree char *value = g_strndup(list, length_of_value(list));
        if (!axis_add(a, value, error))
            return false;
        list += strlen(value);
    } while (*list++);
    return true;
}

double space_size(const GPtrArray *axes)
{
    double size = 1;
    for (guint i = 0; i < axes->len; i++) {
        const axis *a = axes->pdata[i];
        size *= a->follows ? 1 : a->values->len;
    }
    return size;
}

static uint32_t *grid_combination(const GPtrArray *axes, uint32_t number)
{
    uint32_t *indices = g_new(uint32_t, axes->len + 1);
    for (guint i = axes->len; i-- > 0;) {
        const axis *a = axes->pdata[i];
        indices[i] = number % a->values->len;
        number /= a->follows ? 1 : a->values->len;
    }
    return indices;
}

static uint32_t *random_combination(const GPtrArray *axes, GRand *random)
{
    uint32_t *indices = g_new(uint32_t, axes->len + 1);
    for (guint i = 0; i < axes->len; i++) {
        const axis *a = axes->pdata[i];
        indices[i] = i && a->follows ? indices[i - 1]
                                     : (uint32_t)g_rand_int_range(random, 0, a->values->len);
    }
    return indices;
}

static int in_grid_order(const void *a, const void *b, void *axes)
{
    const uint32_t *one = a, *other = b;
    for (guint i = 0; i < ((const GPtrArray *)axes)->len; i++)
        if (one[i] != other[i])
            return one[i] < other[i] ? -1 : 1;
    return 0;
}

static gboolean append_key(void *key, void *value, void *array)
{
    (void)value;
    g_ptr_array_add(array, key);
    return false;
}

static void add_sample(GPtrArray *combinations, const GPtrArray *axes, uint64_t count,
                       uint64_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed_array((guint32[]){seed, seed >> 32}, 2);
    g_autoptr(GTree) drawn = g_tree_new_with_data(in_grid_order, (void *)axes);
    while ((uint64_t)g_tree_nnodes(drawn) < count) {
        uint32_t *indices = random_combination(axes, random);
        if (g_tree_lookup(drawn, indices))
            g_free(indices);
        else
            g_tree_insert(drawn, indices, indices);
    }
    g_tree_foreach(drawn, append_key, combinations);
}

GPtrArray *space_combinations(const GPtrArray *axes, uint64_t sample, uint64_t seed)
{
    GPtrArray *combinations = g_ptr_array_new_with_free_func(g_free);
    const double size = space_size(axes);
    if (sample && sample < size)
        add_sample(combinations, axes, sample, seed);
    else
        for (uint32_t number = 0; number < size; number++)
            g_ptr_array_add(combinations, grid_combination(axes, number));
    return combinations;
}
