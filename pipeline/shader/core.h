/* shader: a unified SIMT core. It issues one instruction at a time, in order within a warp.
 *
 * Input       launched warps; replies from its texture unit
 * Output      finished warps; texture and spill requests
 * Throughput  an instruction holds the core for warp_size / lanes cycles, or for
 *             warp_size / special_lanes if it is a reciprocal, a root or a transcendental
 * Latency     a result can be read `latency` cycles after its instruction starts, or
 *             special_latency after a special one has issued. A warp ends after its last result.
 * Scheduling  a warp is chosen for each turn (see turn.h), which also ends at a branch or a texture
 *             instruction. `greedy` keeps the last warp if it is ready, and else takes the oldest
 *             that is; `oldest` always takes that; `round_robin` takes the next by age
 */
#pragma once

#include "pipeline/shader/dispatcher.h"

enum { MAX_RESIDENT_WARPS = 64 };

typedef enum { SCHEDULE_GREEDY, SCHEDULE_OLDEST, SCHEDULE_ROUND_ROBIN } warp_scheduler;

#define SHADER_PARAMS(X)                                                                           \
    X(cores, INTEGER(4, 1, MAX_CORES), "shader cores, each with a texture unit")                   \
    X(lanes, POWER_OF_TWO(16, 1, 64), "arithmetic lanes in a core")                                \
    X(special_lanes, POWER_OF_TWO(4, 1, 64), "lanes for reciprocals, roots and the like")          \
    X(warp_size, POWER_OF_TWO(32, 8, 64), "vertices or pixels that run in lockstep")               \
    X(warps, INTEGER(16, 1, MAX_RESIDENT_WARPS), "warps that a core holds at most")                \
    X(registers_kb, POWER_OF_TWO(64, 1, 1024), "register file of a core; it limits warps too")     \
    X(latency, INTEGER(4, 1, MAX_LATENCY), "cycles from an arithmetic instruction to its use")     \
    X(special_latency, INTEGER(4, 1, MAX_LATENCY), "the same, after a special one has issued")     \
    X(scheduler, CHOICE(SCHEDULE_GREEDY, SCHEDULE_ROUND_ROBIN, "greedy", "oldest", "round_robin"), \
      "which of the ready warps issues")                                                           \
    X(max_instructions, INTEGER(1000000, 1, 2000000000),                                           \
      "instructions in one warp after which the run ends, as the shader loops forever")

#define SHADER_COUNTERS(X)                                 \
    X(warps, "warps run")                                  \
    X(instructions, "instructions issued, one for a warp") \
    X(texture_requests, "texture instructions among them") \
    X(spills, "instructions that waited for spilled registers")

DECLARE_UNIT_TYPE(shader, SHADER_PARAMS, SHADER_COUNTERS);

/* In registers of one warp. */
static inline uint32_t register_file_size(const shader_params *param)
{
    return param->registers_kb * 1024 / (param->warp_size * (uint32_t)sizeof(float));
}

static inline uint32_t first_spilled_register(const shader_params *param)
{
    return FIRST_REGISTER + register_file_size(param);
}

#define TEXTURE_REQUEST_FIELDS(F, A)                                                      \
    WARP_TOKEN_FIELDS(F, A)                                                               \
    F(uint8_t, is_spill, 1) /* the instruction needs its spilled registers, not texels */ \
    F(uint32_t, pc, 24)                                                                   \
    F(uint64_t, active, 64)
DEFINE_TOKEN(texture_request, TEXTURE_REQUEST_FIELDS)

typedef struct shader_core shader_core;

#define CORE_STALLS(X)                                                            \
    X(none, "it issues")                                                          \
    X(no_warp, "it holds no warp")                                                \
    X(scoreboard, "a warp waits for an arithmetic result, and no other is ready") \
    X(texture, "every warp waits for texels")                                     \
    X(spill, "its warp waits for registers that were spilled")                    \
    X(endless, "it has given up on a warp that passed max_instructions")          \
    X(finishing, "its last warp has ended, and waits for its results to land")

#define CORE_STALL_ENUM(name, meaning) STALL_##name,
typedef enum { CORE_STALLS(CORE_STALL_ENUM) } core_stall;

/* A core in one cycle. */
typedef struct {
    const warp_job *job; /* the warp that issues; NULL in a stall */
    uint32_t pc;
    lane_mask active;
    core_stall stall;
    uint32_t resident;           /* warps */
    cycle issue_ends, turn_ends; /* the cycles after them */
} core_view;

/* For probes. Brings a view, zeroed or of an earlier cycle, up to the cycle just stepped. `issue`
 * is the core's stage. Returns false if the view has certainly not changed. */
bool core_inspect(const stage *issue, cycle now, core_view *view);

/* The warps that have instructions left to issue, from the oldest on; then NULL. */
const warp_job *core_resident_warp(const stage *issue, uint32_t place);

shader_core *core_create(board *b, int number, core_port *port);
fifo *core_texture_requests(shader_core *unit);
void core_connect_texture_replies(shader_core *unit, fifo *replies);
