/* Uploads and read-backs. */
#pragma once

#include "sim/capture/wire/resources.h"

bool transfer_put(wire_client *c, const transfer *t, const uint8_t *data);

/* Appends the data to the client's reply. */
bool transfer_get(wire_client *c, const transfer *t);
