/* Turns a trace's records into commands whose pointers lead to as many bytes as the GPU will take.
 * Whether a command is valid is for the GPU to say. Errors name a cause, but no file or place. */
#pragma once

#include "sim/trace/chunk_reader.h"
#include "sim/trace/fields.h"
#include "sim/trace/image_sizes.h"

typedef struct {
    chunk_reader *chunks;
    char *origin;
    const record_type *type; /* of the record in hand; NULL until that is known */
    trace_record record;
    GByteArray *storage[RECORD_STRINGS];
    image_sizes *images;
} trace_decoder;

void decoder_init(trace_decoder *d, chunk_reader *chunks);
void decoder_clear(trace_decoder *d);

/* Goes to the start of the trace, and reads its origin. */
bool decoder_start(trace_decoder *d, GError **error);

/* The command lasts until the next call, which takes it that the command was accepted. */
const command *decoder_next(trace_decoder *d, GError **error);
