/* Counts the bytes that cross the memory port, by client, in the cycles in which they cross. */
#pragma once

#include "pipeline/memory/memory.h"

/* No transfer takes longer: a full burst each way, a byte at a time. */
enum { LONGEST_TRANSFER = 2 * MAX_REQUEST_LINES * 512 };

typedef struct {
    const stage *port;
    const memory_counters *count;
    uint32_t bytes_per_cycle;
    uint32_t link_count;
    const memory_link *links[MAX_MEMORY_LINKS];
    uint64_t requests, pops[MAX_MEMORY_LINKS]; /* as last seen */

    memory_traffic totals[CLIENT_COUNT]; /* with all of the newest transfer */
    memory_traffic newest;
    memory_client newest_client;
    cycle newest_start;
} port_meter;

void port_meter_init(port_meter *m, const gpu_clock *clock, const gpu_config *config);

/* For each cycle in which the port has stepped. */
void port_meter_observe(port_meter *m, cycle now);

/* What has crossed before the next cycle, `end`. */
memory_traffic port_meter_read(const port_meter *m, memory_client client, cycle end);
