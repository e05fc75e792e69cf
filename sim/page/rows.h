/* Thinning a table of frames or draws to what a browser can hold. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Keeps the 100,000 items that weigh most, in their order. */
void keep_heaviest_rows(GArray *rows, int64_t (*weight)(const void *row));
