/* All that a check reads before it plays: the map, the design, the triangles and the baseline. */
#pragma once

#include "sim/cli/options.h"
#include "sim/cosim/dut/design.h"
#include "sim/cosim/dut/triangles.h"
#include "sim/report/staged_file.h"

typedef struct {
    yaml_file *file;
    dut_design *design; /* translated, but not yet compiled */
    dut_map map;
    dut_stimulus stimulus, baseline;
    bool has_own_timing;       /* the stimulus is a file of triangles */
    staged_file *new_baseline; /* NULL without --pin */
} dut_inputs;

/* Tells `out` of the ports and triangles that it leaves out. Clear it even if this fails. */
bool dut_inputs_open(dut_inputs *in, const options *given, FILE *out, GError **error);
void dut_inputs_clear(dut_inputs *in);
