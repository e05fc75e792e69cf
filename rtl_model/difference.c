#include "rtl_model/difference.h"

static void add_if_different(GArray *found, difference d)
{
    if (d.c != d.rtl)
        g_array_append_val(found, d);
}

static void compare_tokens(GArray *found, uint32_t link, const token_layout *layout,
                           const uint32_t *c, const uint32_t *rtl)
{
    g_autofree void *token = g_malloc(layout->format->size);
    token_unpack(layout, c, token);
    const uint32_t level = token_level(layout, token);
    for (uint32_t i = 0; i < layout->count; i++) {
        const packed_number *n = &layout->numbers[i];
        if (n->level <= level)
            add_if_different(
                found, (difference){link, WIRE_DATA, i, packed_value(n, c), packed_value(n, rtl)});
    }
}

GArray *find_differences(const bench *b, const cycle_wires *c, const cycle_wires *rtl)
{
    GArray *found = g_array_new(false, false, sizeof(difference));
    for (uint32_t i = 0; i < b->link_count; i++) {
        add_if_different(found,
                         (difference){i, WIRE_VALID, 0, c->valid >> i & 1, rtl->valid >> i & 1});
        if ((c->valid & rtl->valid) >> i & 1)
            compare_tokens(found, i, b->links[i].layout, c->data[i], rtl->data[i]);
        add_if_different(found,
                         (difference){i, WIRE_READY, 0, c->ready >> i & 1, rtl->ready >> i & 1});
    }
    return found;
}
