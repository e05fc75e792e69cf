/* command_processor: turns clears, draws and ends of frames into work, and retires that work.
 *
 * Input       one command at a time from the host; an end marker from each ROP
 * Output      a token for each piece of work; a notice to early_z of each retirement
 * Timing      a command waits for a free slot and for work that it conflicts with. It then takes
 *             command_cycles, and a draw ceil(constants / constants_per_cycle) more.
 *
 * A draw that samples a level rendered since the last flush causes a flush, and waits for it. So
 * does one that uses as depth what was written as colour, or the reverse. One that samples a level
 * which it writes then has the ROPs copy a snapshot, and waits for that too. A frame's end is a
 * flush, after which the L2 writes its dirty lines to DRAM.
 *
 * In a tiled mode, a slot is free once its work is binned, and the work retires with its pass.
 * Passes are drawn in order, so only a draw whose vertex shader samples waits for a flush.
 */
#pragma once

#include "pipeline/command/end_markers.h"
#include "pipeline/flow.h"
#include "pipeline/memory/memory.h"
#include "pipeline/tiler/planner.h"

#define COMMAND_PROCESSOR_PARAMS(X)                                                       \
    X(command_cycles, INTEGER(8, 1, 65536), "cycles to issue a draw, a clear or a flush") \
    X(constants_per_cycle, INTEGER(4, 1, 4096), "vec4 constants loaded in a cycle")       \
    X(draws_in_flight, INTEGER(16, 1, MAX_WORK_SLOTS), "slots of state for overlapping draws")

#define COMMAND_PROCESSOR_COUNTERS(X)                                  \
    X(draws, "draws issued")                                           \
    X(clears, "clears issued")                                         \
    X(snapshots, "copies made for draws that sample their own target") \
    X(flushes, "flushes of the depth and colour caches, for frames and render to texture")

DECLARE_UNIT_TYPE(command_processor, COMMAND_PROCESSOR_PARAMS, COMMAND_PROCESSOR_COUNTERS);

/* The host reads these between cycles. The clock pauses whenever `pending`, `freed` or
 * `retired` changes. */
typedef struct {
    stage stage;
    const command *pending;
    uint64_t issued, freed, retired; /* sequence numbers; in immediate mode the last two are one */
    uint64_t last_flush, last_retired_flush, last_frame_end;
    uint64_t flush_at_epoch; /* the last before the read-only caches were emptied for a draw */
    uint32_t draws_in_frame;
    uint64_t epoch; /* the host raises these two after a write */
    uint64_t buffer_changes;
    cycle decoded_at; /* NEVER unless the pending command is being decoded */
    gpu_clock *clock;
    work_item *work;
    resource_table *resources;
    bool early_z_enabled;
    end_markers finished;
    bool is_tiled;
    planner planner;
    uint64_t passes_retired;
    fifo *ended_passes, *used_lists;
    fifo out, retirements;
    memory_link cleaner;
    command_processor_params param;
    command_processor_counters count;
} command_processor;

/* Also makes the board's slots of work. */
command_processor *command_processor_create(board *b, resource_table *resources);
void command_processor_connect_rop(command_processor *unit, fifo *finished);

/* In a tiled mode, in place of the ROPs. See binner.h and tile_buffer.h. */
void command_processor_connect_tiler(command_processor *unit, fifo *binned, fifo *ended_passes,
                                     fifo *used_lists);

/* A valid command; one of the host's stands for the flush that it needs. It must last until
 * `pending` is NULL again. */
void command_processor_offer(command_processor *unit, const command *c);

/* Its slot, until that is freed. */
static inline work_item *command_processor_work(const command_processor *unit, uint64_t sequence)
{
    return &unit->work[sequence % unit->param.draws_in_flight];
}
