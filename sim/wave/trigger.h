/* A scout finds the cycles of an event as a run goes. Runs are deterministic, so a replay can then
 * record any number of cycles before it. */
#pragma once

#include "pipeline/gpu.h"
#include "pipeline/kernel/stage.h"
#include "sim/input/player.h"

typedef enum {
    TRIGGER_NONE,
    TRIGGER_DRAW,       /* it is issued */
    TRIGGER_WHOLE_DRAW, /* from then until it retires */
    TRIGGER_TRIANGLE,   /* it enters the clipper */
    TRIGGER_PIXEL,      /* the picture's: its first fragment leaves the scan converter */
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

/* Refuses a frame or a pixel that the input does not have. For a pixel, it finds the picture. */
bool trigger_check(trigger t, input *in, frame_picture *picture, GError **error);

/* Call between frames. */
scout *scout_new(trigger t, gpu *g, frame_picture picture);

/* The GPU must still exist. */
void scout_free(scout *s);

void scout_draw_done(scout *s, const work_statistics *draw);

/* Call after each frame, whole or not. Fails if the wanted frame was whole without the event. */
bool scout_frame_done(scout *s, gpu_status ending, GError **error);

event scout_event(const scout *s);
