/* The combinations of parameters that cannot work. Each rule is a function in `rules`. */
#include <assert.h>
#include <stdio.h>

#include "pipeline/units.h"

/* config_find, for reading. */
static uint32_t value_of(const gpu_config *config, const char *key, const param_info **info)
{
    const uint32_t *value = config_find((gpu_config *)config, key, info);
    assert(value);
    return *value;
}

static void describe_setting(const gpu_config *config, const char *key, char *text, size_t size)
{
    const param_info *info;
    const uint32_t value = value_of(config, key, &info);
    if (info->kind == PARAM_CHOICE)
        snprintf(text, size, "%s=%s", key, info->choices[value]);
    else if (info->kind == PARAM_BOOLEAN)
        snprintf(text, size, "%s=%s", key, value ? "true" : "false");
    else
        snprintf(text, size, "%s=%u", key, value);
}

/* Returns false. */
static bool refuse(const gpu_config *config, config_conflict *conflict, const char *first,
                   const char *second, const char *why)
{
    char settings[2][80];
    for (int i = 0; i < 2; i++) {
        snprintf(conflict->keys[i], sizeof conflict->keys[i], "%s", i ? second : first);
        describe_setting(config, i ? second : first, settings[i], sizeof settings[i]);
    }
    snprintf(conflict->text, sizeof conflict->text, "%s cannot go with %s: %s", settings[0],
             settings[1], why);
    return false;
}

static const struct {
    const char *size, *ways, *line;
} caches[] = {
    {"vertex_fetch.cache_kb", "vertex_fetch.cache_ways", "vertex_fetch.cache_line_bytes"},
    {"vertex_fetch.index_cache_kb", "vertex_fetch.index_cache_ways",
     "vertex_fetch.index_cache_line_bytes"},
    {"early_z.cache_kb", "early_z.cache_ways", "rop.cache_line_bytes"},
    {"texture.cache_kb", "texture.cache_ways", "texture.cache_line_bytes"},
    {"rop.depth_cache_kb", "rop.depth_cache_ways", "rop.cache_line_bytes"},
    {"rop.color_cache_kb", "rop.color_cache_ways", "rop.cache_line_bytes"},
    {"l2.size_kb", "l2.ways", "l2.line_bytes"},
};

static bool caches_hold_a_set(const gpu_config *config, config_conflict *conflict)
{
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        const uint32_t line_bytes = value_of(config, caches[i].line, NULL);
        const uint32_t lines = value_of(config, caches[i].size, NULL) * 1024 / line_bytes;
        if (!lines)
            return refuse(config, conflict, caches[i].line, caches[i].size,
                          "the line is larger than its cache");
        if (lines >= value_of(config, caches[i].ways, NULL))
            continue;
        char why[128];
        snprintf(why, sizeof why, "with %s=%u, a set is larger than its cache", caches[i].line,
                 line_bytes);
        return refuse(config, conflict, caches[i].ways, caches[i].size, why);
    }
    return true;
}

static bool tiles_fit(const gpu_config *config, config_conflict *conflict)
{
    return value_of(config, "render.mode", NULL) == RENDER_IMMEDIATE ||
           tile_buffer_places(value_of(config, "tile_buffer.size_kb", NULL),
                              value_of(config, "render.tile_size", NULL)) ||
           refuse(config, conflict, "render.tile_size", "tile_buffer.size_kb",
                  "at 8 bytes a pixel, the screen tile is larger than its buffer");
}

static bool slots_can_be_named(const gpu_config *config, config_conflict *conflict)
{
    const char *const issued = "command_processor.draws_in_flight";
    const char *const replayed = "replayer.slots";
    return value_of(config, "render.mode", NULL) == RENDER_IMMEDIATE ||
           value_of(config, issued, NULL) + value_of(config, replayed, NULL) <= MAX_WORK_SLOTS ||
           refuse(config, conflict, issued, replayed, "in a tiled mode they share 64 slots");
}

static bool dram_can_work(const gpu_config *config, config_conflict *conflict)
{
    const dram_params *p = (const dram_params *)config_values(config, &dram_type);
    if (p->interleave_bytes > p->row_bytes)
        return refuse(config, conflict, "dram.interleave_bytes", "dram.row_bytes",
                      "the bytes that lie together do not fit a row");
    return p->trfc < p->trefi || refuse(config, conflict, "dram.trfc", "dram.trefi",
                                        "a refresh would not end before the next is due");
}

static bool (*const rules[])(const gpu_config *, config_conflict *) = {
    caches_hold_a_set,
    tiles_fit,
    slots_can_be_named,
    dram_can_work,
};

bool config_check(const gpu_config *config, config_conflict *conflict)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!rules[i](config, conflict))
            return false;
    return true;
}
