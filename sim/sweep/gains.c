#include "sim/sweep/gains.h"

#include <math.h>

#include "sim/sweep/results.h"
#include "sim/sweep/tables.h"
#include "sim/util/text.h"

enum { GAINS_PRINTED = 8 };
static const double LEAST_GAIN = 1.005;

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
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

static void print_gain(const json_t *gain)
{
    printf("  %.3fx  %-38s %5.0f to %-5.0f ", number_at(gain, "speedup"), text_at(gain, "resource"),
           number_at(gain, "from"), number_at(gain, "to"));
    if (number_at(gain, "area_mm2_added") == 0)
        puts("area not estimated");
    else
        printf("%+9.4f mm2\n", number_at(gain, "area_mm2_added"));
}

static void print_ranking(const char *subject, GPtrArray *gains)
{
    g_ptr_array_sort(gains, best_first);
    g_autofree char *name = printable_text(subject, false);
    printf("\nWhat would help %s\n", name);
    guint rank = 0;
    for (; rank < MIN(gains->len, GAINS_PRINTED); rank++) {
        const json_t *gain = gains->pdata[rank];
        if (number_at(gain, "speedup") < LEAST_GAIN)
            break;
        print_gain(gain);
    }
    if (!rank)
        puts(gains->len ? "  no one doubling gains half a percent" : "  no gain could be measured");
}

static bool is_helped(const char *kind, const GPtrArray *gains)
{
    g_autofree char *prefix = g_strconcat(kind, ".", NULL);
    for (guint i = 0; i < gains->len; i++)
        if (g_str_has_prefix(text_at(gains->pdata[i], "resource"), prefix) &&
            number_at(gains->pdata[i], "speedup") >= LEAST_GAIN)
            return true;
    return false;
}

/* The best gain would otherwise pass for the cure of the bottleneck. */
static void note_unhelped(const point *base, const GPtrArray *gains, json_t *unhelped)
{
    const char *unit = text_at(base->first->results, "bottleneck");
    const char *kind = unit && gains->len ? kind_of_unit(unit) : NULL;
    if (!kind || is_helped(kind, gains))
        return;
    printf("  The bottleneck is %s, but no doubling of its own resources helps.\n", kind);
    json_array_append_new(
        unhelped,
        json_pack("{so ss}", "input", json_any_text(point_input_name(base)), "bottleneck", kind));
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
    json_object_set_new(members, "unhelped", json_array());
    for (size_t base = 0; base < s->points->len; base += stride) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (size_t d = 0; d < count; d++)
            add_unless_null(own, gain_of(s->points->pdata[base], s->points->pdata[base + 1 + d],
                                         json_array_get(doublings, d)));
        print_ranking(point_input_name(s->points->pdata[base]), own);
        note_unhelped(s->points->pdata[base], own, json_object_get(members, "unhelped"));
        g_ptr_array_extend(all, own, NULL, NULL);
    }
    json_object_set_new(members, "gains", take_ranked(all));
    if (s->points->len > stride) {
        for (size_t d = 0; d < count; d++)
            add_unless_null(means, mean_gain(s, json_array_get(doublings, d), d, stride));
        print_ranking("all inputs, by the geometric mean", means);
        json_object_set_new(members, "mean_gains", take_ranked(means));
    }
    putchar('\n');
}
