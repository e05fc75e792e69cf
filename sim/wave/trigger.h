/* Finds the cycles of an event. A run is deterministic, so a first one at full speed finds them,
 * and a second can record any number of cycles before. */
#pragma once

#include "pipeline/kernel/stage.h"
#include "sim/scene/player.h"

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

/* Plays the scene on a new GPU, as far as it must. An event that the scene cannot have is an error.
 * `progress` is as in a gpu_listener. */
bool find_event(trigger t, scene *s, gpu *g, void (*progress)(void *context, uint64_t cycle),
                void *context, event *found, GError **error);
