#include "sim/history/targets.h"

typedef struct {
    uint64_t picture;
    GHashTable *depths;
} kept_targets;

static void note_depth(const kept_targets *kept, target_pair targets)
{
    if (targets.color == kept->picture && targets.depth)
        g_hash_table_add(kept->depths, GSIZE_TO_POINTER(targets.depth));
}

static bool is_kept(const kept_targets *kept, target_pair targets)
{
    return targets.color ? targets.color == kept->picture
                         : g_hash_table_contains(kept->depths, GSIZE_TO_POINTER(targets.depth));
}

/* `item` names each element for the condition. */
#define KEEP_WHERE(array, type, condition)                   \
    do {                                                     \
        guint count = 0;                                     \
        for (guint i = 0; i < (array)->len; i++) {           \
            const type item = g_array_index(array, type, i); \
            if (condition)                                   \
                g_array_index(array, type, count++) = item;  \
        }                                                    \
        g_array_set_size(array, count);                      \
    } while (0)

void history_keep_target(history *h, uint64_t picture)
{
    g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
    const kept_targets kept = {picture, depths};
    for (guint i = 0; i < h->clears->len; i++)
        note_depth(&kept, g_array_index(h->clears, clear_record, i).targets);
    for (guint i = 0; i < h->draws->len; i++)
        note_depth(&kept, ((draw_record *)h->draws->pdata[i])->targets);
    for (guint n = 0; n < h->draws->len; n++) {
        draw_record *draw = h->draws->pdata[n];
        draw->is_elsewhere = !is_kept(&kept, draw->targets);
    }
    KEEP_WHERE(h->clears, clear_record, is_kept(&kept, item.targets));
    KEEP_WHERE(h->fragments, fragment, !item.draw->is_elsewhere);
    KEEP_WHERE(h->near_misses, near_miss, !item.draw->is_elsewhere);
}
