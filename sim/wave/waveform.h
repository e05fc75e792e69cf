/* A waveform and its layout, from the first check of their paths to their commit. */
#pragma once

#include "sim/wave/wave_probe.h"

typedef struct waveform waveform;

/* `path` ends in .vcd or .fst. `limit` is in bytes of VCD. States need a file of colours. */
waveform *waveform_open(const char *path, uint64_t limit, bool with_states, GError **error);

/* The GPU must still exist. */
void waveform_free(waveform *w);

/* As wave_probe_new. The layout opens on the cycle `marker`. */
void waveform_record(waveform *w, gpu *g, const unit_choice *units, cycle from, cycle until,
                     cycle marker);

/* Call after a run that has reached the first cycle to record. */
bool waveform_finish(waveform *w, recording *recorded, GError **error);

/* In place of those two, for text that comes from elsewhere. */
wave_file *waveform_file(const waveform *w);
layout *waveform_layout(const waveform *w);
bool waveform_close(waveform *w, layout_view view, GError **error);

/* If it would replace a waveform in `folder`, it goes into the folder `name` inside that. */
bool waveform_descend(waveform *w, const char *folder, const char *name, GError **error);
bool waveform_commit(waveform *w, GError **error);

const char *waveform_path(const waveform *w);

/* The layout's path. A layout that the user has saved there is kept. */
const char *waveform_layout_path(const waveform *w);
bool waveform_keeps_layout(const waveform *w);

/* Appends the arguments with which GTKWave opens it. */
void waveform_append_files(const waveform *w, GString *line);
