#include "sim/trace/chunk_reader.h"

#include <errno.h>
#include <inttypes.h>

#define DAMAGED "the trace is damaged: "

static bool read_bytes(chunk_reader *r, void *data, size_t size, GError **error)
{
    if (fread(data, 1, size, r->file) == size)
        return true;
    if (ferror(r->file))
        return input_error(error, NULL, 0, "cannot read: %s", g_strerror(errno));
    return r->has_trailer
               ? input_error(error, NULL, 0, DAMAGED "a chunk runs past the file's end")
               : input_error(error, NULL, 0,
                             "the trace is cut short: the file ends after %" PRIu64 " bytes",
                             r->file_size);
}

static bool read_header(chunk_reader *r, GError **error)
{
    uint8_t header[FILE_HEADER_BYTES];
    const size_t size = fread(header, 1, MAGIC_BYTES, r->file);
    if (memcmp(header, RTRACE_MAGIC, size) != 0)
        return input_error(error, NULL, 0, "not a trace: byte 0 does not begin its signature");
    if (!read_bytes(r, header + size, sizeof header - size, error))
        return false;
    if (load_word(header + MAGIC_BYTES + 4) != file_header_checksum(header))
        return input_error(error, NULL, 0, DAMAGED "the header at byte 0 fails its checksum");
    r->version = load_word(header + MAGIC_BYTES);
    if (r->version > RTRACE_VERSION)
        return input_error(error, NULL, 0,
                           "the trace has format version %u, and Rastrum " RASTRUM_VERSION
                           " reads up to version %d; use a newer Rastrum",
                           r->version, RTRACE_VERSION);
    return r->version || input_error(error, NULL, 0, "there is no format version 0");
}

static void peek_at_trailer(chunk_reader *r)
{
    r->has_trailer = r->file_size >= FILE_HEADER_BYTES + CHUNK_HEADER_BYTES &&
                     fseeko(r->file, -CHUNK_HEADER_BYTES, SEEK_END) == 0 &&
                     read_bytes(r, r->chunk, CHUNK_HEADER_BYTES, NULL) && !load_word(r->chunk) &&
                     load_word(r->chunk + 8) == chunk_checksum(r->chunk);
    r->frames = r->has_trailer ? load_word(r->chunk + 4) : 0;
}

bool chunk_reader_open(chunk_reader *r, FILE *file, GError **error)
{
    *r = (chunk_reader){.file = file,
                        .zstd = ZSTD_createDCtx(),
                        .chunk = g_malloc(CHUNK_HEADER_BYTES + MAX_PACKED_BYTES),
                        .bytes = g_malloc(MAX_CHUNK_BYTES + 1)};
    if (!r->zstd || fseeko(file, 0, SEEK_END) != 0)
        return input_error(error, NULL, 0, "cannot read: %s", g_strerror(errno));
    ZSTD_DCtx_setParameter(r->zstd, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
    r->file_size = (uint64_t)ftello(file);
    fseeko(file, 0, SEEK_SET);
    if (!read_header(r, error))
        return false;
    peek_at_trailer(r);
    chunk_reader_rewind(r);
    return true;
}

void chunk_reader_clear(chunk_reader *r)
{
    fclose(r->file);
    ZSTD_freeDCtx(r->zstd);
    g_free(r->chunk);
    g_free(r->bytes);
}

void chunk_reader_rewind(chunk_reader *r)
{
    ZSTD_DCtx_reset(r->zstd, ZSTD_reset_session_only);
    fseeko(r->file, FILE_HEADER_BYTES, SEEK_SET);
    r->chunk_start = r->chunk_end = FILE_HEADER_BYTES;
    r->next = r->end = r->bytes;
}

/* Or the trailer. */
static bool read_chunk(chunk_reader *r, GError **error)
{
    r->chunk_start = r->chunk_end;
    if (!read_bytes(r, r->chunk, CHUNK_HEADER_BYTES, error))
        return false;
    const uint32_t packed_size = load_word(r->chunk);
    if (packed_size > MAX_PACKED_BYTES ||
        (packed_size && load_word(r->chunk + 4) > MAX_CHUNK_BYTES))
        return input_error(error, NULL, 0,
                           DAMAGED "a chunk is past the limit of %d MiB, or %d MiB packed",
                           MAX_CHUNK_BYTES >> 20, MAX_PACKED_BYTES >> 20);
    if (!read_bytes(r, r->chunk + CHUNK_HEADER_BYTES, packed_size, error))
        return false;
    r->chunk_end += CHUNK_HEADER_BYTES + packed_size;
    if (load_word(r->chunk + 8) != chunk_checksum(r->chunk))
        return input_error(error, NULL, 0, DAMAGED "a chunk fails its checksum");
    return packed_size || r->chunk_end == r->file_size ||
           input_error(error, NULL, 0, DAMAGED "the file goes on after its trailer");
}

/* There is room for one byte too many, which shows a chunk that holds more than it says. */
static bool unpack(chunk_reader *r, GError **error)
{
    const uint32_t size = load_word(r->chunk + 4);
    ZSTD_inBuffer in = {r->chunk + CHUNK_HEADER_BYTES, load_word(r->chunk), 0};
    ZSTD_outBuffer out = {r->bytes, size + 1, 0};
    while (in.pos < in.size && out.pos < out.size) {
        const size_t result = ZSTD_decompressStream(r->zstd, &out, &in);
        if (ZSTD_isError(result))
            return input_error(error, NULL, 0, DAMAGED "zstd: %s", ZSTD_getErrorName(result));
    }
    if (out.pos != size)
        return input_error(error, NULL, 0, DAMAGED "a chunk does not unpack to its %u bytes", size);
    r->next = r->bytes;
    r->end = r->bytes + size;
    return true;
}

bool chunk_reader_refill(chunk_reader *r, GError **error)
{
    while (r->next == r->end) {
        if (!read_chunk(r, error))
            return false;
        if (!load_word(r->chunk))
            return input_error(error, NULL, 0,
                               DAMAGED "its trailer counts %u frames, but it ends here", r->frames);
        if (!unpack(r, error))
            return false;
    }
    return true;
}

bool chunk_reader_finish(chunk_reader *r, GError **error)
{
    while (read_chunk(r, error))
        if (!load_word(r->chunk))
            return true;
    return false;
}
