/* The files that come with the program: lib/ and share/ lie beside it. */
#pragma once

#include "sim/util/error.h"

/* The real path of `name`, which is relative to the program's folder. NULL if it is missing. */
char *installed_path(const char *name, GError **error);
