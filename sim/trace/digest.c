#include "sim/trace/digest.h"

#include <string.h>
#include <zlib.h>

#include "sim/trace/encoder.h"

/* Most pieces have a few bytes, and zlib is several times as fast on long ones. So they wait. */
struct command_digest {
    encoder *encoder;
    uint32_t running, of_whole_frames;
    size_t waiting;
    uint8_t pieces[16384];
};

static void add_waiting(command_digest *d)
{
    d->running = crc32_z(d->running, d->pieces, d->waiting);
    d->waiting = 0;
}

static void add_bytes(void *digest, const void *data, size_t size)
{
    command_digest *d = digest;
    if (d->waiting + size > sizeof d->pieces)
        add_waiting(d);
    if (size > sizeof d->pieces) {
        d->running = crc32_z(d->running, data, size);
    } else if (size) {
        memcpy(d->pieces + d->waiting, data, size);
        d->waiting += size;
    }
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
    if (c->kind != COMMAND_END_FRAME)
        return;
    add_waiting(d);
    d->of_whole_frames = d->running;
}

uint32_t command_digest_value(const command_digest *d)
{
    return d->of_whole_frames;
}
