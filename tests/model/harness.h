/* Each test writes its own small files, in a folder of its own. */
#pragma once

#include <criterion/criterion.h>

#include "sim/model/mesh.h"
#include "tests/support/scratch.h"

#define MODEL_SUITE(name) \
    TestSuite(name, .init = enter_model_scratch, .fini = scratch_leave, .timeout = 120)

/* All that these functions return lasts until the test ends. */
void enter_model_scratch(void);

/* `from` must occur in the text. */
const char *replaced(const char *text, const char *from, const char *to);

/* A PNG of 2 x 1 pixels: `red` in the first one's red channel, the rest 255. */
GBytes *small_png(uint8_t red);
const char *write_png(const char *path, uint8_t red);

model *load(const char *path);
model_pose load_pose(const char *path);

/* The file must draw exactly one mesh. */
const mesh *load_mesh(const char *path);

/* NULL if the file loads. */
const char *load_error(const char *path);

/* Loading must fail with an input error that holds `part`. */
void expect_refusal(const char *path, const char *part);

#define expect_floats(actual, ...)                             \
    expect_floats_at(__LINE__, actual, (float[]){__VA_ARGS__}, \
                     sizeof((float[]){__VA_ARGS__}) / sizeof(float))
void expect_floats_at(int line, const float *actual, const float *expected, size_t count);

/* An attribute of the ith vertex drawn, as four floats. */
const float *drawn(const mesh *m, attribute_name attribute, uint32_t i);

/* The two meshes draw the same vertices in the same order. */
void expect_same_drawing(const mesh *a, const mesh *b, const char *what);

/* Building a glTF: each accessor gets the next number, and a view of its own in data.bin. */
void add_accessor(const char *type, int code, size_t count, const void *data, size_t size);

#define add_floats(type, components, ...)                                                   \
    add_accessor(type, 5126, sizeof((float[]){__VA_ARGS__}) / sizeof(float) / (components), \
                 (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}))

/* JSON with the accessors so far and these members. Here and below, ' stands for ". */
const char *gltf_with(const char *members);

/* Writes model.gltf and data.bin. */
const char *write_gltf(const char *json);

/* Writes model.glb, whose binary chunk takes the place of data.bin. */
const char *write_glb(const char *json);

/* One fault, put into a sound file. */
typedef struct {
    const char *from, *to, *message;
} fault;

void expect_gltf_faults(const char *json, const fault *faults, size_t count);
void expect_text_faults(const char *path, const char *text, const fault *faults, size_t count);
