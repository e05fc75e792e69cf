/* Follows every token from vertex fetch to early_z, where each comes from exactly one before it. */
#pragma once

#include "pipeline/kernel/link_watch.h"
#include "sim/history/binned.h"

/* Each stage's unit and name, in order. A GPU may lack a unit. */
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
    X(setup, solve)                 \
    X(replayer, replay)             \
    X(tile_walker, test)            \
    X(tile_walker, emit)            \
    X(hiz, test)                    \
    X(scan_converter, cover)        \
    X(scan_converter, emit)         \
    X(interpolator, interpolate)    \
    X(early_z, test)

#define FLOW_ENUM(unit, name) FLOW_##unit##_##name,
typedef enum { FLOWS(FLOW_ENUM) FLOW_COUNT } flow_id;

/* A stage has made a token. */
typedef struct {
    flow_id flow;
    step unit;
    const token_tag *input,
        *output; /* a marker has neither input nor heritage, and a replay no input */
    heritage *heritage;
} birth;

typedef void (*birth_listener)(void *context, const birth *b);

typedef struct {
    struct lineage_link {
        link_watch watch; /* of no link, if its unit is absent */
        heritage *ring;   /* by the tokens' numbers */
        uint64_t ring_mask;
        const struct lineage_link *before;
    } links[FLOW_COUNT];
    binned_triangles binned;
} lineage;

/* No work may be in flight. */
void lineage_start(lineage *l, const gpu *g);
void lineage_clear(lineage *l);

/* Call it in every cycle. */
void lineage_observe(lineage *l, cycle now, birth_listener listener, void *context);
