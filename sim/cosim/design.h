/* The RTL under check, built for one set of parameters. */
#pragma once

#include "rtl_model/bench.h"
#include "sim/cosim/model_cache.h"

typedef struct {
    const gpu_config *config;
    const char *rtl_folder; /* as in a model_recipe */
    bench *bench;
    char *library;
} design;

/* `top` is one of bench_tops. It fills in the recipe's bench and title. The arguments must outlive
 * it. */
design *design_build(const gpu_config *config, const char *top, model_recipe recipe,
                     GError **error);
void design_free(design *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(design, design_free)

/* A new instance. The build has loaded the library, so this cannot fail. */
verilated_model *design_start(const design *d, power_on how);
