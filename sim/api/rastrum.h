/* librastrum: Rastrum's C model, as a golden model for testbenches. See docs/library.md.
 *
 *     cc bench.c $(pkg-config --cflags --libs rastrum)
 *
 * A function that fails returns -1, and rastrum_error says why; the model can still be used. The
 * library prints nothing and installs no signal handlers. Its results do not depend on the caller's
 * locale or floating-point modes. Models are independent; each is for one thread at a time. */
#ifndef RASTRUM_H
#define RASTRUM_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rastrum rastrum;

const char *rastrum_version(void);

/* With every parameter at its default. */
rastrum *rastrum_new(void);
void rastrum_free(rastrum *model);

/* Why the last call that failed did so. The text lasts until another one fails. */
const char *rastrum_error(const rastrum *model);

/* --- Settings ------------------------------------------------------------------------------- */

/* Sets a parameter of the GPU, such as "divider.latency", for the next rastrum_rasterize or
 * rastrum_open. Those and rastrum_watch refuse parameters that do not go together.
 *
 * These keys are the state of the triangles that are added afterwards:
 *
 *     draw.width, draw.height   1 to 8192 pixels; by default 1024 and 768
 *     draw.cull                 none, front, back, both       (the first is the default)
 *     draw.front_face           ccw, cw: as seen with row 0 at the top
 *     draw.ties                 top-left, bottom-left
 *     draw.fill                 solid, wireframe, points
 *     draw.clip_z               opengl (-w to w), direct3d (0 to w) */
int rastrum_set(rastrum *model, const char *key, const char *value);

/* Sets the parameters that `rastrum run -c NAME` would, from a file or a preset. If it fails, it
 * sets none. */
int rastrum_read_config(rastrum *model, const char *name);

/* --- Triangles, through the rasterizer alone ------------------------------------------------ */

/* Each adds a triangle and returns its number, which counts from 0 over the model's life.
 * Coordinates are rounded to float32.
 *
 * Window coordinates are x, y, z of each vertex: x and y in pixels from the top left corner, so the
 * first pixel's centre is (0.5, 0.5), and z from 0 to 1. Clip coordinates are x, y, z, w of each
 * vertex, with y up. Either kind is clipped. */
int rastrum_add_window_triangle(rastrum *model, const double xyz[9]);
int rastrum_add_clip_triangle(rastrum *model, const double xyzw[12]);

/* Runs the triangles added since the last call through a rasterizer that starts from reset. */
int rastrum_rasterize(rastrum *model);

typedef struct {
    int32_t triangle; /* its number */
    int32_t x, y;
    int32_t depth; /* 0 to 2^24 - 1 */
    int32_t back_facing;
    float weight1, weight2; /* of vertices 1 and 2, perspective-correct; vertex 0 has the rest */
} rastrum_fragment;

/* Gives the covered pixels of rastrum_rasterize, in the order in which they left the rasterizer.
 * Returns 1, or 0 when none is left. */
int rastrum_next_fragment(rastrum *model, rastrum_fragment *fragment);

/* --- Inputs, through the whole GPU ---------------------------------------------------------- */

/* Opens a model, scene or trace on a new GPU. An empty path is the built-in scene. A size or a
 * number of frames of 0 keeps the input's own. */
int rastrum_open(rastrum *model, const char *path, int width, int height, int frames);

/* Draws the next frame. Returns 1, or 0 when none is left. */
int rastrum_run_frame(rastrum *model);

/* Of the last frame, unless that failed, as 0xRRGGBBAA. Row 0 is the top. */
int64_t rastrum_pixel(rastrum *model, int x, int y);

/* --- After either kind of run --------------------------------------------------------------- */

/* A count as stats.json names it: "cycles", "units.setup.busy", "units.scan_converter.quads". After
 * a frame they are totals since rastrum_open, and there are also "pipeline.fragments" and its like,
 * and the picture's "width" and "height". */
int64_t rastrum_count(rastrum *model, const char *name);

/* Makes later runs keep the tokens of a link that `rastrum vectors --list` names, such as
 * "setup.out". Returns their number of bits. A watch lasts as long as the model, and a run without
 * that link fails: rastrum_rasterize has only the rasterizer's. */
int rastrum_watch(rastrum *model, const char *link);

/* Gives the next token that passed on a watched link, with its lowest bits in token[0]. `mask`,
 * which may be NULL, gets the bits that mean something in it. Each has room for `words` words, and
 * is filled up with zeros. Returns 1, or 0 when none is left.
 *
 * Each rastrum_rasterize and rastrum_run_frame drops the tokens and fragments not yet taken. */
int rastrum_next_token(rastrum *model, const char *link, uint32_t *token, uint32_t *mask,
                       int words);

/* Where a number such as "tag.kind" or "x[2]" lies in a watched link's tokens. Returns its number
 * of bits. */
int rastrum_field(rastrum *model, const char *link, const char *field, int *lowest_bit);

#ifdef __cplusplus
}
#endif

#endif
