#include "sim/capture/wire/queries.h"

#include "sim/capture/wire/context.h"

enum { QUERY_SAMPLES = 0, QUERY_ANY_SAMPLES = 1, QUERY_ANY_SAMPLES_ROUGHLY = 11 };

bool decode_query(wire_client *c, packet p, wire_object *o)
{
    const uint32_t type = p.word[1];
    if (type != QUERY_SAMPLES && type != QUERY_ANY_SAMPLES && type != QUERY_ANY_SAMPLES_ROUGHLY)
        return device_refuse(c->device, "only occlusion queries are supported, not type %u", type);
    o->is_predicate = type != QUERY_SAMPLES;
    wire_resource *result = need_resource(c, p.word[3], WIRE_SIGNAL);
    if (result)
        result->query = p.word[0];
    return result;
}

bool begin_query(wire_client *c, packet p)
{
    wire_object *query = need_object(c, p.word[0], OBJECT_QUERY);
    if (!query)
        return false;
    device_destroy(c->device, query->id);
    query->id = device_create(c->device, (command){.kind = COMMAND_CREATE_QUERY});
    c->context->query = p.word[0];
    return query->id;
}

bool end_query(wire_client *c, packet p)
{
    if (c->context->query == p.word[0])
        c->context->query = 0;
    return need_object(c, p.word[0], OBJECT_QUERY);
}

bool request_query_result(wire_client *c, packet p)
{
    return need_object(c, p.word[0], OBJECT_QUERY);
}

bool read_query(wire_client *c, uint32_t handle, query_result *result)
{
    *result = (query_result){.done = 1, .value_bytes = sizeof result->samples};
    const wire_object *query = need_object(c, handle, OBJECT_QUERY);
    if (query && query->id)
        device_send(c->device,
                    &(command){COMMAND_READ_QUERY, .read_query = {query->id, &result->samples}});
    if (query && query->is_predicate)
        result->samples = result->samples > 0;
    return !device_has_failed(c->device);
}
