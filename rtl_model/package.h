/* What the RTL takes from the C model's tables: its tokens, constants and parameters. */
#pragma once

#include <stdio.h>

#include "pipeline/config.h"
#include "pipeline/kernel/token.h"

/* The RTL's name for words joined by underscores or dots: DividerFifoDepth for divider.fifo_depth.
 * The caller frees it. */
char *rtl_constant_name(const char *words);

/* A typedef NAME_t for each, and for the structs inside them. They need a type float_t. */
void print_rtl_structs(FILE *out, const token_format *const *formats, uint32_t count);

/* rtl/raster_pkg.sv, with `config` for the parameters' defaults. In its structs the first field has
 * the highest bits, and in its arrays element 0 has the lowest. */
void print_rtl_package(FILE *out, const gpu_config *config);
