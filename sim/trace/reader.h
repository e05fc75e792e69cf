/* A .rtrace file as an input. */
#pragma once

#include <stdio.h>

#include "sim/input/input.h"

/* By its extension, or else by its first bytes. */
bool is_rtrace(const char *path);

/* Plays the first `frames` frames, or all for 0. What lies beyond those may be damaged or missing.
 * The path must outlive the input. */
input *rtrace_open(const char *path, uint32_t frames, GError **error);

/* Takes over a file that can seek. */
input *rtrace_open_stream(FILE *file, const char *name, uint32_t frames, GError **error);

typedef struct {
    const char *origin;
    uint32_t version;
    uint64_t bytes;
} rtrace_facts;

rtrace_facts rtrace_get_facts(const input *trace);
