/* Plays scenes on the real GPU. All that these functions return lasts until the test ends. */
#pragma once

#include <criterion/criterion.h>

#include "pipeline/gpu.h"
#include "pipeline/shader/program.h"
#include "sim/scene/scene.h"
#include "tests/support/scratch.h"

#define SCENE_SUITE(name) \
    TestSuite(name, .init = scratch_enter, .fini = scratch_leave, .timeout = 300)

/* The start of a scene in clip coordinates; a draw's keys that cover its picture, facing +z, with
 * uv from (0, 0) at the bottom left to (1, 1); and those without light. */
#define SMALL "size: [16, 16]\ncamera: none\n"
#define SQUARE                                                                    \
    "positions: [[-1, -1], [1, -1], [-1, 1], [1, 1]], topology: triangle_strip, " \
    "uvs: [[0, 0], [1, 0], [0, 1], [1, 1]]"
#define UNLIT_SQUARE SQUARE ", shading: unlit"

enum { LOGGED_DRAWS = 8 };

/* The last frame of a run, and what the whole run sent. */
typedef struct {
    uint32_t width, height;
    uint8_t *color;
    uint32_t *depth_stencil;
    uint32_t culled_draws, draws;
    const char *labels[LOGGED_DRAWS];
    uint32_t sent[COMMAND_END_FRAME + 1]; /* commands of each kind */
    const shader_program *programs[2];    /* the last of each stage */
    gpu *gpu;
} shot;

shot render_path(const char *path, scene_extent overrides);

/* Writes scene.yaml and renders it. */
#define render(...) \
    render_path(scratch_write_text("scene.yaml", scratch_format(__VA_ARGS__)), (scene_extent){0})

const uint8_t *pixel(shot s, uint32_t x, uint32_t y);
double depth_at(shot s, uint32_t x, uint32_t y);
uint32_t stencil_at(shot s, uint32_t x, uint32_t y);
uint64_t counter(shot s, const char *unit, const char *name);

/* Each channel within 1 of 255 times its value. */
#define expect_color(s, x, y, ...) expect_color_at(__LINE__, s, x, y, (double[3]){__VA_ARGS__})
#define expect_grey(s, x, y, value) expect_color(s, x, y, value, value, value)
void expect_color_at(int line, shot s, uint32_t x, uint32_t y, const double rgb[3]);

uint32_t count_color(shot s, uint8_t red, uint8_t green, uint8_t blue);

/* Pixels that are not black, and the rectangle around them. */
uint32_t count_drawn(shot s);
rectangle drawn_area(shot s);
#define expect_area(s, ...) expect_area_at(__LINE__, s, (rectangle){__VA_ARGS__})
void expect_area_at(int line, shot s, rectangle expected);

/* Pixels with a channel that differs by more than the tolerance. */
uint32_t count_different(shot a, shot b, int tolerance);

/* Loading the text as scene.yaml must fail with a message that holds `part`. */
void expect_refusal(const char *text, const char *part);

/* A PNG of 2 x 2 pixels: red and green above blue and a white of alpha 0. */
void write_quarters_png(const char *path);
