/* A port map: what a design's ports mean, and which pixels it promises. See docs/dut.md. */
#pragma once

#include "sim/cosim/dut/number.h"
#include "sim/cosim/dut/ports.h"

typedef enum {
    TIES_TOP_LEFT,
    TIES_INCLUSIVE,
    TIES_BOTTOM_LEFT,
    TIES_TOP_RIGHT,
    TIES_BOTTOM_RIGHT,
    TIES_EXCLUSIVE,
    TIE_RULES
} tie_rule;

/* As the picture shows it. */
typedef enum { WINDING_BOTH, WINDING_CW, WINDING_CCW } winding;
enum { DUT_CULL_NONE, DUT_CULL_FRONT, DUT_CULL_BACK };

/* How the design brings a coordinate onto its grid. Unless it says, they all lie on it. */
enum { SNAP_NONE, SNAP_NEAREST, SNAP_DOWN };

extern const char *const dut_sample_words[];
extern const char *const dut_tie_words[];
extern const char *const dut_cull_words[];
extern const char *const dut_snap_words[];

typedef struct {
    unsigned corner_sample, ties, y_up, front_cw, cull, snap;
    uint32_t subpixel_bits;
} dut_conventions;

typedef enum { ZERO_AREA_NO, ZERO_AREA_YES, ZERO_AREA_BY_TIES } zero_area_choice;

typedef struct {
    unsigned winding;
    uint32_t max_size, overhang; /* pixels */
    zero_area_choice zero_area;
    bool stalls;
} dut_limits;

/* What is interpolated, each with a format and a tolerance. */
typedef enum { VALUE_DEPTH, VALUE_WEIGHTS, VALUE_COLOR, VALUE_INV_W, VALUE_KINDS } value_kind;

/* Those before FIELD_MIN_X are of a vertex or an edge. */
typedef enum {
    FIELD_X,
    FIELD_Y,
    FIELD_Z,
    FIELD_INV_W,
    FIELD_RED,
    FIELD_GREEN,
    FIELD_BLUE,
    FIELD_ALPHA,
    FIELD_A,
    FIELD_B,
    FIELD_C,
    FIELD_MIN_X,
    FIELD_MIN_Y,
    FIELD_MAX_X,
    FIELD_MAX_Y,
    FIELD_COLOR,
    FIELD_INDEX,
    FIELD_FIRST,
    FIELD_LAST,
    INPUT_FIELDS
} input_field_kind;

enum { EACH_BEAT = 3, MOST_INPUT_FIELDS = 3 * INPUT_FIELDS };

typedef struct {
    const yaml_node *node;
    input_field_kind kind;
    uint32_t index; /* of the vertex or edge, or EACH_BEAT */
    dut_wire wire;
} input_field;

enum { MOST_TERMS = 4 };

/* It holds while all of its bits do. */
typedef struct {
    uint32_t count;
    dut_wire terms[MOST_TERMS];
} dut_condition;

enum { BOX_SAMPLES, BOX_NEAREST, BOX_OUTWARD };

typedef struct {
    dut_wire strobe; /* start or valid */
    dut_wire ready, busy;
    dut_condition done;
    bool is_start, hold_start, hold;
    uint32_t gap, beats;
    dut_format format;
    struct {
        unsigned from_box, box, exclusive_end;
        bool fold_ties;
    } edges;
    uint32_t field_count;
    input_field fields[MOST_INPUT_FIELDS];
    uint32_t widths[INPUT_FIELDS]; /* of a port of each kind; 0 if it has none */
} dut_input;

typedef enum {
    RESULT_DEPTH,
    RESULT_WEIGHT0,
    RESULT_WEIGHT1,
    RESULT_WEIGHT2,
    RESULT_RED,
    RESULT_GREEN,
    RESULT_BLUE,
    RESULT_ALPHA,
    RESULT_COLOR, /* the triangle's own, which passes through */
    RESULT_KINDS
} result_kind;

extern const char *const dut_result_words[];

enum { MOST_LANES = 64 };

typedef struct {
    result_kind kind;
    dut_wire lanes[MOST_LANES];
    dut_format format;
    double step, tolerance;
} result_field;

typedef struct {
    dut_condition valid;
    dut_wire ready;
    bool ignores_ready; /* what is valid counts, ready or not */
    dut_wire x, y, address, mask, x_end, length;
    uint32_t block[2];
    unsigned in_blocks, exclusive_end;
    uint32_t stride, base, drain;
    bool flip_rows;
    uint32_t result_count;
    result_field results[RESULT_KINDS];
} dut_output;

typedef struct {
    dut_wire wire;
    uint64_t value;
} dut_constant;

/* A copy may be changed, to try other conventions. It shares what its pointers lead to. */
typedef struct {
    const GArray *ports;
    dut_wire clock, reset;
    uint32_t reset_cycles;
    unsigned zeroed; /* registers start at 0 */
    GArray *constants;
    GString *unmapped, *unchecked; /* the inputs, and the other ports, that it does not name */
    uint32_t size[2];
    dut_input input;
    dut_output output;
    dut_conventions conventions;
    dut_limits limits;
    dut_format formats[VALUE_KINDS], result_formats[VALUE_KINDS];
    int32_t edge_tolerance; /* subpixels */
    bool allows_doubles;
    uint32_t timeout;
    const yaml_node *baseline; /* may be NULL */
} dut_map;

/* Before the design is built. */
bool dut_map_check_keys(const yaml_node *root, GError **error);

/* The arguments must outlive it. Clear it even if this fails. */
bool dut_map_read(dut_map *map, const yaml_node *root, const GArray *ports, GError **error);
void dut_map_clear(dut_map *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(dut_map, dut_map_clear)

static inline bool dut_takes_edges(const dut_map *map)
{
    return map->input.widths[FIELD_A];
}

static inline bool dut_sends_spans(const dut_map *map)
{
    return map->output.x_end.width || map->output.length.width;
}

static inline bool dut_needs_box(const dut_map *map)
{
    const uint32_t *widths = map->input.widths;
    return widths[FIELD_A] || widths[FIELD_MIN_X] || widths[FIELD_MIN_Y] || widths[FIELD_MAX_X] ||
           widths[FIELD_MAX_Y];
}

/* The bits after the point of the sample positions that edge equations are given for. */
static inline uint32_t dut_edge_fraction(const dut_conventions *c)
{
    return MAX(c->subpixel_bits, !c->corner_sample);
}

/* The least that a port needs for an x or a y in fixed point. */
static inline uint32_t dut_coordinate_bits(const dut_map *map, int axis)
{
    const dut_format format = map->input.format;
    return g_bit_storage(map->size[axis] + map->limits.overhang - 1) + format.fraction +
           format.is_signed;
}

/* Of a field before FIELD_A. */
static inline dut_format dut_field_format(const dut_map *map, input_field_kind kind)
{
    return kind <= FIELD_Y ? map->input.format
                           : map->formats[kind == FIELD_Z       ? VALUE_DEPTH
                                          : kind == FIELD_INV_W ? VALUE_INV_W
                                                                : VALUE_COLOR];
}
