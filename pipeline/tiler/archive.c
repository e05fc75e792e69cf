#include "pipeline/tiler/archive.h"

#include <stdlib.h>

#include "pipeline/activity.h"
#include "pipeline/kernel/allocate.h"

void archive_init(archive *a, uint32_t size)
{
    *a = (archive){allocate(size, sizeof(work_item *)), allocate(size, sizeof(work_item *)), size,
                   0};
}

static void free_work(work_item *work)
{
    if (work)
        work_free_storage(work);
    free(work);
}

void archive_free(archive *a)
{
    for (uint32_t i = 0; i < a->size; i++)
        free_work(a->by_sequence[i]);
    for (uint32_t i = 0; i < a->spare_count; i++)
        free_work(a->spare[i]);
    free(a->by_sequence);
    free(a->spare);
}

static void swap_storage(slot_storage *a, slot_storage *b)
{
    const slot_storage first = *a;
    *a = *b;
    *b = first;
}

work_item *archive_add(archive *a, work_item *slot)
{
    work_item *work = a->spare_count ? a->spare[--a->spare_count] : allocate(1, sizeof *work);
    work_copy_for_pixels(work, slot);
    swap_storage(&work->label_storage, &slot->label_storage);
    swap_storage(&work->constant_storage[SHADER_FRAGMENT],
                 &slot->constant_storage[SHADER_FRAGMENT]);
    return a->by_sequence[work->sequence % a->size] = work;
}

void archive_remove(archive *a, uint64_t sequence)
{
    a->spare[a->spare_count++] = a->by_sequence[sequence % a->size];
    a->by_sequence[sequence % a->size] = NULL;
}

void work_copy_for_pixels(work_item *to, const work_item *from)
{
    memcpy(to, from, offsetof(work_item, label_storage));
    to->statistics = (work_statistics){0};
    to->color = from->color ? &to->color_surface : NULL;
    to->depth = from->depth ? &to->depth_surface : NULL;
    if (from->kind != WORK_DRAW)
        return;
    to->fragment.routes = from->fragment.routes ? &to->layout.routes : NULL;
    for (uint32_t left = from->fragment.program->samplers_used; left; left &= left - 1)
        to->textures[SHADER_FRAGMENT][__builtin_ctz(left)] =
            from->textures[SHADER_FRAGMENT][__builtin_ctz(left)];
}

void work_move_statistics(work_item *to, work_item *slot)
{
    statistics_add(&to->statistics, &slot->statistics);
    slot->statistics = (work_statistics){0};
}
