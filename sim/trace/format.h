/* The container of a .rtrace file, and its limits. docs/traces.md describes the format.
 *
 *   header   magic, version, checksum
 *   chunk    packed size, size, checksum, then that much of one zstd stream of records; repeats
 *   trailer  0, frames, checksum */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

#define RTRACE_EXTENSION "rtrace"
#define RTRACE_MAGIC "\x89RTRACE\n"

/* Rises when a command, field or value is added. Every earlier version must go on opening. */
enum { RTRACE_VERSION = 2 };

enum {
    MAGIC_BYTES = 8,
    FILE_HEADER_BYTES = 16,
    CHUNK_HEADER_BYTES = 12,
    MAX_CHUNK_BYTES = 1 << 20,
    MAX_PACKED_BYTES = 2 << 20,
    MAX_WINDOW_LOG = 23,
    MAX_NAME_BYTES = 1 << 16, /* of the origin, or a draw's label */
    MAX_SHADER_BYTES = 1 << 24,
    MAX_WRITE_BYTES = 1 << 28,
};

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "words and constants are copied as they are");

static inline uint32_t load_word(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static inline void store_word(uint8_t *bytes, uint32_t word)
{
    memcpy(bytes, &word, sizeof word);
}

static inline uint32_t file_header_checksum(const uint8_t *header)
{
    return crc32(0, header, FILE_HEADER_BYTES - 4);
}

static inline void make_file_header(uint8_t *header)
{
    memcpy(header, RTRACE_MAGIC, MAGIC_BYTES);
    store_word(header + MAGIC_BYTES, RTRACE_VERSION);
    store_word(header + MAGIC_BYTES + 4, file_header_checksum(header));
}

/* Of the two sizes and the packed bytes, which follow the header. A trailer has none. */
static inline uint32_t chunk_checksum(const uint8_t *chunk)
{
    return crc32(crc32(0, chunk, 8), chunk + CHUNK_HEADER_BYTES, load_word(chunk));
}

/* Puts a header before the packed bytes. Returns the size of both. */
static inline size_t seal_chunk(uint8_t *chunk, uint32_t packed_size, uint32_t size)
{
    store_word(chunk, packed_size);
    store_word(chunk + 4, size);
    store_word(chunk + 8, chunk_checksum(chunk));
    return CHUNK_HEADER_BYTES + packed_size;
}
