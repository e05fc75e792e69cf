/* Follows every token from vertex fetch to early_z, where each comes from exactly one before it. */
#pragma once

#include "pipeline/inspect.h"
#include "pipeline/kernel/link_watch.h"
#include "sim/history/binned.h"

/* The unit and name of each stage whose tokens the listener hears of. A GPU may lack a unit. Any
 * other stage on the way only hands its inputs' heritage on. */
#define FLOWS(X)                    \
    X(vertex_fetch, match_indices)  \
    X(primitive_assembly, assemble) \
    X(clipper, classify)            \
    X(clipper, cut)                 \
    X(divider, divide)              \
    X(culler, cull)                 \
    X(viewport, map)                \
    X(setup, face)                  \
    X(setup, expand)                \
    X(replayer, replay)             \
    X(tile_walker, test)            \
    X(hiz, test)                    \
    X(scan_converter, cover)        \
    X(scan_converter, emit)         \
    X(interpolator, interpolate)    \
    X(early_z, test)

#define FLOW_ENUM(unit, name) FLOW_##unit##_##name,
typedef enum { FLOWS(FLOW_ENUM) UNLISTED_FLOW } flow_id;

/* A stage has made a token. */
typedef struct {
    flow_id flow;
    step unit;
    const token_tag *input; /* NULL for a marker and for a replay */
    const token_tag *output;
    heritage *heritage; /* NULL for a marker */
} birth;

typedef void (*birth_listener)(void *context, const birth *b);

typedef struct {
    struct lineage_link {
        flow_id flow;
        link_watch watch;
        heritage *ring; /* by the tokens' numbers */
        uint64_t ring_mask;
    } links[MAX_PATH_LINKS]; /* each feeds the next one's stage */
    uint32_t link_count;
    const struct lineage_link *to_binner; /* NULL in immediate mode */
    binned_triangles binned;
} lineage;

/* No work may be in flight. */
void lineage_start(lineage *l, const gpu *g);
void lineage_clear(lineage *l);

/* Call it in every cycle. */
void lineage_observe(lineage *l, cycle now, birth_listener listener, void *context);
