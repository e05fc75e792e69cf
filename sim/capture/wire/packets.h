/* The virgl commands in a SUBMIT message. */
#pragma once

#include "sim/capture/wire/client.h"

bool run_packets(wire_client *c, const uint32_t *words, size_t count);
