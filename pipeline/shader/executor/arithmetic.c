/* The kernels of the arithmetic opcodes, and the table of all kernels. */
#include "pipeline/shader/executor/kernels.h"

/* Opcodes with fewer sources read the first again, which the compiler then drops. */
#define DEFINE_KERNEL(name, source_count, ...)                                              \
    static void run_##name(const operation *op)                                             \
    {                                                                                       \
        const f32x8 *a = op->sources[0];                                                    \
        const f32x8 *b = op->sources[(source_count) > 1 ? 1 : 0];                           \
        const f32x8 *c = op->sources[(source_count) > 2 ? 2 : 0];                           \
        f32x8 *result = op->result;                                                         \
        for (uint32_t g = 0, count = op->group_count; g < count; g++)                       \
            result[g] =                                                                     \
                compute_##name((lane_group){a[g]}, (lane_group){b[g]}, (lane_group){c[g]}); \
    }
ARITHMETIC_OPCODES(DEFINE_KERNEL)

#define ARITHMETIC_KERNEL(name, ...) [OP_##name] = run_##name,
#define MACHINE_KERNEL(name, sources, kind, pipe, function) [OP_##name] = (function),
#define KERNELS ARITHMETIC_OPCODES(ARITHMETIC_KERNEL) MACHINE_OPCODES(MACHINE_KERNEL)
kernel *const kernel_table[] = {KERNELS};

uint32_t instruction_evaluate(opcode op, uint8_t finish, const uint32_t sources[MAX_SOURCES])
{
    f32x8 rows[MAX_SOURCES];
    for (int i = 0; i < MAX_SOURCES; i++)
        rows[i] = (f32x8)i32x8_splat((int32_t)sources[i]);
    kernel_table[op](
        &(operation){.group_count = 1, .result = rows, .sources = {rows, rows + 1, rows + 2}});
    return ((u32x8)finish_group(rows[0], finish))[0];
}
