/* Occlusion queries. Each begin makes a query on the GPU, which the draws until its end name. */
#pragma once

#include "sim/capture/wire/objects.h"

/* What Mesa finds in a query's buffer. */
typedef struct {
    uint32_t done, value_bytes;
    uint64_t samples;
} query_result;

bool decode_query(wire_client *c, packet p, wire_object *o);
bool begin_query(wire_client *c, packet p);
bool end_query(wire_client *c, packet p);

/* Mesa asks right after each end. The GPU is waited for only once the program reads the result. */
bool request_query_result(wire_client *c, packet p);
bool read_query(wire_client *c, uint32_t handle, query_result *result);
