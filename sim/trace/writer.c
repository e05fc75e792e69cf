#include "sim/trace/writer.h"

#include "sim/trace/chunk_writer.h"
#include "sim/trace/encoder.h"
#include "sim/trace/format.h"
#include "sim/trace/reader.h"
#include "sim/util/file.h"

struct rtrace_writer {
    chunk_writer *chunks;
    encoder *encoder;
};

static void put_in_chunks(void *chunks, const void *data, size_t size)
{
    chunk_writer_put(chunks, data, size);
}

bool rtrace_write(rtrace_writer *w, const command *c, GError **error)
{
    if (c->kind == COMMAND_CREATE_SHADER && strlen(c->create_shader.text) > MAX_SHADER_BYTES)
        return input_error(error, NULL, 0, "a trace cannot hold a shader of more than %d MiB",
                           MAX_SHADER_BYTES >> 20);
    encode_command(w->encoder, c);
    return c->kind == COMMAND_END_FRAME ? chunk_writer_end_frame(w->chunks, error)
                                        : chunk_writer_check(w->chunks, error);
}

bool rtrace_tap(void *writer, const command *c, GError **error)
{
    return rtrace_write(writer, c, error);
}

rtrace_writer *rtrace_writer_open(const char *path, const char *origin, GError **error)
{
    if (file_has_contents(path) && !is_rtrace(path)) {
        input_error(error, path, 0, "the trace would replace this file, which is no trace");
        return NULL;
    }
    chunk_writer *chunks = chunk_writer_open(path, error);
    if (!chunks)
        return NULL;
    g_autoptr(rtrace_writer) w = g_new0(rtrace_writer, 1);
    w->chunks = chunks;
    w->encoder = encoder_new(put_in_chunks, chunks);
    encode_name(w->encoder, origin);
    return chunk_writer_check(chunks, error) ? g_steal_pointer(&w) : NULL;
}

void rtrace_writer_hold_back(rtrace_writer *w)
{
    chunk_writer_hold_back(w->chunks);
}

bool rtrace_writer_finish(rtrace_writer *w, GError **error)
{
    return chunk_writer_finish(w->chunks, error);
}

void rtrace_writer_free(rtrace_writer *w)
{
    if (!w)
        return;
    chunk_writer_free(w->chunks);
    encoder_free(w->encoder);
    g_free(w);
}
