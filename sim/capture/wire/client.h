/* One connection's state, for the parts of the decoder. Others use wire.h. */
#pragma once

#include "sim/capture/wire/protocol.h"
#include "sim/capture/wire/wire.h"

typedef struct gl_context gl_context;

/* The words of a PUT or GET. A buffer's range is the box's x and width. */
typedef struct {
    uint32_t handle, level, row_stride, layer_stride;
    image_box box;
    uint32_t bytes;
} transfer;

/* What a window's last swap showed. */
typedef struct {
    uint64_t swap; /* its number, from 1 */
    transfer transfer;
    GByteArray *bytes;
} shown_picture;

enum { MOST_SHOWN_WINDOWS = 8 };

/* How a WAIT on a window's image relates to the GETs around it. */
typedef enum { WAIT_ALONE, WAIT_AFTER_READ, WAIT_ANSWERED } wait_role;

struct wire_client {
    wire_device *device;
    GByteArray *received, *reply;
    size_t decoded; /* bytes of `received` */
    GArray *words;  /* a message's body, aligned */

    /* By handle. Mesa's handles are unique across a process's contexts. */
    GHashTable *resources, *objects, *contexts;
    gl_context *context; /* the current one; may be NULL */

    drawing drawn;
    bool has_swapped;
    shown_picture shown[MOST_SHOWN_WINDOWS]; /* the latest first */
    wait_role next_wait;
    uint32_t awaited; /* the resource that the last message alone waited for, or 0 */
};

/* Refuses 0, a handle that `table` has, and more than `most` entries. */
bool check_new_handle(wire_client *c, GHashTable *table, uint32_t handle, uint32_t most,
                      const char *what);
