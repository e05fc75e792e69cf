#include "sim/report/parameters.h"

#include <glib.h>

#include "pipeline/statistics.h"

char *param_value_text(const param_info *param, uint32_t value)
{
    if (param->kind == PARAM_CHOICE)
        return g_strdup(param->choices[value]);
    if (param->kind == PARAM_BOOLEAN)
        return g_strdup(value ? "true" : "false");
    return g_strdup_printf("%u", value);
}

char *param_range_text(const param_info *param)
{
    if (param->kind == PARAM_BOOLEAN)
        return g_strdup("true or false");
    if (param->kind != PARAM_CHOICE)
        return g_strdup_printf("%s%u to %u",
                               param->kind == PARAM_POWER_OF_TWO ? "a power of two from " : "",
                               param->min, param->max);
    GString *text = g_string_new(param->choices[0]);
    for (uint32_t i = 1; i <= param->max; i++)
        g_string_append_printf(text, "%s%s", i < param->max ? ", " : " or ", param->choices[i]);
    return g_string_free(text, false);
}

static void print_param_yaml(FILE *out, const param_info *param, uint32_t value)
{
    g_autofree char *range = param_range_text(param);
    g_autofree char *initial = param_value_text(param, param->initial);
    g_autofree char *current = param_value_text(param, value);
    fprintf(out, "  # %s (%s; default %s)\n", param->meaning, range, initial);
    fprintf(out, "  %s: %s\n", param->name, current);
}

void print_config_yaml(FILE *out, const gpu_config *config)
{
    fputs("# A GPU for `rastrum run -c FILE`. A parameter left out keeps its default.\n", out);
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        if (group->param_count)
            fprintf(out, "\n# %s\n%s:\n", group->purpose, group->name);
        for (size_t p = 0; p < group->param_count; p++)
            print_param_yaml(out, &group->params[p], config->values[g][p]);
    }
}

static void print_params_markdown(FILE *out, const unit_type *group)
{
    if (group->param_count)
        fputs("\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n", out);
    for (size_t p = 0; p < group->param_count; p++) {
        const param_info *param = &group->params[p];
        g_autofree char *range = param_range_text(param);
        g_autofree char *initial = param_value_text(param, param->initial);
        fprintf(out, "| `%s.%s` | %s | %s | %s |\n", group->name, param->name, initial, range,
                param->meaning);
    }
}

static void print_names_markdown(FILE *out, const char *heading, const counter_info *rows,
                                 size_t count)
{
    if (count)
        fprintf(out, "\n| %s | Counts |\n|---|---|\n", heading);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "| `%s` | %s |\n", rows[i].name, rows[i].meaning);
}

void print_reference_markdown(FILE *out)
{
    static const counter_info pipeline[] = {PIPELINE_COUNTERS(COUNTER_INFO)};
    static const counter_info clients[] = {MEMORY_CLIENTS(COUNTER_INFO)};
    fputs("# Parameters and counters\n\n"
          "Set a parameter with `--set KEY=VALUE` or in a [config file](usage.md#config-files).\n"
          "A unit's counters are under `units` in [stats.json](usage.md#statsjson).\n"
          "`rastrum config --markdown` prints this page from the units' own tables.\n",
          out);
    for (size_t g = 0; g < config_group_count(); g++) {
        const unit_type *group = config_group(g);
        fprintf(out, "\n## %s\n\n%c%s.\n", group->name, g_ascii_toupper(group->purpose[0]),
                group->purpose + 1);
        print_params_markdown(out, group);
        print_names_markdown(out, "Counter", group->counters, group->counter_count);
    }
    fputs("\n## Pipeline counters\n\nUnder `pipeline`, for the run, each frame and each draw.\n",
          out);
    print_names_markdown(out, "Counter", pipeline, G_N_ELEMENTS(pipeline));
    fputs("\n## Memory clients\n\nUnder `memory.clients`, each with the bytes read and written.\n",
          out);
    print_names_markdown(out, "Client", clients, G_N_ELEMENTS(clients));
}
