/* A design's speed beside our own rasterizer's, on the same triangles. */
#pragma once

#include <stdio.h>

#include "pipeline/config.h"
#include "sim/cosim/dut/play.h"

/* An even sample of the stimulus, back to back and never stalled. */
dut_stimulus dut_throughput_sample(const dut_map *map, const dut_stimulus *s);

/* `p` has passed on such a sample. */
void dut_print_throughput(const dut_play *p, const gpu_config *config, FILE *out);
