/* What scene files and reports call the choices of a draw's state, in the order of their enums. */
#pragma once

#define COMPARISONS "never", "less", "equal", "lequal", "greater", "notequal", "gequal", "always"
#define TOPOLOGIES \
    "points", "lines", "line_loop", "line_strip", "triangles", "triangle_strip", "triangle_fan"
#define ALL_TOPOLOGIES TOPOLOGIES, "quads", "quad_strip", "polygon" /* not in scenes */
#define CULL_MODES "none", "front", "back", "both"
#define FILL_MODES "solid", "wireframe", "points"
