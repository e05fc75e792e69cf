#include "sim/trace/digest.h"

#include <zlib.h>

#include "sim/trace/encoder.h"

struct command_digest {
    encoder *encoder;
    uint32_t running, of_whole_frames;
};

static void add_bytes(void *digest, const void *data, size_t size)
{
    command_digest *d = digest;
    if (size) /* zlib takes NULL as a request to start again */
        d->running = crc32_z(d->running, data, size);
}

command_digest *command_digest_new(void)
{
    command_digest *d = g_new0(command_digest, 1);
    d->encoder = encoder_new(add_bytes, d);
    return d;
}

void command_digest_free(command_digest *d)
{
    encoder_free(d->encoder);
    g_free(d);
}

void command_digest_add(command_digest *d, const command *c)
{
    encode_command(d->encoder, c);
    if (c->kind == COMMAND_END_FRAME)
        d->of_whole_frames = d->running;
}

uint32_t command_digest_value(const command_digest *d)
{
    return d->of_whole_frames;
}
