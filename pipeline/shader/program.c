#include "pipeline/shader/program.h"

#include <stdio.h>
#include <stdlib.h>

#include "pipeline/kernel/allocate.h"
#include "pipeline/shader/assembler/ir.h"

const char *const semantic_names[] = {"POSITION", "COLOR",   "BCOLOR", "FOG",
                                      "PSIZE",    "GENERIC", "FACE",   "CLIPVERTEX",
                                      "EDGEFLAG", "PCOORD",  NULL};

/* Limits that only the finished program can exceed are reported at its END. */
static shader_program *translate(const tgsi_shader *shader, assembly_error *error)
{
    ir_program ir = {0};
    ir_lower(shader, &ir);
    ir_optimize(&ir);
    ir_schedule(&ir);
    ir_coalesce(&ir);
    shader_program *program = allocate(1, sizeof *program);
    const bool varyings_fit = ir_encode(shader, &ir, program);
    free(ir.nodes.items);
    if (varyings_fit && program->register_count <= MAX_SHADER_REGISTERS)
        return program;

    error->line = shader->statements.items[shader->statements.count - 1].line;
    if (varyings_fit)
        snprintf(error->message, sizeof error->message,
                 "the shader needs %u scalar registers at once; the limit is %d",
                 program->register_count, MAX_SHADER_REGISTERS);
    else
        snprintf(error->message, sizeof error->message,
                 "the shader reads more than %d components of its inputs", MAX_VARYINGS);
    program_free(program);
    return NULL;
}

shader_program *program_assemble(const char *text, assembly_error *error)
{
    *error = (assembly_error){0};
    tgsi_shader shader = {0};
    shader_program *program = tgsi_parse(text, &shader, error) ? translate(&shader, error) : NULL;
    tgsi_free(&shader);
    return program;
}

void program_free(shader_program *program)
{
    if (!program)
        return;
    free(program->instructions);
    free(program->issue);
    free(program);
}

const shader_output *program_output(const shader_program *program, semantic wanted)
{
    for (uint32_t i = 0; i < program->output_count; i++)
        if (semantic_equals(program->outputs[i].semantic, wanted))
            return &program->outputs[i];
    return NULL;
}
