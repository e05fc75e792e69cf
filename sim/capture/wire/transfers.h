/* Uploads and read-backs. */
#pragma once

#include "sim/capture/wire/resources.h"

/* The words of a PUT or GET. A buffer's range is the box's x and width. */
typedef struct {
    uint32_t handle, level, row_stride, layer_stride;
    image_box box;
    uint32_t bytes;
} transfer;

bool transfer_put(wire_client *c, const transfer *t, const uint8_t *data);

/* Appends the data to the client's reply. */
bool transfer_get(wire_client *c, const transfer *t);
