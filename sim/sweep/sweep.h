/* The points of a sweep. Each is a `rastrum run`, and is known by all that decides its results. */
#pragma once

#include "sim/cli/options.h"
#include "sim/diff/json_reader.h"

#define POINTS_FOLDER "points"

enum { POINT_ID_LENGTH = 20, SWEEP_LABEL_WIDTH = 12 };

/* An input as one choice of size, frames and scene keys makes it. */
typedef struct {
    char *digest;  /* of every file that it uses */
    input *opened; /* NULL if each point has to build it, from files that are loaded already */
} workload;

typedef struct point {
    char id[POINT_ID_LENGTH + 1];
    char *path;  /* of the input; NULL for the built-in scene */
    GStrv words; /* the options of its run */
    const workload *workload;
    struct point *first; /* of those with this id, which alone is run; often itself */
    json_t *values;      /* of the varied keys */
    json_t *results;     /* NULL until they are read */
    char *error;         /* NULL unless it failed */
} point;

typedef struct {
    const char *folder;
    GPtrArray *points;
    uint32_t impossible; /* combinations that were left out */
    int lock;            /* the folder's lock file, or -1 */

    /* What the points share, and load once. */
    struct assets *store;
    struct coefficients *coefficients;
    GChecksum *simulator; /* its build and its coefficients */
    GHashTable *workloads, *by_id;
} sweep;

sweep *sweep_new(const char *folder);
void sweep_free(sweep *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sweep, sweep_free)

/* Loads what the run needs, and so finds any fault in it. Every run must name the same
 * coefficients. */
point *sweep_add(sweep *s, const options *run, GError **error);

/* The caller frees it. */
char *point_folder(const sweep *s, const point *p);

/* The options that `rastrum run` makes of a point's path and words. They point into those. */
bool parse_point(const char *path, char **words, options *run, GError **error);

/* Simulates the point into its folder. It spends the loaded input, so a process does it once. */
bool point_run(const sweep *s, const point *p, GError **error);

static inline const char *point_input_name(const point *p)
{
    return p->path ? p->path : "built-in scene";
}
