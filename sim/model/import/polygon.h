/* Cuts a polygon, convex or not, into triangles. */
#pragma once

#include <cglm/types.h>
#include <glib.h>
#include <stdint.h>

/* Appends count - 2 triangles with the polygon's winding to an array of uint32_t, numbering the
 * corners from `first`. A convex polygon becomes a fan around its first corner. */
void polygon_triangulate(vec3 *corners, uint32_t count, uint32_t first, GArray *indices);
