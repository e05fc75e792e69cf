/* A scout finds the cycles of an event as a run goes. Runs are deterministic, so a replay can then
 * record any number of cycles before it. */
#pragma once

#include "pipeline/gpu.h"
#include "pipeline/kernel/stage.h"
#include "sim/scene/scene.h"

typedef enum {
    TRIGGER_NONE,
    TRIGGER_DRAW,       /* it is issued */
    TRIGGER_WHOLE_DRAW, /* from then until it retires */
    TRIGGER_TRIANGLE,   /* it enters the clipper */
    TRIGGER_PIXEL,      /* its first fragment leaves the scan converter */
    TRIGGER_DEADLOCK,   /* or any other failure to finish */
} trigger_kind;

typedef struct {
    trigger_kind kind;
    uint32_t frame;
    union {
        struct {
            uint32_t draw, triangle;
        };
        struct {
            uint32_t x, y;
        };
    };
} trigger;

/* NEVER where the run did not get there. */
typedef struct {
    cycle first, last;
} event;

typedef struct scout scout;

/* Call before the GPU's first command. An event outside the extent is an error. */
scout *scout_new(trigger t, gpu *g, scene_extent extent, GError **error);

/* The GPU must still exist. */
void scout_free(scout *s);

void scout_draw_done(scout *s, const work_statistics *draw);

/* Call after each frame, whole or not. Fails if the wanted frame was whole without the event. */
bool scout_frame_done(scout *s, gpu_status ending, GError **error);

event scout_event(const scout *s);
