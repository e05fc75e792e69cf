#include "sim/cosim/design.h"

#include "sim/util/error.h"

static bool check_widths(const design *d, GError **error)
{
    g_autoptr(verilated_model) m =
        verilated_model_start(d->library, (power_on){.seed = POWER_ON_ZEROS, .quiet = true}, error);
    if (!m)
        return false;
    g_autofree char *misfit = bench_misfit(d->bench, verilated_model_outputs(m));
    return !misfit || input_error(error, d->rtl_folder, 0, "%s", misfit);
}

design *design_build(const gpu_config *config, const char *top, model_recipe recipe, GError **error)
{
    g_autoptr(design) d = g_new(design, 1);
    *d = (design){
        .config = config, .rtl_folder = recipe.rtl_folder, .bench = bench_new(config, top)};
    g_autofree char *text = bench_text(d->bench, config);
    g_autofree char *title = g_strconcat("the ", top, recipe.coverage ? " for coverage" : "",
                                         recipe.tracing ? " for waveforms" : "", NULL);
    recipe.bench = text;
    recipe.title = title;
    d->library = model_cache_get(&recipe, error);
    return d->library && check_widths(d, error) ? g_steal_pointer(&d) : NULL;
}

void design_free(design *d)
{
    bench_free(d->bench);
    g_free(d->library);
    g_free(d);
}

verilated_model *design_start(const design *d, power_on how)
{
    return verilated_model_start(d->library, how, NULL);
}
