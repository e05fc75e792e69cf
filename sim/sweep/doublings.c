#include "sim/sweep/doublings.h"

#include "pipeline/gpu.h"
#include "sim/cli/commands.h"
#include "sim/report/parameters.h"
#include "sim/sweep/resources.h"
#include "sim/util/text.h"

#define DOUBLED_KEY "doubled"

/* Why the parameter cannot take its doubled value, or NULL. The caller frees it. */
static char *obstacle(gpu_config config, const char *key, uint32_t to)
{
    const param_info *param;
    uint32_t *value = config_find(&config, key, &param);
    if (!*value)
        return g_strdup("there is none to double");
    if (!to)
        return g_strdup("it takes one cycle already");
    g_autofree char *range = param_range_text(param);
    if (!param_accepts(param, to))
        return g_strdup_printf("that would be %u, and the values are %s", to, range);
    *value = to;
    config_conflict conflict;
    return config_check(&config, &conflict) ? NULL : g_strdup(conflict.text);
}

static void consider(const gpu_config *config, const unit_type *unit, size_t index, json_t *members)
{
    const resource_kind kind = resource_kind_of(unit, &unit->params[index]);
    if (kind == NO_RESOURCE)
        return;
    const uint32_t from = config_values(config, unit)[index];
    const uint32_t to = kind == RESOURCE_INTERVAL ? from / 2 : from * 2;
    g_autofree char *key = g_strconcat(unit->name, ".", unit->params[index].name, NULL);
    g_autofree char *reason = obstacle(*config, key, to);
    json_t *entry = json_pack("{ss sI}", "resource", key, "from", (json_int_t)from);
    json_object_set_new(entry, reason ? "reason" : "to",
                        reason ? json_string(reason) : json_integer(to));
    json_array_append_new(json_object_get(members, reason ? "not_doubled" : "doubled"), entry);
}

static bool has_unit(const gpu *g, const unit_type *type)
{
    for (size_t i = 0; i < gpu_unit_count(g); i++)
        if (gpu_unit(g, i).type == type)
            return true;
    return false;
}

static void choose_doublings(const gpu_config *config, json_t *members)
{
    json_object_update_new(
        members, json_pack("{s[s] s[] s[]}", "keys", DOUBLED_KEY, "doubled", "not_doubled"));
    gpu *built = gpu_create(config);
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *unit = config_group(g);
        for (size_t p = 0; p < unit->param_count && has_unit(built, unit); p++)
            consider(config, unit, p, members);
    }
    gpu_destroy(built);
}

/* Without a doubling, the GPU as it is. */
static bool add_doubling(sweep *s, options run, const json_t *doubling, GError **error)
{
    const char *key =
        doubling ? json_string_value(json_object_get(doubling, "resource")) : "nothing";
    if (doubling)
        *config_find(&run.config, key, NULL) = json_integer_value(json_object_get(doubling, "to"));
    const point *p = sweep_add(s, &run, error);
    return p && json_object_set_new(p->values, DOUBLED_KEY, json_string(key)) == 0;
}

bool plan_doublings(sweep *s, const study *asked, json_t *members, GError **error)
{
    options base = asked->base;
    if (!finish_options(&run_command, &base, asked->settings, error))
        return false;
    choose_doublings(&base.config, members);
    const json_t *doublings = json_object_get(members, "doubled");
    for (guint i = 0; i < asked->inputs->len; i++) {
        base.input = asked->inputs->pdata[i];
        for (size_t d = 0; d <= json_array_size(doublings); d++)
            if (!add_doubling(s, base, d ? json_array_get(doublings, d - 1) : NULL, error))
                return false;
    }
    return true;
}

/* Most stages take an item in every cycle, and to name each would hide the others. */
void print_not_doubled(const json_t *members)
{
    g_autoptr(GString) names = g_string_new(NULL);
    size_t i;
    const json_t *entry;
    json_array_foreach (json_object_get(members, "not_doubled"), i, entry) {
        const char *key = json_string_value(json_object_get(entry, "resource"));
        if (!g_str_has_suffix(key, ".interval"))
            g_string_append_printf(names, "%s, ", key);
    }
    print_row(stdout, SWEEP_LABEL_WIDTH, "Not doubled",
              "%s%sany interval of 1; sweep.json says why", names->str, names->len ? "and " : "");
}
