/* glTF 2.0, as JSON or GLB. */
#pragma once

#include "sim/model/graph.h"

/* By its extension, or by the magic number of a GLB. */
bool gltf_recognizes(const char *path, GBytes *file);

bool gltf_read(model *m, const char *path, GBytes *file, GError **error);
