/* A run in one screen of text. */
#pragma once

#include <stdio.h>

#include "sim/report/run_record.h"

void print_summary(FILE *out, const run_record *run, const char *folder, bool with_images);
