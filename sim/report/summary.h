/* A run in one screen of text. */
#pragma once

#include <stdio.h>

#include "sim/report/run_record.h"

enum { LABEL_WIDTH = 12 };

void print_summary(FILE *out, const run_record *run);

/* The row that names the pictures and statistics. */
void print_results(FILE *out, const run_record *run, const char *folder, bool with_images);
