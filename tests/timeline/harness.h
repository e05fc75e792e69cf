/* Records timelines of real runs, and reads them back. All that is returned lasts until the test
 * ends. */
#pragma once

#include <criterion/criterion.h>
#include <jansson.h>

#include "pipeline/kernel/clock.h"
#include "sim/input/player.h"
#include "sim/scene/scene.h"
#include "tests/support/scratch.h"

#define TIMELINE_SUITE(name) \
    TestSuite(name, .init = scratch_enter, .fini = scratch_leave, .timeout = 300)

/* What is left zero is the default: two small frames of a few draws, all of them watched. */
typedef struct {
    const char *scene; /* its text */
    struct {
        const char *key;
        uint32_t value;
    } settings[4];
    cycle from, until, cycle_limit;
    probe *probe; /* watches the whole run too */
} run_plan;

typedef struct {
    gpu *gpu;
    json_t *events, *metadata; /* NULL after a plain run */
    json_t *by_name;           /* lists of the events that are not slices */
    GArray *draws, *frames;    /* work_statistics, as the GPU reported them */
    const uint8_t *pixels;
    size_t pixel_bytes, file_bytes;
} recording;

recording run_plain(run_plan plan);

/* Also checks what holds of every timeline: that its tracks and groups have names, and that no
 * slices overlap, neither in the file nor once they are rounded as Perfetto does it. */
recording record(run_plan plan);

/* The slices of a category, in the file's order. */
json_t *slices(recording r, const char *category);

const char *text_of(const json_t *object, const char *key);
const char *group_of(recording r, const json_t *event);
const char *track_of(recording r, const json_t *slice);

/* Of a slice. A missing argument reads 0, and true reads 1. */
uint64_t argument(const json_t *slice, const char *key);
uint64_t length_of(const json_t *slice);
uint64_t sum_of(const json_t *some_slices, const char *key);

/* The sum of a graph's line over the cycles from `from` to before `until`. The graph's name is
 * given without its number. */
double area(recording r, const char *graph, const char *line, cycle from, cycle until);

/* Summed over the units whose names begin with `unit`. */
uint64_t unit_counter(recording r, const char *unit, const char *name);
