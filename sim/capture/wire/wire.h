/* The decoder of one connection from Mesa's virpipe driver: bytes in; replies and GPU commands out.
 * It knows no socket, and trusts no length or handle. */
#pragma once

#include "sim/capture/wire/device.h"

/* For each connection. The GPU has its own limits on sizes and memory. */
enum {
    MAX_WIRE_UPLOAD_BYTES = 1 << 30,
    MAX_WIRE_MESSAGE_BYTES = 4 << 20, /* of any other message */
    MAX_WIRE_SHADER_BYTES = 4 << 20,
    MAX_WIRE_HANDLES = 1 << 20, /* resources, and again objects */
    MAX_WIRE_CONTEXTS = 1024,
};

typedef struct wire_client wire_client;

wire_client *client_new(wire_device *d);

/* Destroys all that it made on the GPU. */
void client_free(wire_client *c);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wire_client, client_free)

void client_receive(wire_client *c, const void *bytes, size_t count);

/* Acts on the next message. Returns false if it has not all arrived, or if the device has failed.
 * A message ends at most one frame, and sends nothing after that. */
bool client_step(wire_client *c);

/* What is still to be sent back. The caller removes what it has sent. */
GByteArray *client_reply(const wire_client *c);
