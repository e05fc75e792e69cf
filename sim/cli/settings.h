/* The GPU's parameters as users give them: config files and KEY=VALUE. */
#pragma once

#include "pipeline/config.h"
#include "sim/util/error.h"

bool apply_config_file(gpu_config *config, const char *path, GError **error);
bool apply_setting(gpu_config *config, const char *setting, GError **error);
