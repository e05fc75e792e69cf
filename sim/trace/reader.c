#include "sim/trace/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "sim/trace/decoder.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

typedef struct {
    input input;
    chunk_reader chunks;
    trace_decoder decoder;
    bool plays_all;
    uint32_t frame;
    uint64_t command; /* in its frame */
} rtrace_reader;

static void explain(input *in, GError **error)
{
    const rtrace_reader *r = (rtrace_reader *)in;
    const record_type *type = r->decoder.type;
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autofree char *kind = type ? g_strdup_printf(" (%s)", type->name) : g_strdup("");
    g_autofree char *advice =
        r->frame ? g_strdup_printf("; --frames %u plays the whole frame%s before that", r->frame,
                                   plural(r->frame))
                 : g_strdup("");
    input_error(error, in->name, 0,
                "frame %u, command %" PRIu64 "%s, in the chunk at byte %" PRIu64 ": %s%s", r->frame,
                r->command, kind, r->chunks.chunk_start, cause->message, advice);
}

static play_result fail(rtrace_reader *r, GError **error)
{
    explain(&r->input, error);
    return PLAY_FAILED;
}

static play_result play_frame(input *in, command_sink sink, void *context, GError **error)
{
    rtrace_reader *r = (rtrace_reader *)in;
    if (in->frames && r->frame == in->frames)
        return PLAY_ENDED;
    for (const command *c; (c = decoder_next(&r->decoder, error)); r->command++) {
        if (!sink(context, c))
            return PLAY_STOPPED;
        if (c->kind == COMMAND_END_FRAME) {
            r->frame++;
            r->command = 0;
            r->decoder.type = NULL;
            const bool is_last = r->plays_all && r->frame == in->frames;
            return !is_last || chunk_reader_finish(&r->chunks, error) ? PLAY_FRAME : fail(r, error);
        }
    }
    return fail(r, error);
}

static bool rewind_trace(input *in, GError **error)
{
    rtrace_reader *r = (rtrace_reader *)in;
    r->frame = 0;
    r->command = 0;
    if (decoder_start(&r->decoder, error))
        return true;
    explain(in, error);
    return false;
}

static void free_trace(input *in)
{
    rtrace_reader *r = (rtrace_reader *)in;
    decoder_clear(&r->decoder);
    chunk_reader_clear(&r->chunks);
    g_free(r);
}

static bool pass_over(void *context, const command *c)
{
    (void)context, (void)c;
    return true;
}

/* Without a trailer the trace is bound to fail, so it does that before any time is spent on it. */
static bool choose_frames(rtrace_reader *r, uint32_t frames, GError **error)
{
    input *in = &r->input;
    const uint32_t held = r->chunks.frames;
    if (r->chunks.has_trailer && !held)
        return input_error(error, in->name, 0, "the trace has no frame");
    if (r->chunks.has_trailer && frames > held)
        return input_error(error, in->name, 0,
                           "there is no frame %u: the trace has %u frame%s, counted from 0",
                           frames - 1, held, plural(held));
    r->plays_all = !frames;
    in->frames = frames ? frames : held;
    play_result result = r->chunks.has_trailer ? PLAY_ENDED : PLAY_FRAME;
    while (result == PLAY_FRAME)
        result = play_frame(in, pass_over, NULL, error);
    return result == PLAY_ENDED && rewind_trace(in, error);
}

input *rtrace_open_stream(FILE *file, const char *name, uint32_t frames, GError **error)
{
    static const input_type type = {play_frame, rewind_trace, free_trace, explain};
    rtrace_reader *r = g_new0(rtrace_reader, 1);
    g_autoptr(input) in = &r->input;
    *in = (input){.type = &type, .name = name};
    decoder_init(&r->decoder, &r->chunks);
    if (!chunk_reader_open(&r->chunks, file, error)) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    return rewind_trace(in, error) && choose_frames(r, frames, error) ? g_steal_pointer(&in) : NULL;
}

input *rtrace_open(const char *path, uint32_t frames, GError **error)
{
    if (!file_check_exists(path, error))
        return NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        input_error(error, path, 0, "not a regular file");
        return NULL;
    }
    FILE *file = fopen(path, "rbe");
    if (!file)
        input_error(error, path, 0, "%s", g_strerror(errno));
    return file ? rtrace_open_stream(file, path, frames, error) : NULL;
}

bool is_rtrace(const char *path)
{
    g_autofree char *extension = file_extension(path);
    return g_str_equal(extension, RTRACE_EXTENSION) ||
           (file_has_contents(path) && file_start_holds(path, RTRACE_MAGIC));
}

rtrace_facts rtrace_get_facts(const input *trace)
{
    const rtrace_reader *r = (const rtrace_reader *)trace;
    return (rtrace_facts){r->decoder.origin, r->chunks.version, r->chunks.file_size};
}
