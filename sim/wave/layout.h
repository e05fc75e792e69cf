/* A GTKWave save file: which signals to show, in what order and how. */
#pragma once

#include <stdio.h>

#include "sim/wave/vcd.h"

/* In the order in which they are shown. */
typedef enum { SECTION_POSITION, SECTION_STATES, SECTION_FILLS, SECTION_UNITS, SECTIONS } section;

/* A state is translated by the file of colours. */
typedef enum { STYLE_PLAIN, STYLE_HEX, STYLE_ANALOG, STYLE_STATE } row_style;

typedef struct {
    const char *path, *label; /* the path has dots between its scopes */
    signal_kind kind;
    uint32_t bits;
    row_style style;
} layout_row;

typedef struct layout layout;

/* The files of these names lie beside it. The names must outlive it. */
layout *layout_new(const char *wave_name, const char *colors_name);
void layout_free(layout *l);

void layout_add(layout *l, section where, layout_row row);

/* Groups of SECTION_UNITS nest. */
typedef enum { GROUP_OPEN, GROUP_FOLDED, GROUP_BULKY /* folded, and may be left out */ } group_kind;
void layout_begin_group(layout *l, const char *label, group_kind kind);
void layout_end_group(layout *l);

typedef struct {
    uint64_t first, last, marker; /* cycles */
    bool with_bulky;
    bool of_failure; /* what led to the marker is in view, and the next failure replaces the file */
} layout_view;

void layout_write(const layout *l, layout_view view, FILE *file);

/* Whether the file is a layout that GTKWave has saved, or any other that is not ours. */
bool is_users_layout(const char *path);
