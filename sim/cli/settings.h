/* The GPU's parameters as users give them: config files and KEY=VALUE. */
#pragma once

#include "pipeline/config.h"
#include "sim/util/yaml.h"

bool apply_config_file(gpu_config *config, const char *name, GError **error);
bool apply_setting(gpu_config *config, const char *setting, GError **error);

bool is_preset(const char *name);

/* Whether a "KEY=VALUE" is for the scene, and not for the GPU. */
bool is_scene_setting(const char *setting);

/* `node->key` is the whole "group.name". */
bool apply_parameter(gpu_config *config, const yaml_node *node, GError **error);

bool read_parameter(const yaml_node *node, const param_info *param, uint32_t *value,
                    GError **error);
