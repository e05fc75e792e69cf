/* Lowers texture statements to requests for the texture unit. */
#pragma once

#include "pipeline/shader/assembler/builder.h"

typedef struct {
    const tgsi_statement *statement;
    shader_stage stage;
    bool masked;                        /* it lies in an IF or a loop */
    ir_operand sources[MAX_SOURCES][4]; /* zero where it does not read them */
} texture_statement;

bool texture_reads(const tgsi_statement *statement, uint32_t source, uint32_t channel);

void build_sample(ir_program *ir, const texture_statement *t, ir_operand texel[4]);
