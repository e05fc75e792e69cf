/* Every format but glTF. */
#pragma once

#include "sim/model/graph.h"

/* Takes over `file`, so as to free it before assimp needs memory of its own. */
bool import_read(model *m, const char *path, GBytes *file, GError **error);
