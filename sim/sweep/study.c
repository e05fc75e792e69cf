#include "sim/sweep/study.h"

#include <string.h>

#include "sim/cli/commands.h"

enum { MAX_JOBS = 4096 };

void study_free(study *s)
{
    g_ptr_array_unref(s->inputs);
    g_ptr_array_unref(s->axes);
    g_ptr_array_unref(s->settings);
    g_ptr_array_unref(s->sbatch_options);
    g_string_chunk_free(s->strings);
    g_free(s);
}

axis *study_add_axis(study *s, const char *key, bool follows)
{
    axis *a = axis_new(key, follows);
    g_ptr_array_add(s->axes, a);
    return a;
}

static bool take_axis(study *s, const char *text, bool follows, GError **error)
{
    const char *option = follows ? "--with" : "--vary";
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (g_strv_length(sides) != 2 || !*sides[0] || !g_utf8_validate(text, -1, NULL))
        return input_error(error, option, 0, "expected KEY=A,B,C, found '%s'", text);
    if (follows && !s->axes->len)
        return input_error(error, option, 0, "needs a --vary before it");
    return axis_add_list(study_add_axis(s, sides[0], follows), sides[1], error);
}

bool study_take(study *s, argument taken, GError **error)
{
    switch (taken.key) {
    case ARGP_KEY_ARG:
        g_ptr_array_add(s->inputs, taken.value);
        return *taken.value || input_error(error, NULL, 0, "an input's name is empty");
    case OPTION_VARY:
    case OPTION_WITH:
        return take_axis(s, taken.value, taken.key == OPTION_WITH, error);
    case OPTION_JOBS:
        return parse_count("-j", taken.value, MAX_JOBS, &s->jobs, error);
    case OPTION_SAMPLE:
        return parse_count("--sample", taken.value, MAX_SWEEP_POINTS, &s->sample, error);
    case OPTION_TASKS:
        return parse_count("--tasks", taken.value, MAX_SWEEP_POINTS, &s->tasks, error);
    case OPTION_SKIP_IMPOSSIBLE:
        return s->skip_impossible = true;
    case OPTION_WHAT_WOULD_HELP:
        return s->what_would_help = true;
    case OPTION_SLURM:
        return s->slurm = true;
    case OPTION_IMAGES:
        s->base.no_images = false;
        return true;
    case OPTION_SBATCH:
        g_ptr_array_add(s->sbatch_options, taken.value);
        return taken.value[0] == '-' ||
               input_error(error, "--sbatch", 0, "expected an option such as --time=30, found '%s'",
                           taken.value);
    case OPTION_SLURM_TASK:
        s->job_folder = taken.value;
        return true;
    case OPTION_STUDY:
        return true;
    default:
        return take_argument(&run_command, taken, &s->base, s->settings, error);
    }
}

static bool check_axis(const GPtrArray *axes, guint index, GError **error)
{
    const axis *a = axes->pdata[index];
    for (guint i = 0; i < index; i++)
        if (g_str_equal(((const axis *)axes->pdata[i])->key, a->key))
            return input_error(error, a->key, 0, "is varied twice");
    const axis *leader = axes->pdata[index - a->follows];
    return a->values->len == leader->values->len ||
           input_error(error, a->key, 0, "varies together with %s, so it needs %u values, not %u",
                       leader->key, leader->values->len, a->values->len);
}

static bool check_size(const study *s, GError **error)
{
    const double size = space_size(s->axes);
    const double points = (s->sample ? MIN(size, s->sample) : size) * s->inputs->len;
    return points <= MAX_SWEEP_POINTS ||
           input_error(error, NULL, 0,
                       "%.15g points are past the limit of %d; draw some with --sample N", points,
                       MAX_SWEEP_POINTS);
}

static bool check_study(const study *s, GError **error)
{
    if (s->what_would_help && (s->axes->len || s->sample))
        return input_error(error, "--what-would-help", 0,
                           "chooses its own points, so it does not go with --vary or --sample");
    if (!s->slurm && (s->tasks || s->sbatch_options->len))
        return input_error(error, s->tasks ? "--tasks" : "--sbatch", 0, "needs --slurm");
    for (guint i = 0; i < s->axes->len; i++)
        if (!check_axis(s->axes, i, error))
            return false;
    return check_size(s, error);
}

study *study_read(const GArray *arguments, GError **error)
{
    g_autoptr(study) s = g_new(study, 1);
    *s = (study){.inputs = g_ptr_array_new(),
                 .axes = g_ptr_array_new_with_free_func((GDestroyNotify)axis_free),
                 .base = options_default(),
                 .settings = g_ptr_array_new(),
                 .sbatch_options = g_ptr_array_new(),
                 .strings = g_string_chunk_new(1 << 10)};
    s->base.no_images = true;
    s->base.output_folder = "out";
    const argument *list = (const argument *)arguments->data;
    for (guint i = 0; i < arguments->len; i++)
        if (list[i].key == OPTION_STUDY && !study_take_file(s, list[i].value, error))
            return NULL;
    for (guint i = 0; i < arguments->len; i++)
        if (!study_take(s, list[i], error))
            return NULL;
    if (!s->inputs->len)
        g_ptr_array_add(s->inputs, NULL);
    return check_study(s, error) ? g_steal_pointer(&s) : NULL;
}
