/* Random textures and requests for the sampler, and their comparison with the reference. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>

#include "tests/pixel/random.h"
#include "tests/pixel/reference_sampler.h"

#define UNTOUCHED (-7.0f)

/* Of random texels. Every trial samples it. */
extern tiled_image image;

void make_shaped_image(create_image_command shape);
void make_image(uint32_t width, uint32_t height, uint32_t levels);
/* Any size, with all of its levels or only the first few. */
void make_random_image(image_shape shape);
void free_image(void);

typedef struct {
    texture_binding binding;
    texture_target target;
    uint32_t width;
    lane_mask active;
    lod_mode lod_mode;
    bool in_rows;
    uint32_t line_shift;
    float u[MAX_WARP_LANES], v[MAX_WARP_LANES], w[MAX_WARP_LANES], lod[MAX_WARP_LANES];
    float results[4][MAX_WARP_LANES];
    sample_footprint footprint;
} trial;

/* Random filters, wrap modes without a border, and lanes. */
trial random_trial(lod_mode mode);
/* The same with all other state random too, and a target that suits the image. */
trial rich_trial(lod_mode mode);

void run(trial *t);

/* A tile of pixels, with the given steps in texels along its x and y. */
void lay_out_tile(trial *t, const double x_step[3], const double y_step[3]);
/* Returns rho, the longer step in u and v. */
double lay_out_random_tile(trial *t, double scale);

/* Multiples of 1/256: one for the warp, one for each quad, or one for each lane. */
void choose_lod_operands(trial *t);

/* `quad_lod` is what the quads' steps contribute to the level of detail. */
void check_against_reference(trial *t, double quad_lod);
