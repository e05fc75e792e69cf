/* One fragment as text, and the pieces of text that a pixel's and a primitive's story share. */
#pragma once

#include "sim/history/report.h"
#include "sim/util/text.h"

enum { ROW_INDENT = 12 };

/* Four bytes, each in `width` columns at least. */
short_text color_text(uint32_t color, int width);

/* With eight decimals, which tell any two depths apart. */
short_text depth_text(uint32_t depth);

/* As in `draw 3 "floor"`, safe for a terminal. The caller frees it. */
char *draw_title(const draw_record *draw);

void print_fragment(FILE *out, const history *h, guint index);
void print_unconfirmed_warning(FILE *out);
