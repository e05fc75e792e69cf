#include "pipeline/config.h"

#include <assert.h>

#include "pipeline/units.h"

static const param_info gpu_param_info[] = {
    PARAM_INFO(clock_mhz, INTEGER(1000, 1, 100000), "clock frequency, for frames a second")};
static const unit_type gpu_type = {
    "gpu", "the chip as a whole", gpu_param_info, COUNT_OF(gpu_param_info), NULL, 0};

static const unit_type *const groups[] = {
    &gpu_type,
    &render_type,
    &command_processor_type,
    &vertex_fetch_type,
    &primitive_assembly_type,
    &clipper_type,
    &divider_type,
    &culler_type,
    &viewport_type,
    &setup_type,
    &binner_type,
    &list_reader_type,
    &tile_buffer_type,
    &replayer_type,
    &tile_walker_type,
    &hiz_type,
    &scan_converter_type,
    &interpolator_type,
    &early_z_type,
    &packer_type,
    &dispatcher_type,
    &shader_type,
    &texture_type,
    &exporter_type,
    &rop_type,
    &memory_type,
    &crossbar_type,
    &l2_type,
    &dram_type,
};
static_assert(COUNT_OF(groups) <= MAX_PARAM_GROUPS, "gpu_config must hold every group");

size_t config_group_count(void)
{
    return COUNT_OF(groups);
}

const unit_type *config_group(size_t group)
{
    return groups[group];
}

gpu_config config_default(void)
{
    gpu_config config = {0};
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        assert(groups[g]->param_count <= MAX_GROUP_PARAMS);
        for (size_t p = 0; p < groups[g]->param_count; p++)
            config.values[g][p] = groups[g]->params[p].initial;
    }
    return config;
}

uint32_t *config_find(gpu_config *config, const char *key, const param_info **info)
{
    for (size_t g = 0; g < COUNT_OF(groups); g++) {
        const size_t length = strlen(groups[g]->name);
        if (strncmp(key, groups[g]->name, length) != 0 || key[length] != '.')
            continue;
        for (size_t p = 0; p < groups[g]->param_count; p++) {
            if (strcmp(key + length + 1, groups[g]->params[p].name) != 0)
                continue;
            if (info)
                *info = &groups[g]->params[p];
            return &config->values[g][p];
        }
    }
    return NULL;
}

const uint32_t *config_values(const gpu_config *config, const unit_type *group)
{
    size_t g = 0;
    while (g + 1 < COUNT_OF(groups) && groups[g] != group)
        g++;
    assert(groups[g] == group && "a new type of unit must be added to `groups`");
    return config->values[g];
}

uint32_t config_clock_mhz(const gpu_config *config)
{
    return config_values(config, &gpu_type)[0];
}
