/* Turns commands into the bytes of a trace's records. */
#pragma once

#include <stddef.h>

#include "pipeline/command/command.h"

typedef struct encoder encoder;
typedef void (*byte_sink)(void *sink, const void *data, size_t size);

encoder *encoder_new(byte_sink put, void *sink);
void encoder_free(encoder *e);

/* `name` may be NULL. */
void encode_name(encoder *e, const char *name);

/* The command must be one that the GPU has accepted. */
void encode_command(encoder *e, const command *c);
