#include "pipeline/shader/opcodes.h"

#define OPCODE_INFO(name, sources, kind, pipe, action) {#name, sources, KIND_##kind, PIPE_##pipe},
const opcode_info opcode_table[] = {ALL_OPCODES(OPCODE_INFO)};
