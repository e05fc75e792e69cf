/* packer: packs the quads of one draw into fragment warps, whatever primitives they come from.
 *
 * Input       tested_bundle, once early_z's cache has served its ticket
 * Output      filled warps, to the dispatcher
 * Throughput  a bundle a cycle, and at most one warp begun and one sent
 * Latency     a warp goes when it is full, at the end of its draw, or once it is `timeout` cycles
 *             old and either the input has run dry or it holds up two blocks of attributes
 */
#pragma once

#include "pipeline/rop/early_z.h"
#include "pipeline/shader/warp_buffer.h"

#define PACKER_PARAMS(X) \
    X(timeout, INTEGER(64, 1, 65536), "cycles that a partly filled warp waits for more quads")

#define PACKER_COUNTERS(X)   \
    X(quads, "quads packed") \
    X(timeouts, "warps sent partly filled, for want of quads")

DECLARE_UNIT_TYPE(packer, PACKER_PARAMS, PACKER_COUNTERS);

/* `attributes` is the buffer that the tokens' handles point into. */
void packer_create(board *b, tested_output in, warp_buffer *warps, const float *attributes);
