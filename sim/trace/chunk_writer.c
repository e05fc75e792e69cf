#include "sim/trace/chunk_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include "sim/report/staged_file.h"
#include "sim/trace/format.h"

struct chunk_writer {
    staged_file *staged;
    int file;
    int failure; /* an errno */
    bool held_back;
    ZSTD_CCtx *zstd;
    uint32_t frames;
    off_t written, whole_frames_end;
    size_t filled;
    uint8_t bytes[MAX_CHUNK_BYTES];
    uint8_t chunk[CHUNK_HEADER_BYTES + MAX_PACKED_BYTES];
};

static void write_all(chunk_writer *w, const uint8_t *data, size_t size)
{
    for (size_t done = 0; done < size && !w->failure;) {
        const ssize_t count = write(w->file, data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            w->failure = errno;
    }
    w->written += (off_t)size;
}

static void write_chunk(chunk_writer *w, uint32_t packed_size, uint32_t size)
{
    write_all(w, w->chunk, seal_chunk(w->chunk, packed_size, size));
}

/* The chunks share one zstd frame, since a program's frames mostly repeat each other. */
static void pack(chunk_writer *w)
{
    ZSTD_inBuffer in = {w->bytes, w->filled, 0};
    ZSTD_outBuffer out = {w->chunk + CHUNK_HEADER_BYTES, MAX_PACKED_BYTES, 0};
    if (ZSTD_compressStream2(w->zstd, &out, &in, ZSTD_e_flush) != 0)
        w->failure = ENOMEM;
    write_chunk(w, out.pos, w->filled);
    w->filled = 0;
}

chunk_writer *chunk_writer_open(const char *path, GError **error)
{
    g_autoptr(staged_file) staged = staged_file_open(path, error);
    if (!staged)
        return NULL;
    const int file = open(staged->draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) {
        write_error(error, path);
        return NULL;
    }
    chunk_writer *w = g_new0(chunk_writer, 1);
    w->staged = g_steal_pointer(&staged);
    w->file = file;
    w->zstd = ZSTD_createCCtx();
    w->failure = w->zstd ? 0 : ENOMEM;
    uint8_t header[FILE_HEADER_BYTES];
    make_file_header(header);
    write_all(w, header, sizeof header);
    return w;
}

void chunk_writer_free(chunk_writer *w)
{
    if (w->file >= 0)
        close(w->file);
    ZSTD_freeCCtx(w->zstd);
    staged_file_free(w->staged);
    g_free(w);
}

void chunk_writer_put(chunk_writer *w, const void *data, size_t size)
{
    for (size_t done = 0; done < size && !w->failure;) {
        const size_t piece = MIN(size - done, MAX_CHUNK_BYTES - w->filled);
        memcpy(w->bytes + w->filled, (const uint8_t *)data + done, piece);
        w->filled += piece;
        done += piece;
        if (w->filled == MAX_CHUNK_BYTES)
            pack(w);
    }
}

bool chunk_writer_check(const chunk_writer *w, GError **error)
{
    if (!w->failure)
        return true;
    errno = w->failure;
    return write_error(error, w->staged->path);
}

void chunk_writer_hold_back(chunk_writer *w)
{
    w->held_back = true;
}

bool chunk_writer_end_frame(chunk_writer *w, GError **error)
{
    if (w->filled && !w->failure)
        pack(w);
    if (!chunk_writer_check(w, error) || (!w->held_back && !staged_file_settle(w->staged, error)))
        return false;
    w->frames++;
    w->whole_frames_end = w->written;
    return true;
}

bool chunk_writer_finish(chunk_writer *w, GError **error)
{
    if (!w->frames)
        return chunk_writer_check(w, error) &&
               input_error(error, w->staged->path, 0, "not written, as no frame was finished");
    /* A pipe keeps what it has got, and readers pass over that. On a full disk, this makes room. */
    if (ftruncate(w->file, w->whole_frames_end) == 0 && lseek(w->file, 0, SEEK_END) >= 0)
        w->failure = 0;
    write_chunk(w, 0, w->frames);
    if (close(w->file) != 0 && !w->failure)
        w->failure = errno;
    w->file = -1;
    return chunk_writer_check(w, error) && staged_file_settle(w->staged, error);
}
