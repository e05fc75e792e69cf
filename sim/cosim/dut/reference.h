/* What a triangle should give: our own setup, coverage and interpolation, under a map's
 * conventions. Each convention only moves the vertices or changes the edge functions. */
#pragma once

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"
#include "sim/cosim/dut/triangles.h"

/* The samples within `margin` subpixels of a triangle, across and down. A negative one gives those
 * that far inside. */
typedef struct {
    edge_functions edges;
    pixel_box box;
    bool is_empty;
} dut_region;

dut_region dut_region_of(const dut_map *map, const dut_triangle *t, int32_t margin);

/* A host's setup drops a triangle whose box is empty, for a design that is given one. */
bool dut_is_sent(const dut_map *map, const dut_triangle *t);

/* The bits of each input field, for each vertex, edge or beat. */
typedef struct {
    uint64_t bits[INPUT_FIELDS][3];
} dut_fields;

void dut_fields_of(const dut_map *map, const dut_triangle *t, dut_fields *fields);

/* Gives depth, weights and colours. It keeps its last eight pixels. */
typedef struct {
    triangle triangle;
    double colors[4][3];
    int32_t block_x, block_y;
    quad_pixels quads[2];
} dut_interpolator;

void dut_interpolator_start(dut_interpolator *i, const dut_map *map, const dut_triangle *t,
                            const dut_fields *fields);

/* For any kind but RESULT_COLOR. */
double dut_interpolate(dut_interpolator *i, int32_t x, int32_t y, result_kind kind);
