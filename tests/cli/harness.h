/* Runs the program as a user would, in a folder of each test's own. */
#pragma once

#include <criterion/criterion.h>
#include <jansson.h>

#include "tests/support/scratch.h"

#define CLI_SUITE(name) \
    TestSuite(name, .init = enter_cli_scratch, .fini = scratch_leave, .timeout = 300)

/* Small and quick: two draws in view and one far out of it. */
#define SMALL_SCENE                                                                      \
    "size: [64, 48]\n"                                                                   \
    "camera: {eye: [0, 0, 3]}\n"                                                         \
    "draws:\n"                                                                           \
    "  - &triangle {positions: [[-1, -1, 0], [1, -1, 0], [0, 1, 0]], spin: {roll: 9}}\n" \
    "  - {<<: *triangle, translate: [500, 0, 0]}\n"                                      \
    "  - {<<: *triangle, translate: [0.5, 0, 0.5], color: [1, 0, 0, 0.5], blend: alpha}\n"

/* Begins a command that gets a cluster's usual share of memory. AddressSanitizer maps far more. */
#if SANITIZED
#define CLUSTER_MEMORY ""
#else
#define CLUSTER_MEMORY "ulimit -v 4000000; "
#endif

/* All that these functions return lasts until the test ends. */
typedef struct {
    int status; /* 128 + N after signal N */
    const char *out, *err;
} outcome;

/* Makes the folder, with SMALL_SCENE as small.yaml, and enters it. */
void enter_cli_scratch(void);

/* Runs a bash command line, with `rastrum` on its PATH. */
outcome shell(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The command must succeed, with nothing on stderr. Returns its stdout. */
const char *succeed(const char *command);

/* The command must exit with the status, and its stderr must hold each of the texts. */
#define expect_failure(status, command, ...) \
    expect_failure_with(status, command, (const char *const[]){__VA_ARGS__, NULL})
void expect_failure_with(int status, const char *command, const char *const *texts);

void expect_text(const char *text, const char *part);
json_t *read_json(const char *path);

/* The value at a path such as "units.divider.busy", which must be there. */
json_t *member(const json_t *object, const char *path);
json_int_t number(const json_t *object, const char *path);
