/* Clears and draws, with the current context's state. */
#pragma once

#include "sim/capture/wire/client.h"

bool clear_targets(wire_client *c, packet p);
bool draw_vertices(wire_client *c, packet p);
