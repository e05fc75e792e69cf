/* The bench: a module that puts the rasterizer's RTL, or one unit of it, between the ports that
 * verilated_model.h asks for, with every link brought out. */
#pragma once

#include "pipeline/board.h"
#include "rtl_model/token_bits.h"

#define RTL_TOP "rasterizer"

enum { MAX_BENCH_LINKS = 31 };

/* Words of in_i. The flags have a bit for each link: its valid if the C model feeds it, and its
 * ready if the C model takes from it. The tokens that it feeds follow, and then a state_load. */
enum { BENCH_FLAGS, BENCH_IN_DATA };

/* The places where the top can be cut, so that a unit which only the C model has sits between two
 * of the RTL's. The top has a parameter, and the ports to_UNIT_* and from_UNIT_*, for each. */
typedef struct {
    const char *after, *unit;
} bench_cut;

enum { BENCH_CUTS = 2 };
extern const bench_cut bench_cuts[BENCH_CUTS];

/* Words of out_o, with a bit for each link. The tokens follow them. A misfit is a link whose data
 * is not as wide as the C model's; the bit after the last link's stands for state_i. */
enum { BENCH_VALIDS, BENCH_READIES, BENCH_MISFITS, BENCH_FIRST_DATA };

typedef struct {
    const char *producer, *consumer; /* units; NULL for the C model, at an end or in a cut */
    const char *stage;               /* that feeds it, if it lies inside a unit; or else NULL */
    char *name;                      /* clipper.in, setup.face, setup.out */
    char *port;                      /* the top's, if the C model is at one end: in, to_hiz */
    uint32_t flow;                   /* of the board's chain: its producer, or else its consumer */
    token_layout *layout;
    uint32_t fed_word; /* of its token in in_i, if it has no producer */
    uint32_t word;     /* of its token in out_o, which is current only while the link is valid */
} bench_link;

typedef struct {
    const char *top;
    uint32_t link_count;
    bench_link links[MAX_BENCH_LINKS]; /* from upstream */
    token_layout *state;
    uint32_t state_word, input_words, output_words;
} bench;

/* The names that a bench takes: the top's, then the units'. */
GStrv bench_tops(const gpu_config *config);

bench *bench_new(const gpu_config *config, const char *top);
void bench_free(bench *b);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(bench, bench_free)

/* The C model's side of a link. On a board with no unit in a cut, both its links are the same. */
const fifo *bench_fifo(const bench_link *link, const board *c_model);

/* The path in the bench of a link's `wire`: valid, ready or data. The caller frees it. */
char *bench_signal(const bench *b, const bench_link *link, const char *wire);

/* Its SystemVerilog, which does not elaborate if raster_pkg's tokens are not the C model's. The
 * caller frees it. */
char *bench_text(const bench *b, const gpu_config *config);

/* From a model's outputs: which signal has the wrong width, in words that the caller frees; or
 * NULL. Verilator 5.006 cannot tell while it elaborates. */
char *bench_misfit(const bench *b, const uint32_t *outputs);
