/* What the library's files share. */
#pragma once

#include <fenv.h>
#include <locale.h>

#include "sim/api/rastrum.h"
#include "sim/api/results.h"
#include "sim/cosim/raster_rig.h"
#include "sim/input/player.h"

/* The first value of each choice is its default. */
typedef struct {
    uint32_t width, height, cull, clockwise, bottom_ties, fill, half_z;
} draw_settings;

struct rastrum {
    gpu_config config;
    draw_settings draw;
    char *error;
    locale_t c_locale;
    GPtrArray *watches;
    const board *last_run; /* the rig's or the GPU's; may be NULL */

    stimulus *waiting, *played;
    uint32_t triangles, draws;
    bool draw_is_windowed;
    raster_rig *rig;
    result_queue fragments;

    char *path;
    player player; /* without its input once that has failed */
    uint8_t *pixels;
};

/* The body of a call runs between these two, in the C locale and IEEE 754's default modes. */
typedef struct {
    rastrum *model;
    GError *error;
    fenv_t callers_floats;
    locale_t callers_locale;
} call;

call call_begin(rastrum *model);

/* Returns `result`, or -1 if the call has an error. */
int64_t call_end(call *c, int64_t result);

/* Keeps the message, and returns -1. */
int refuse(rastrum *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether a GPU can be built from its parameters. If not, the model has the error. */
bool can_build(rastrum *model);

/* Makes a function return -1 if its model is NULL, or its other pointers are not `given`. */
#define REQUIRE_GIVEN(model, given)                                                   \
    do {                                                                              \
        if (!(model) || !(given))                                                     \
            return (model) ? refuse(model, "%s: an argument is NULL", __func__) : -1; \
    } while (0)

/* Around a run. The first drops all earlier results, and the second must follow in any case. */
bool results_begin(rastrum *model, const board *b, GError **error);
void results_end(rastrum *model, GError **error);

void watch_free(void *watch);
void close_input(rastrum *model);
