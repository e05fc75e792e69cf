/* The part of validation that concerns resources, transfers, targets and textures. */
#pragma once

#include "pipeline/command/resource.h"

/* For any command but a draw. */
const char *resource_command_fault(const command *c, const resource_table *resources);

/* A draw's targets, textures and query. Its shaders must exist. */
const char *draw_images_fault(const draw_state *state, const resource_table *resources);
