#include "pipeline/shader/warp.h"

#include <string.h>

#include "pipeline/shader/executor/dispatch.h"
#include "pipeline/shader/executor/flow.h"

/* Unused quads repeat the first, so that interpolation need not know where the warp ends. */
static void prepare_quads(warp *w)
{
    const uint32_t used = w->lane_count / 4;
    bool one_primitive = true;
    for (uint32_t q = 1; q < used; q++)
        one_primitive &= w->quads[q].varyings == w->quads[0].varyings;
    for (uint32_t q = used; q < w->width / 4; q++)
        w->quads[q] = w->quads[0];
    w->one_primitive = one_primitive;
}

/* Whatever was left in unused lanes might be subnormal, which would slow the host. */
static void clear_unused_inputs(const warp *w, const shader_program *program)
{
    for (uint32_t i = 0; i < MAX_VERTEX_ELEMENTS; i++)
        for (int c = 0; c < 4; c++)
            if (program->inputs[i][c] != SINK_REGISTER)
                memset(warp_register(w, program->inputs[i][c]) + w->lane_count, 0,
                       (w->width - w->lane_count) * sizeof(float));
}

void warp_start(warp *w)
{
    const shader_program *program = w->binding->program;
    w->pc = 0;
    w->launched = w->lane_count < MAX_WARP_LANES ? ((lane_mask)1 << w->lane_count) - 1 : UINT64_MAX;
    w->active = w->launched;
    w->discarded = 0;
    if (program->stage == SHADER_FRAGMENT)
        prepare_quads(w);
    else if (w->lane_count < w->width)
        clear_unused_inputs(w, program);
    if (program->array_registers)
        memset(warp_register(w, (register_id)(program->register_count - program->array_registers)),
               0, sizeof(float) * program->array_registers * w->width);
}

const char *const texture_target_names[] = {"2D",       "1D",       "3D",         "CUBE", "RECT",
                                            "SHADOW1D", "SHADOW2D", "SHADOWRECT", NULL};

/* The texture unit writes only active lanes, but their neighbours' derivatives read the others. */
static void clear_texture_results(const warp *w, const texture_operands *texture)
{
    for (int c = 0; c < 4; c++)
        memset(warp_register(w, texture->results[c]), 0, w->width * sizeof(float));
}

static stop_reason execute_stop(warp *w, const instruction *in)
{
    if (in->opcode == OP_END)
        return STOP_END;
    if (in->opcode == OP_WAIT)
        return STOP_WAIT;
    if (in->opcode != OP_TEX) {
        flow_execute(w, in);
        return STOP_BRANCH;
    }
    if (in->finish & FINISH_MASKED)
        clear_texture_results(w, &in->detail.texture);
    return STOP_TEXTURE;
}

void warp_run(warp *w, warp_segment *segment)
{
    const instruction *instructions = w->binding->program->instructions;
    const uint32_t first = w->pc;
    const lane_mask active = w->active;
    const instruction *stop = dispatch_until_stop(w, instructions + first);
    const uint32_t last = (uint32_t)(stop - instructions);
    w->pc = last + 1;
    *segment = (warp_segment){first, last, execute_stop(w, stop), active};
}

const texture_operands *program_texture_operands(const shader_program *program, uint32_t pc)
{
    return &program->instructions[pc].detail.texture;
}
