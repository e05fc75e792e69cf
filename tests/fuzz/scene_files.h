/* What the fuzzers of scenes and models share: a folder with a few files that inputs can name, a
 * GPU behind the reader, and a mutation that keeps the syntax whole. */
#pragma once

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/scene/scene.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static char *fuzz_folder;

static inline void fuzz_remove_folder(void)
{
    g_autoptr(GDir) listing = g_dir_open(fuzz_folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(fuzz_folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(fuzz_folder);
}

static inline char *fuzz_write(const char *name, const char *data, gssize size)
{
    char *path = g_build_filename(fuzz_folder, name, NULL);
    if (!g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
    return path;
}

static inline void fuzz_make_folder(void)
{
    fuzz_folder = g_dir_make_tmp("rastrum-fuzz-XXXXXX", NULL);
    atexit(fuzz_remove_folder);
    g_free(fuzz_write("t.pgm", "P5 2 2 255 abcd", -1));
    g_free(fuzz_write("m.mtl", "newmtl a\nmap_Kd t.pgm\nd 0.5\n", -1));
    g_free(fuzz_write("m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1));
}

/* A scene that loads has no fault left, so the GPU may refuse none of its commands. */
static inline bool fuzz_submit_valid(void *g, const command *c)
{
    if (fuzz_is_too_costly(c))
        return false;
    const gpu_status status = gpu_submit(g, c);
    if (status == GPU_BAD_COMMAND || status == GPU_DEADLOCK)
        g_error("%s", gpu_error(g));
    return status == GPU_OK;
}

static inline void fuzz_scene_file(const char *name, const uint8_t *data, size_t size)
{
    enum { SIZE = 8, FRAMES = 2 };
    if (!fuzz_folder)
        fuzz_make_folder();
    g_autofree char *path = fuzz_write(name, (const char *)data, (gssize)size);
    g_autoptr(GError) error = NULL;
    g_autoptr(scene) s = scene_load(path, (scene_extent){SIZE, SIZE, FRAMES}, true, &error);
    if (!s == !error)
        abort();
    if (!s)
        return;
    gpu *g = fuzz_gpu_create();
    uint32_t frame = 0, culled = 0;
    while (frame < FRAMES && scene_play_frame(s, frame, fuzz_submit_valid, g, &culled))
        frame++;
    gpu_destroy(g);
}

/* Most changes of bytes only break the syntax, so every other mutation replaces one number. */
static inline size_t fuzz_mutate_text(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    static const char *const numbers[] = {
        "0",    "1",    "2",    "3",     "4",     "5",          "6",          "16",   "255",
        "-1",   "5120", "5121", "5122",  "5123",  "5125",       "5126",       "0.5",  "1e-45",
        "3e38", "1e20", "8192", "-3e38", "65536", "2147483648", "4294967295", ".nan", ".inf"};
    size_t start = seed / 64 % (size + 1);
    while (start < size && !g_ascii_isdigit(data[start]))
        start++;
    size_t end = start;
    while (end < size && (g_ascii_isdigit(data[end]) || data[end] == '.'))
        end++;
    const char *number = numbers[seed / 2 % G_N_ELEMENTS(numbers)];
    const size_t length = strlen(number), new_size = size - (end - start) + length;
    if (seed % 2 || start == size || new_size > most)
        return LLVMFuzzerMutate(data, size, most);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)number[i];
    return new_size;
}
