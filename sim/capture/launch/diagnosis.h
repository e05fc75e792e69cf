/* Why a program may never have connected. */
#pragma once

#include <glib.h>

/* Lines that each start with "  - ". The caller frees them. */
char *likely_causes(const char *program);
