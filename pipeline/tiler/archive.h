/* Binned work outlives its slot here, until the host has reported it. */
#pragma once

#include "pipeline/command/work.h"

typedef struct {
    work_item **by_sequence; /* a ring */
    work_item **spare;
    uint32_t size, spare_count;
} archive;

void archive_init(archive *a, uint32_t size);
void archive_free(archive *a);

/* The copy takes over the slot's label and fragment constants, and has counted nothing. */
work_item *archive_add(archive *a, work_item *slot);

/* NULL before the work has reached the binner, and once it has been removed. */
static inline work_item *archive_find(const archive *a, uint64_t sequence)
{
    work_item *work = a->by_sequence[sequence % a->size];
    return work && work->sequence == sequence ? work : NULL;
}

void archive_remove(archive *a, uint64_t sequence);

/* Copies all that the units after setup read. `to` keeps its own storage. */
void work_copy_for_pixels(work_item *to, const work_item *from);

/* Adds a slot's counters and traffic to those of the archived work, and zeroes them. */
void work_move_statistics(work_item *to, work_item *slot);
