/* Packs a stream of bytes into a trace's checksummed chunks. */
#pragma once

#include "sim/util/error.h"

typedef struct chunk_writer chunk_writer;

chunk_writer *chunk_writer_open(const char *path, GError **error);
void chunk_writer_free(chunk_writer *w);

/* After a failure it does nothing, and the next end of a frame reports that failure too. */
void chunk_writer_put(chunk_writer *w, const void *data, size_t size);
bool chunk_writer_check(const chunk_writer *w, GError **error);

/* The file takes its path's place at the end of the first frame, or after this, once finished. */
void chunk_writer_hold_back(chunk_writer *w);

/* Hands all that was put to the system. */
bool chunk_writer_end_frame(chunk_writer *w, GError **error);

/* Drops what was put since the last frame, with any failure to write it, and adds the trailer. */
bool chunk_writer_finish(chunk_writer *w, GError **error);
