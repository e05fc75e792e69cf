/* A checksum of commands. It tells whether an input still draws what it drew, whatever its files
 * are called, and whether it is a running program or that program's trace. */
#pragma once

#include <glib.h>

#include "pipeline/command/command.h"

typedef struct command_digest command_digest;

command_digest *command_digest_new(void);
void command_digest_free(command_digest *d);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(command_digest, command_digest_free)

void command_digest_add(command_digest *d, const command *c);

/* The CRC-32 of the commands' records, up to the end of the last whole frame. */
uint32_t command_digest_value(const command_digest *d);
