#include "tests/gpu/configurations.h"

/* Mostly small values, where links fill and pools run dry; at times a default or an extreme. */
static uint32_t random_value(GRand *random, const param_info *param, bool tame)
{
    const bool slows = strstr(param->name, "interval") ||
                       g_str_has_suffix(param->name, "_cycles") ||
                       g_str_equal(param->name, "tck_ps");
    if (g_str_equal(param->name, "clock_mhz")) /* at its extremes, DRAM takes no time or ages */
        return (uint32_t)g_rand_int_range(random, 300, tame ? 1500 : 5000);
    const int32_t choice = g_rand_int_range(random, 0, 10);
    if (choice < 2 || g_str_equal(param->name, "max_instructions"))
        return param->initial;
    if (choice == 2 && !slows && !tame)
        return param->max;
    if (choice < 5)
        return param->min;
    const uint32_t step = (uint32_t)g_rand_int_range(random, 0, 5);
    return MIN(param->kind == PARAM_POWER_OF_TWO ? param->min << step : param->min + step,
               param->max);
}

gpu_config random_config(uint32_t seed, bool tame)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    gpu_config config = config_default();
    for (size_t g = 0; g < config_group_count(); g++)
        for (size_t p = 0; p < config_group(g)->param_count; p++)
            config.values[g][p] = random_value(random, &config_group(g)->params[p], tame);
    *config_find(&config, "memory.ideal", NULL) = seed % 8 == 7;
    *config_find(&config, "render.mode", NULL) = seed % MODES;
    for (config_conflict conflict; !config_check(&config, &conflict);) {
        const param_info *param;
        uint32_t *value = config_find(&config, conflict.keys[g_rand_boolean(random)], &param);
        *value = random_value(random, param, tame);
    }
    return config;
}

rig *play_medley(const gpu_config *config, uint32_t seed, probe *watcher)
{
    rig *r = rig_from_config(config, MEDLEY_WIDTH, MEDLEY_HEIGHT);
    gpu_set_cycle_limit(r->gpu, 2000000000);
    if (watcher)
        clock_add_probe(gpu_get_clock(r->gpu), watcher);
    medley_play(r, seed);
    return r;
}

bool same_picture(const rig *a, const rig *b)
{
    return a->unseen_hash == b->unseen_hash &&
           !memcmp(a->pixels, b->pixels, sizeof(uint32_t[MEDLEY_WIDTH * MEDLEY_HEIGHT]));
}
