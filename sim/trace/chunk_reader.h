/* Unpacks a trace's chunks into a stream of bytes. No byte is given out before its chunk's checksum
 * has been checked. Errors name a cause, but no file or place. */
#pragma once

#include <stdio.h>
#include <zstd.h>

#include "sim/trace/format.h"
#include "sim/util/error.h"

typedef struct {
    FILE *file;
    uint64_t file_size;
    uint32_t version;
    bool has_trailer;     /* a sound one ends the file */
    uint32_t frames;      /* as that says */
    uint64_t chunk_start; /* in the file */
    uint64_t chunk_end;
    const uint8_t *next, *end;
    ZSTD_DCtx *zstd;
    uint8_t *chunk, *bytes;
} chunk_reader;

/* Takes over the file, which must be able to seek. Clear the reader even if this fails. */
bool chunk_reader_open(chunk_reader *r, FILE *file, GError **error);
void chunk_reader_clear(chunk_reader *r);
void chunk_reader_rewind(chunk_reader *r);

/* Brings at least one byte between `next` and `end`. */
bool chunk_reader_refill(chunk_reader *r, GError **error);

/* Passes over the remaining chunks, up to the trailer. */
bool chunk_reader_finish(chunk_reader *r, GError **error);

static inline bool chunk_reader_take(chunk_reader *r, void *data, size_t size, GError **error)
{
    if ((size_t)(r->end - r->next) >= size) {
        memcpy(data, r->next, size);
        r->next += size;
        return true;
    }
    for (size_t i = 0; i < size; i++) {
        if (!chunk_reader_refill(r, error))
            return false;
        ((uint8_t *)data)[i] = *r->next++;
    }
    return true;
}
