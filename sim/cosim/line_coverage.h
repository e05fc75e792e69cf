/* Which of the RTL's lines have run, by Verilator's count. */
#pragma once

#include "rtl_model/verilated_model.h"
#include "sim/report/staged_file.h"

/* Writes the model's coverage data, with the user's names for the files, and prints a summary. */
bool report_line_coverage(verilated_model *model, const char *rtl_folder, staged_file *file,
                          FILE *out, GError **error);
