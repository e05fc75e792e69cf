/* Verilates a bench around the RTL, once for each content, and loads it. */
#pragma once

#include "rtl_model/verilated_model.h"

typedef struct {
    const char *rtl_folder; /* an edited copy, as the user named it; NULL for the product's own */
    const char *bench;      /* the text of the module `bench`: see verilated_model.h */
    const char *title;      /* for the line that tells of a build */
    bool coverage;          /* count the lines that run */
    bool tracing;           /* dump every signal on request */
} model_recipe;

/* Returns the path of the shared library, for verilated_model_start. The caller frees it. */
char *model_cache_get(const model_recipe *recipe, GError **error);

/* Verilator and its models know the RTL's files by the names in this folder. */
#define MODEL_RTL_PREFIX "rastrum_rtl/"

/* A message of theirs, with the names that the user knows. The caller frees it. */
char *model_message(const char *rtl_folder, const char *message);
