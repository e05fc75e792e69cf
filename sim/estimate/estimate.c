#include "sim/estimate/estimate.h"

#include "rtl_model/token_bits.h"
#include "sim/estimate/formula.h"
#include "sim/util/installed.h"

/* With every count at 1. It leaves a run's counts room below the largest double. */
#define LARGEST_ESTIMATE 1e30

struct coefficients {
    yaml_file *file;
    const char *name;
    formula_scope values;
};

/* What a unit's formulas can name, besides its parameters. */
typedef struct {
    const unit_type *type;
    const uint64_t *counters; /* NULL for ones */
    double busy, link_bits, moved_bits, seconds;
} unit_facts;

/* What every unit's formulas can name. Only energy may depend on the totals of counters. */
typedef struct {
    const gpu_config *config;
    formula_scope parameters, totals;
} chip_names;

static void chip_clear(chip_names *chip)
{
    formula_scope_clear(&chip->parameters);
    formula_scope_clear(&chip->totals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(chip_names, chip_clear)

static void define_parameters(formula_scope *scope, const gpu_config *config, const unit_type *type,
                              const char *prefix)
{
    for (size_t p = 0; p < type->param_count; p++) {
        g_autofree char *name = g_strjoin(*prefix ? "." : "", prefix, type->params[p].name, NULL);
        const param_info *param = &type->params[p];
        const uint32_t value = config_values(config, type)[p];
        formula_define(scope, name, value);
        for (uint32_t c = 0; param->kind == PARAM_CHOICE && c <= param->max; c++) {
            g_autofree char *test = g_strconcat(name, "=", param->choices[c], NULL);
            formula_define(scope, test, value == c);
        }
    }
}

/* Over all copies of the unit. Without a run it is 1. */
static double total_count(const gpu *g, const tally *t, const unit_type *type, size_t counter)
{
    double total = !g;
    for (size_t i = 0; g && i < gpu_unit_count(g); i++) {
        const unit_statistics unit = tally_unit(t, i);
        total += unit.type == type ? unit.counters[counter] : 0;
    }
    return total;
}

static void chip_init(chip_names *chip, const coefficients *c, const gpu_config *config,
                      const gpu *g, const tally *t)
{
    chip->config = config;
    chip->parameters = formula_scope_new(&c->values);
    chip->totals = formula_scope_new(&chip->parameters);
    for (size_t group = 0; group < config_group_count(); group++) {
        const unit_type *type = config_group(group);
        define_parameters(&chip->parameters, config, type, type->name);
        for (size_t i = 0; i < type->counter_count; i++) {
            g_autofree char *name = g_strjoin(".", "all", type->name, type->counters[i].name, NULL);
            formula_define(&chip->totals, name, total_count(g, t, type, i));
        }
    }
}

static bool add_both(const yaml_node *const parts[2], const char *key, const formula_scope *scope,
                     double *sum, GError **error)
{
    return formula_add(yaml_get(parts[0], key), scope, sum, error) &&
           formula_add(yaml_get(parts[1], key), scope, sum, error);
}

static bool estimate_unit(const coefficients *c, const chip_names *chip, const unit_facts *unit,
                          estimate *result, GError **error)
{
    const yaml_node *root = yaml_root(c->file);
    const yaml_node *const parts[] = {yaml_get(root, "every_unit"),
                                      yaml_get(yaml_get(root, "units"), unit->type->name)};
    g_auto(formula_scope) scope = formula_scope_new(&chip->parameters);
    define_parameters(&scope, chip->config, unit->type, "");
    formula_define(&scope, "link_bits", unit->link_bits);
    double um2 = 0, pj = 0;
    if (!add_both(parts, "area_um2", &scope, &um2, error))
        return false;
    scope.outer = &chip->totals;
    for (size_t i = 0; i < unit->type->counter_count; i++)
        formula_define(&scope, unit->type->counters[i].name,
                       unit->counters ? unit->counters[i] : 1);
    formula_define(&scope, "busy", unit->busy);
    formula_define(&scope, "moved_bits", unit->moved_bits);
    formula_define(&scope, "seconds", unit->seconds);
    formula_define(&scope, "area_um2", um2);
    const bool known = add_both(parts, "energy_pj", &scope, &pj, error);
    *result = (estimate){um2 / 1e6, pj / 1e9};
    return known;
}

static bool read_values(coefficients *c, const yaml_node *entries, GError **error)
{
    if (entries && entries->kind != NODE_MAPPING)
        return yaml_expected(error, entries, "lines of `name: {value: ..., source: ...}`");
    for (uint32_t i = 0; entries && i < entries->count; i++) {
        const yaml_node *entry = &entries->items[i], *formula = yaml_get(entry, "value");
        double value = 0;
        if (!yaml_mapping(entry, (const char *[]){"value", "source", NULL}, error) ||
            !formula_add(formula, &c->values, &value, error))
            return false;
        if (!formula || formula->kind == NODE_EMPTY)
            return yaml_error(error, entry, "has no value");
        formula_define(&c->values, entry->key, value);
    }
    return true;
}

static const char *const unit_keys[] = {"area_um2", "energy_pj", NULL};

static bool check_unit(const coefficients *c, const chip_names *chip, const unit_type *type,
                       GError **error)
{
    const yaml_node *root = yaml_root(c->file),
                    *own = yaml_get(yaml_get(root, "units"), type->name);
    estimate e;
    if (!yaml_mapping(own, unit_keys, error) ||
        !estimate_unit(c, chip, &(unit_facts){type, NULL, 1, 1, 1, 1}, &e, error))
        return false;
    return e.area_mm2 + e.energy_mj < LARGEST_ESTIMATE ||
           input_error(error, root->file, own ? own->line : 0,
                       "the formulas for %s give too large a number", type->name);
}

/* A group without counters, such as `gpu`, holds only parameters and is no unit. */
static bool check_units(const coefficients *c, GError **error)
{
    const yaml_node *root = yaml_root(c->file);
    const gpu_config config = config_default();
    g_auto(chip_names) chip;
    chip_init(&chip, c, &config, NULL, NULL);
    const char *names[MAX_PARAM_GROUPS + 1] = {0};
    for (size_t g = 0, count = 0; g < config_group_count(); g++)
        if (config_group(g)->counter_count)
            names[count++] = config_group(g)->name;
    bool valid = yaml_mapping(yaml_get(root, "units"), names, error) &&
                 yaml_mapping(yaml_get(root, "every_unit"), unit_keys, error);
    for (size_t g = 0; valid && g < config_group_count(); g++)
        valid = !config_group(g)->counter_count || check_unit(c, &chip, config_group(g), error);
    return valid;
}

coefficients *coefficients_load(const char *path, GError **error)
{
    static const char *const keys[] = {"name", "coefficients", "every_unit", "units", NULL};
    g_autofree char *found =
        path ? g_strdup(path) : installed_path("share/coefficients.yaml", error);
    g_autoptr(coefficients) c = g_new0(coefficients, 1);
    c->values = formula_scope_new(NULL);
    if (!found || !(c->file = yaml_load(found, error)))
        return NULL;
    const yaml_node *root = yaml_root(c->file);
    const bool valid = yaml_mapping(root, keys, error) &&
                       (yaml_get(root, "name") ||
                        input_error(error, found, 0, "has no 'name', to label its estimates")) &&
                       yaml_text(yaml_get(root, "name"), &c->name, error) &&
                       read_values(c, yaml_get(root, "coefficients"), error) &&
                       check_units(c, error);
    return valid ? g_steal_pointer(&c) : NULL;
}

void coefficients_free(coefficients *c)
{
    g_clear_pointer(&c->file, yaml_file_free);
    formula_scope_clear(&c->values);
    g_free(c);
}

const char *coefficients_name(const coefficients *c)
{
    return c->name;
}

/* A link belongs to the unit that fills it. One of plain numbers only counts credits. */
static void add_links(unit_facts *unit, const gpu_clock *clock, uint32_t index, const tally *t)
{
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        if (link->producer->unit_index != index || link->format->kind != FORMAT_STRUCT)
            continue;
        for (uint32_t f = 0; f < link->format->count; f++) {
            const double bits = packed_field_bits(&link->format->fields[f]);
            unit->link_bits += bits * link->capacity;
            unit->moved_bits += bits * tally_handshakes(t, i);
        }
    }
}

estimate estimate_run(const coefficients *c, const gpu *g, const gpu_config *config, const tally *t,
                      estimate *units)
{
    g_auto(chip_names) chip;
    chip_init(&chip, c, config, g, t);
    const double hertz =
        1e6 * *(const double *)g_hash_table_lookup(chip.parameters.values, "gpu.clock_mhz");
    estimate total = {0};
    for (uint32_t i = 0; i < gpu_unit_count(g); i++) {
        const unit_statistics counted = tally_unit(t, i);
        unit_facts facts = {counted.type, counted.counters, counted.activity.busy,
                            .seconds = tally_totals(t).cycles / hertz};
        add_links(&facts, gpu_get_clock(g), i, t);
        estimate unit = {0};
        estimate_unit(c, &chip, &facts, &unit, NULL);
        total.area_mm2 += unit.area_mm2;
        total.energy_mj += unit.energy_mj;
        if (units)
            units[i] = unit;
    }
    return total;
}
