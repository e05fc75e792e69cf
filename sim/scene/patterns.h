/* Textures made by code. They tile. */
#pragma once

#include "sim/model/picture.h"

typedef enum { PATTERN_CHECKER, PATTERN_STRIPES, PATTERN_MARBLE, PATTERN_SPOTS } pattern_kind;

typedef struct {
    pattern_kind kind;
    uint32_t size;     /* texels each way */
    uint32_t cells[2]; /* across and down */
    float colors[2][4];
} pattern;

/* 8 by 8 black and white squares. */
pattern pattern_default(void);

/* It is painted by picture_fill. */
picture *pattern_picture(const pattern *p);
