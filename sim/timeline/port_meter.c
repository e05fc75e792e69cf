#include "sim/timeline/port_meter.h"

void port_meter_init(port_meter *m, const gpu_clock *clock, const gpu_config *config)
{
    m->bytes_per_cycle =
        ((const memory_params *)config_values(config, &memory_type))->bytes_per_cycle;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *link = clock->links[i];
        const clock_unit *consumer = &clock->units[link->consumer->unit_index];
        if (consumer->type != &memory_type)
            continue;
        m->port = link->consumer;
        m->count = (const memory_counters *)consumer->counters;
        m->links[m->link_count++] = (const memory_link *)link; /* `requests` comes first */
    }
}

static void start_transfer(port_meter *m, memory_client client, const memory_request *request,
                           cycle now)
{
    m->newest =
        (memory_traffic){memory_spans_bytes(&request->reads), memory_spans_bytes(&request->writes)};
    m->newest_client = client;
    m->newest_start = now;
    m->totals[client].read_bytes += m->newest.read_bytes;
    m->totals[client].write_bytes += m->newest.write_bytes;
}

void port_meter_observe(port_meter *m, cycle now)
{
    if (m->requests == m->count->requests)
        return;
    m->requests = m->count->requests;
    for (uint32_t i = 0; i < m->link_count; i++) {
        const memory_link *link = m->links[i];
        if (m->pops[i] == link->requests.pops)
            continue;
        m->pops[i] = link->requests.pops;
        const memory_request *request = fifo_popped(&link->requests, now);
        if (request) { /* or it was popped before the meter began to watch */
            start_transfer(m, link->client, request, now);
            return;
        }
    }
}

/* A transfer's writes go first, since its reply follows the last byte. */
memory_traffic port_meter_read(const port_meter *m, memory_client client, cycle end)
{
    memory_traffic total = m->totals[client];
    if (client != m->newest_client)
        return total;
    const uint64_t crossed = (end - m->newest_start) * m->bytes_per_cycle;
    const uint64_t written = earlier(crossed, m->newest.write_bytes);
    total.write_bytes -= m->newest.write_bytes - written;
    total.read_bytes -= m->newest.read_bytes - earlier(crossed - written, m->newest.read_bytes);
    return total;
}
