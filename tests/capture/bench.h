/* The wire decoder in front of a real GPU, fed from memory. The tests spell out Mesa's numbers. */
#pragma once

#include <criterion/criterion.h>

#include "sim/capture/wire/transfers.h"
#include "sim/input/player.h"

enum { BUFFER = 0, FLAT = 2, SOLID = 3, CUBE = 4 };                        /* targets */
enum { BGRA = 1, Z24S8 = 19, R8 = 64, RGBA = 67, SRGB = 104, RGBX = 134 }; /* formats */
enum { WINDOW = 0x80, CUSTOM = 0x20000 };                                  /* binds */

typedef struct {
    gpu *gpu;
    wire_device *device;
    wire_client *client;
    GByteArray *sent; /* all that the client has been given */
    GArray *commands; /* all that the GPU has taken; their pointers are stale */
    int live;         /* the GPU's resources */
    uint32_t last_handle;
} bench;

/* It refuses resources of over a few megabytes, and gives up after a few million cycles. */
bench *bench_new(void);
void bench_free(bench *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bench, bench_free)

/* Empties the reply, and decodes. Returns false if the device has failed. */
bool feed(bench *b, const void *bytes, size_t count);
const char *failure(const bench *b);

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4

/* These assert that the decoder takes them. */
void message(bench *b, uint32_t kind, const uint32_t *words, size_t count);
void submit(bench *b, uint32_t number, uint32_t object, const uint32_t *words, size_t count);
uint32_t object(bench *b, uint32_t type, const uint32_t *words, size_t count);
uint32_t resource(bench *b, resource_request request);
uint32_t image(bench *b, uint32_t format, uint32_t width, uint32_t height);
void put(bench *b, transfer t, const void *data);

/* As glReadPixels does it. The result lasts until the next message. */
const void *get(bench *b, transfer t);

/* A whole box of four-byte texels. */
transfer box_of(uint32_t handle, uint32_t level, image_box box);

/* Makes a context, and binds level 0 of an image as its colour target. */
void bind_target(bench *b, uint32_t handle, uint32_t format);
void clear_to(bench *b, float red, float green, float blue, float alpha);
void finish(bench *b);

/* Binds all that a draw needs, and makes one that covers a target of this size with opaque red. */
void bind_red_triangle(bench *b, uint32_t width, uint32_t height);
void draw_triangle(bench *b);

uint32_t float_bits(float value);
size_t count_commands(const bench *b, command_kind kind);
