/* Where a waveform's text goes: into a .vcd file, or through vcd2fst into an .fst file. */
#pragma once

#include "sim/report/staged_file.h"

typedef struct wave_file wave_file;

/* `staged` must outlive it. `limit` is in bytes of VCD. */
wave_file *wave_file_open(const staged_file *staged, uint64_t limit, GError **error);
void wave_file_free(wave_file *f);

/* A failure leaves no room, and is reported on closing. */
void wave_file_write(wave_file *f, const char *text, size_t length);

/* The bytes that may still be written, before the limit or too little free space on the disk. */
uint64_t wave_file_room(const wave_file *f);

/* `end` is the last time in the text. */
bool wave_file_close(wave_file *f, uint64_t end, GError **error);
