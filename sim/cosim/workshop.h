/* The steps of a build, from Verilog to a shared library in the cache. */
#pragma once

#include "sim/util/error.h"

typedef struct {
    GChecksum *sum;    /* of the tools, their flags and the bridge; the caller adds the design */
    char *cache;       /* its folder */
    char *path;        /* once it is open */
    GPtrArray *bridge; /* of snapshot_file */
    char *verilate, *make;
    char *runtime_key;
} workshop;

/* `verilator_flags` are split at blanks. `bridge` names a .cpp file of rtl_model/bridge. */
bool workshop_plan(workshop *w, const char *verilator_flags, const char *bridge, GError **error);

/* Removes its folder too. */
void workshop_clear(workshop *w);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workshop, workshop_clear)

/* The library's name in the cache, by the sum so far. The caller frees it. */
char *workshop_entry(const workshop *w);

/* Makes its folder, for the holder of the lock on `name`. */
bool workshop_open(workshop *w, const char *name, GError **error);
void workshop_close(workshop *w);

bool workshop_write(const workshop *w, const char *name, const char *text, GError **error);

/* Translates what sources.f lists into the folder `objects`. */
bool workshop_verilate(const workshop *w, GError **error);

/* Calls `build` unless the cache has the library, or another run makes it meanwhile. Returns the
 * library's path, which the caller frees. */
char *workshop_library(workshop *w, bool (*build)(void *context, GError **error), void *context,
                       GError **error);

/* For `build`: compiles the folder `objects`, and keeps the library. */
bool workshop_compile(const workshop *w, GError **error);

/* A folder of rtl_model, which the program finds beside itself. The caller frees it. */
char *shared_folder(const char *name, GError **error);

/* Adds a line for Verilator's -f, which keeps the user's names off any command line. */
void append_verilator_argument(GString *list, const char *argument);
