/* The objects that hold the settings of fixed-function units. Gallium's enumerations match ours
 * unless a table here says otherwise, and the GPU refuses values that it does not know. */
#pragma once

#include "sim/capture/wire/objects.h"

bool decode_blend(wire_client *c, packet p, wire_object *o);
bool decode_raster(wire_client *c, packet p, wire_object *o);
bool decode_tests(wire_client *c, packet p, wire_object *o);
bool decode_sampler(wire_client *c, packet p, wire_object *o);
