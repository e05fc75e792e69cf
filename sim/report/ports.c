#include "sim/report/ports.h"

#include <glib.h>

char *port_name(const gpu_clock *clock, const fifo *link, link_end end)
{
    if (is_inner_link(link))
        return g_strdup(link->name);
    uint32_t ports = 0;
    uint32_t namesakes = 0;
    for (uint32_t i = 0; i < clock->link_count; i++) {
        const fifo *other = clock->links[i];
        if (unit_at(other, end) == unit_at(link, end) && !is_inner_link(other)) {
            ports++;
            namesakes += g_str_equal(other->name, link->name);
        }
    }
    const clock_unit *peer = &clock->units[unit_at(link, !end)];
    const bool has_copies = !g_str_equal(peer->name, peer->type->name); /* or could have */
    if (ports == 1 && !has_copies)
        return g_strdup(end == PRODUCER_END ? "out" : "in");

    /* A stage's name is a verb, which says nothing of its tokens. */
    if (g_str_equal(link->name, link->producer->name))
        return g_strdup(peer->name);

    return namesakes > 1 || has_copies ? g_strconcat(peer->name, "_", link->name, NULL)
                                       : g_strdup(link->name);
}
