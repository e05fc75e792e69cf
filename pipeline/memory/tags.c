#include "pipeline/memory/tags.h"

void tags_init(tag_store *t, gpu_clock *clock, const cache_design *design)
{
    *t = (tag_store){.set_count = design->size_kb * 1024 / design->line_bytes / design->ways,
                     .ways = design->ways,
                     .set_places = (uint32_t)later(design->ways, 4),
                     .replacement = design->replacement};
    t->lines = clock_allocate(clock, tags_place_count(t), sizeof *t->lines);
    t->ages = clock_allocate(clock, tags_place_count(t), sizeof *t->ages);
    t->states = clock_allocate(clock, tags_place_count(t), sizeof *t->states);
    tags_forget_all(t);
}

void tags_forget_all(tag_store *t)
{
    for (uint32_t place = 0; place < tags_place_count(t); place++)
        tags_forget(t, place);
}
