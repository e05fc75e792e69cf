/* The units' tables of parameters and counters, put into words. */
#pragma once

#include <stdio.h>

#include "pipeline/config.h"

/* Both as a config file has them: "12", "true", "fifo"; "8 to 64". The caller frees them. */
char *param_value_text(const param_info *param, uint32_t value);
char *param_range_text(const param_info *param);

/* A config file, with each parameter's meaning, range and default as a comment. */
void print_config_yaml(FILE *out, const gpu_config *config);

/* docs/parameters.md */
void print_reference_markdown(FILE *out);
