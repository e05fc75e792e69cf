#include "sim/wave/core_signals.h"

#include "pipeline/shader/listing.h"

struct listing {
    uint64_t epoch; /* in a later one, another program may have this one's address */
    resource_id shader;
    GPtrArray *lines; /* by pc; each is NULL until first needed */
};

static void free_listing(void *data)
{
    struct listing *listing = data;
    g_ptr_array_unref(listing->lines);
    g_free(listing);
}

listings *listings_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, free_listing);
}

static struct listing *listing_of(listings *l, const gpu *g, const warp_job *job)
{
    const shader_program *program = job->warp.binding->program;
    const uint64_t epoch = gpu_work(g, job->slot)->epoch;
    struct listing *listing = g_hash_table_lookup(l, program);
    if (!listing) {
        listing = g_new0(struct listing, 1);
        listing->lines = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(l, (void *)program, listing);
    }
    if (!listing->shader || listing->epoch < epoch) {
        listing->epoch = epoch;
        listing->shader = gpu_shader_id(g, program);
        g_ptr_array_set_size(listing->lines, 0);
        g_ptr_array_set_size(listing->lines, (int)program->instruction_count);
    }
    return listing;
}

static const char *line_of(struct listing *listing, const warp_job *job, uint32_t pc)
{
    if (!listing->lines->pdata[pc]) {
        char text[MAX_INSTRUCTION_TEXT];
        program_describe_instruction(job->warp.binding->program, pc, text);
        listing->lines->pdata[pc] = vcd_escape(text);
    }
    return listing->lines->pdata[pc];
}

void core_signals_declare(core_signals *s, signal_list *list, const stage *issue,
                          uint32_t warp_size)
{
    s->issue = issue;
    signal_show(list, &s->stall_reason, "stall_reason", SIGNAL_TEXT, 1);
    signal_show(list, &s->resident_warps, "resident_warps", SIGNAL_UNSIGNED,
                g_bit_storage(MAX_RESIDENT_WARPS));
    signal_show(list, &s->warp, "warp", SIGNAL_UNSIGNED, 14);
    signal_show(list, &s->draw, "draw", SIGNAL_UNSIGNED, 32);
    signal_show(list, &s->shader, "program", SIGNAL_UNSIGNED, 32);
    signal_show(list, &s->pc, "pc", SIGNAL_UNSIGNED, 24);
    signal_show(list, &s->instruction, "instruction", SIGNAL_TEXT, 1);
    layout_row mask = signal_declare(list, &s->lane_mask, "lane_mask", SIGNAL_UNSIGNED, warp_size);
    mask.style = STYLE_HEX;
    layout_add(list->layout, SECTION_UNITS, mask);
}

static void sample_turn(core_signals *s, changes *c, const gpu *g, listings *l)
{
#define CORE_STALL_NAME(name, meaning) #name,
    static const char *const stalls[] = {CORE_STALLS(CORE_STALL_NAME)};
    const warp_job *job = s->view.job;
    s->listing = job ? listing_of(l, g, job) : NULL;
    set_name(c, &s->stall_reason, stalls, s->view.stall);
    set_optional(c, &s->warp, job, job ? job->index : 0);
    set_optional(c, &s->draw, job, job ? gpu_work(g, job->slot)->number : 0);
    set_optional(c, &s->shader, job, job ? s->listing->shader : 0);
    set_vector(c, &s->lane_mask, s->view.active);
}

void core_signals_sample(core_signals *s, changes *c, const gpu *g, listings *l, cycle now)
{
    const cycle turn_ended = s->view.turn_ends;
    const core_stall stalled = s->view.stall;
    if (!core_inspect(s->issue, now, &s->view))
        return;
    if (s->view.turn_ends != turn_ended || s->view.stall != stalled)
        sample_turn(s, c, g, l);
    const warp_job *job = s->view.job;
    const uint32_t pc = s->view.pc;
    set_vector(c, &s->resident_warps, s->view.resident);
    set_optional(c, &s->pc, job, pc);
    if (signal_changes(c, &s->instruction, job ? s->shader.value << 32 | pc : 0))
        c->at =
            vcd_put_text(c->at, job ? line_of(s->listing, job, pc) : NO_TEXT, s->instruction.code);
}
