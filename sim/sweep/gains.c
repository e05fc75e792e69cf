#include "sim/sweep/gains.h"

#include <math.h>

#include "sim/cli/commands.h"
#include "sim/report/parameters.h"
#include "sim/sweep/resources.h"
#include "sim/sweep/tables.h"
#include "sim/util/text.h"

#define DOUBLED_KEY "doubled"

enum { GAINS_PRINTED = 8 };
static const double LEAST_GAIN_PRINTED = 1.005;

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void try_value(gpu_config config, const char *key, uint32_t value, GError **refusal)
{
    *config_find(&config, key, NULL) = value;
    config_conflict conflict;
    if (!config_check(&config, &conflict))
        input_error(refusal, NULL, 0, "%s", conflict.text);
}

static void consider(const gpu_config *config, size_t group, size_t index, json_t *members)
{
    const unit_type *unit = config_group(group);
    const param_info *param = &unit->params[index];
    const resource_kind kind = resource_kind_of(unit, param);
    if (kind == NO_RESOURCE)
        return;
    const uint32_t from = config->values[group][index];
    const uint32_t to = kind == RESOURCE_INTERVAL ? from / 2 : from * 2;
    g_autofree char *key = g_strconcat(unit->name, ".", param->name, NULL);
    g_autofree char *range = param_range_text(param);
    g_autoptr(GError) refusal = NULL;
    if (!from)
        input_error(&refusal, NULL, 0, "there is none to double");
    else if (!param_accepts(param, to))
        input_error(&refusal, NULL, 0, "that would be %u, and the values are %s", to, range);
    else
        try_value(*config, key, to, &refusal);
    json_t *entry = json_pack("{ss sI}", "resource", key, "from", (json_int_t)from);
    json_object_set_new(entry, refusal ? "reason" : "to",
                        refusal ? json_string(refusal->message) : json_integer(to));
    json_array_append_new(json_object_get(members, refusal ? "not_doubled" : "doubled"), entry);
}

static void choose_doublings(const options *base, json_t *members)
{
    json_object_update_new(
        members, json_pack("{s[s] s[] s[]}", "keys", DOUBLED_KEY, "doubled", "not_doubled"));
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            consider(&base->config, g, p, members);
}

/* Without a doubling, the GPU as it is. */
static bool add_doubling(sweep *s, options run, const json_t *doubling, GError **error)
{
    const char *key = doubling ? text_at(doubling, "resource") : "nothing";
    if (doubling)
        *config_find(&run.config, key, NULL) = (uint32_t)number_at(doubling, "to");
    const point *p = sweep_add(s, &run, error);
    return p && json_object_set_new(p->values, DOUBLED_KEY, json_string(key)) == 0;
}

bool plan_doublings(sweep *s, const study *asked, json_t *members, GError **error)
{
    options base = asked->base;
    if (!finish_options(&run_command, &base, asked->settings, error))
        return false;
    choose_doublings(&base, members);
    const json_t *doublings = json_object_get(members, "doubled");
    for (guint i = 0; i < asked->inputs->len; i++) {
        base.input = asked->inputs->pdata[i];
        for (size_t d = 0; d <= json_array_size(doublings); d++)
            if (!add_doubling(s, base, d ? json_array_get(doublings, d - 1) : NULL, error))
                return false;
    }
    return true;
}

/* NULL unless both points have finished. */
static json_t *gain_of(const point *base, const point *doubled, json_t *doubling)
{
    const json_t *before = base->first->results, *after = doubled->first->results;
    if (!number_at(before, "cycles") || !number_at(after, "cycles"))
        return NULL;
    json_t *gain = json_pack("{so}", "input", json_any_text(point_input_name(base)));
    json_object_update(gain, doubling);
    json_object_update_new(
        gain,
        json_pack("{sf sf}", "speedup", number_at(before, "cycles") / number_at(after, "cycles"),
                  "area_mm2_added", number_at(after, "area_mm2") - number_at(before, "area_mm2")));
    return gain;
}

