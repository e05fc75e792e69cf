/* Stimulus for the rasterizer without the rest of the GPU: its input tokens, their draws' state,
 * and when its output is held up. */
#pragma once

#include <glib.h>

#include "pipeline/raster/state.h"
#include "pipeline/raster/tokens.h"

enum { LAST_ATTRIBUTES = (1 << 22) - 1 }; /* all the bits that a tag has for them */

/* A draw is MARKER_BEGIN, primitives and any MARKER_RELEASE, then MARKER_END, all of one slot. A
 * clear is a MARKER_END alone. */
typedef struct {
    assembled_primitive token;
    raster_state state; /* of a MARKER_BEGIN */
    cycle at;           /* it is sent no sooner */
    bool starts_jam;    /* the output is held up from here until every link is full */
} stimulus_input;

/* The output is not ready from `from` to before `until`. */
typedef struct {
    cycle from, until;
} output_stall;

/* Never changed once made, so each can be played again and again, with the same cycles. It is
 * listed, or else random and made as it plays. */
typedef struct stimulus {
    GArray *inputs; /* of stimulus_input; NULL if it is random */
    GArray *stalls; /* of output_stall, in order and apart */
    uint64_t triangles, seed;
} stimulus;

/* `triangles` of them, with some lines and points between. */
stimulus *stimulus_random(uint64_t triangles, uint64_t seed);

/* With empty lists. */
stimulus *stimulus_listed(void);

void stimulus_free(stimulus *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stimulus, stimulus_free)

/* Of a listed stimulus: one that was recorded, shrunk or read. */
uint64_t stimulus_primitives(const stimulus *s);

/* Of listed ones, bit for bit. */
bool stimulus_equal(const stimulus *a, const stimulus *b);

/* Ends the last draw of a listed stimulus, if it is open. */
void stimulus_end_draw(stimulus *s, cycle at);

/* Makes `start` a listed stimulus's cycle 0. Earlier inputs are sent at once. */
void stimulus_start_at(stimulus *s, cycle start);

static inline stimulus_input *stimulus_input_at(const stimulus *s, size_t index)
{
    return (stimulus_input *)s->inputs->data + index;
}

static inline output_stall *stimulus_stall_at(const stimulus *s, size_t index)
{
    return (output_stall *)s->stalls->data + index;
}

/* As primitive assembly makes it. `positions` holds x, y, z and w of each of the tag's vertices. */
assembled_primitive assemble_primitive(token_tag tag, const f32x4 *positions,
                                       const float *point_sizes);

/* One number for each vertex, as a link carries them. */
three_floats spread_over_lanes(const float *values, uint32_t vertices);