/* Of equal gains, the cheaper comes first. */
static int best_first(const void *a, const void *b)
{
    const json_t *one = *(json_t *const *)a, *other = *(json_t *const *)b;
    double lead = number_at(one, "speedup") - number_at(other, "speedup");
    if (lead == 0)
        lead = number_at(other, "area_mm2_added") - number_at(one, "area_mm2_added");
    return (lead < 0) - (lead > 0);
}

static void print_ranking(const char *subject, GPtrArray *gains)
{
    g_ptr_array_sort(gains, best_first);
    g_autofree char *name = printable_text(subject, false);
    printf("\nWhat would help %s\n", name);
    guint rank = 0;
    for (; rank < MIN(gains->len, GAINS_PRINTED); rank++) {
        const json_t *gain = gains->pdata[rank];
        if (number_at(gain, "speedup") < LEAST_GAIN_PRINTED)
            break;
        printf("  %.3fx  %-38s %5.0f to %-5.0f %+9.4f mm2\n", number_at(gain, "speedup"),
               text_at(gain, "resource"), number_at(gain, "from"), number_at(gain, "to"),
               number_at(gain, "area_mm2_added"));
    }
    if (!rank)
        puts(gains->len ? "  no one doubling gains half a percent" : "  no gain could be measured");
}

static void print_not_doubled(const json_t *refused)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(refused); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               text_at(json_array_get(refused, i), "resource"));
    putchar('\n');
    if (names->len)
        print_row(stdout, SWEEP_LABEL_WIDTH, "Not doubled",
                  "these cannot be configured, and sweep.json says why: %s", names->str);
}

/* The geometric mean over the inputs, if each has a gain. */
static json_t *mean_gain(const sweep *s, json_t *doubling, size_t index, size_t stride)
{
    g_autoptr(json_t) mean = NULL;
    double sum = 0;
    for (size_t base = 0; base < s->points->len; base += stride) {
        json_decref(mean);
        mean = gain_of(s->points->pdata[base], s->points->pdata[base + 1 + index], doubling);
        if (!mean)
            return NULL;
        sum += log(number_at(mean, "speedup"));
    }
    json_object_del(mean, "input");
    json_object_set_new(mean, "speedup", json_real(exp(sum * stride / s->points->len)));
    return g_steal_pointer(&mean);
}

static json_t *take_ranked(GPtrArray *gains)
{
    g_ptr_array_sort(gains, best_first);
    json_t *list = json_array();
    for (guint i = 0; i < gains->len; i++)
        json_array_append_new(list, gains->pdata[i]);
    return list;
}

static void add_unless_null(GPtrArray *gains, json_t *gain)
{
    if (gain)
        g_ptr_array_add(gains, gain);
}

void rank_gains(const sweep *s, json_t *members)
{
    const json_t *doublings = json_object_get(members, "doubled");
    const size_t count = json_array_size(doublings), stride = count + 1;
    g_autoptr(GPtrArray) all = g_ptr_array_new(), means = g_ptr_array_new();
    for (size_t base = 0; base < s->points->len; base += stride) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t d = 0; d < count; d++)
            add_unless_null(own, gain_of(s->points->pdata[base], s->points->pdata[base + 1 + d],
                                         json_array_get(doublings, d)));
        print_ranking(point_input_name(s->points->pdata[base]), own);
        g_ptr_array_extend(all, own, NULL, NULL);
    }
    json_object_set_new(members, "gains", take_ranked(all));
    if (s->points->len > stride) {
        for (size_t d = 0; d < count; d++)
            add_unless_null(means, mean_gain(s, json_array_get(doublings, d), d, stride));
        print_ranking("all inputs, by the geometric mean", means);
        json_object_set_new(members, "mean_gains", take_ranked(means));
    }
    print_not_doubled(json_object_get(members, "not_doubled"));
}
