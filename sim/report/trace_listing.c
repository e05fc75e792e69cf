#include "sim/report/trace_listing.h"

#include "pipeline/inspect.h"
#include "sim/input/player.h"
#include "sim/scene/state_words.h"
#include "sim/trace/image_sizes.h"
#include "sim/trace/reader.h"
#include "sim/util/text.h"

typedef struct {
    uint64_t draws, vertices, clears, shaders, uploaded_bytes, reads;
} command_counts;

typedef struct {
    FILE *out;
    const gpu *gpu;
    command_counts frame, total;
} lister;

static uint64_t uploaded_bytes(const gpu *g, const command *c)
{
    if (c->kind != COMMAND_WRITE_IMAGE)
        return c->kind == COMMAND_WRITE_BUFFER ? c->write_buffer.bytes : 0;
    const write_image_command *write = &c->write_image;
    return image_box_bytes(
        image_box_resolve(&gpu_image(g, write->id)->levels[write->level], write->box));
}

static void count(command_counts *counts, const gpu *g, const command *c)
{
    counts->draws += c->kind == COMMAND_DRAW;
    counts->vertices += c->kind == COMMAND_DRAW ? c->draw.count : 0;
    counts->clears += c->kind == COMMAND_CLEAR;
    counts->shaders += c->kind == COMMAND_CREATE_SHADER;
    counts->uploaded_bytes += uploaded_bytes(g, c);
    counts->reads += c->kind == COMMAND_READ_BUFFER || c->kind == COMMAND_READ_IMAGE ||
                     c->kind == COMMAND_READ_QUERY;
}

static bool count_command(void *context, const command *c, GError **error)
{
    (void)error;
    lister *l = context;
    count(&l->frame, l->gpu, c);
    count(&l->total, l->gpu, c);
    return true;
}

#define FRAME_ROW "%7s  %-11s %9s %13s %7s %12s %15s %7s\n"

static void print_counts(FILE *out, const char *frame, const char *size, const command_counts *c)
{
    fprintf(out, FRAME_ROW, frame, size, grouped(c->draws).text, grouped(c->vertices).text,
            grouped(c->clears).text, grouped(c->shaders).text, grouped(c->uploaded_bytes).text,
            grouped(c->reads).text);
}

static void print_heading(FILE *out, const input *in)
{
    g_autofree char *name = printable_text(in->name ? in->name : "Built-in scene", false);
    fprintf(out, "%s: %s frame%s", name, grouped(in->frames).text, plural(in->frames));
    if (!in->is_scene) {
        const rtrace_facts facts = rtrace_get_facts(in);
        g_autofree char *origin = printable_text(facts.origin, false);
        fprintf(out, ", format version %u, %s bytes\nMade by: %s", facts.version,
                grouped(facts.bytes).text, *origin ? origin : "(not said)");
    }
    fprintf(out, "\n\n" FRAME_ROW, "frame", "picture", "draws", "vertices", "clears", "new shaders",
            "bytes uploaded", "reads");
}

bool list_frames(FILE *out, input *in, GError **error)
{
    lister l = {0};
    g_auto(player) p = dry_player(in, (command_tap){count_command, &l});
    l.gpu = p.gpu;
    print_heading(out, in);
    play_result result;
    while ((result = player_play_frame(&p, error)) == PLAY_FRAME) {
        g_autofree char *frame = g_strdup_printf("%u", p.frame - 1);
        g_autofree char *size = g_strdup_printf("%ux%u", p.picture.width, p.picture.height);
        print_counts(out, frame, p.picture.width ? size : "none", &l.frame);
        l.frame = (command_counts){0};
    }
    if (result == PLAY_ENDED && p.frame > 1)
        print_counts(out, "all", "", &l.total);
    return result == PLAY_ENDED;
}

static void append_slice(GString *text, resource_id image, image_slice slice)
{
    g_string_append_printf(text, "%u", image);
    if (slice.level || slice.layer)
        g_string_append_printf(text, "[%u,%u]", slice.level, slice.layer);
}

static char *targets_text(const framebuffer_state *f)
{
    GString *text = g_string_new(f->color ? "" : "-");
    if (f->color)
        append_slice(text, f->color, f->color_slice);
    g_string_append(text, f->depth ? " " : " -");
    if (f->depth)
        append_slice(text, f->depth, f->depth_slice);
    return g_string_free(text, false);
}

#define DRAW_ROW "%6s  %-15s %11s  %-14s %-12s %s\n"

static void print_draw(lister *l, const draw_command *draw)
{
    static const char *const topology_words[] = {ALL_TOPOLOGIES};
    const draw_state *state = draw->state;
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, l->frame.draws++);
    g_autofree char *targets = targets_text(&state->framebuffer);
    g_autofree char *shaders =
        g_strdup_printf("%u %u", state->vertex_shader, state->fragment_shader);
    g_autofree char *name = printable_text(draw->label ? draw->label : "", false);
    fprintf(l->out, DRAW_ROW, number, topology_words[draw->topology], grouped(draw->count).text,
            targets, shaders, name);
}

static bool print_work(void *context, const command *c, GError **error)
{
    (void)error;
    lister *l = context;
    if (c->kind == COMMAND_DRAW)
        print_draw(l, &c->draw);
    if (c->kind == COMMAND_CLEAR) {
        g_autofree char *targets = targets_text(&c->clear.framebuffer);
        fprintf(l->out, "%6s  %-15s %11s  %s\n", "", "(clear)", "", targets);
    }
    return true;
}

bool list_draws(FILE *out, input *in, uint32_t frame, GError **error)
{
    g_auto(player) p = dry_player(in, (command_tap){0});
    if (!player_play_until(&p, frame, error))
        return false;
    fprintf(out, DRAW_ROW, "draw", "topology", "vertices", "colour, depth", "shaders", "name");
    p.tap = (command_tap){print_work, &(lister){.out = out}};
    if (!player_play_until(&p, frame + 1, error))
        return false;
    g_autoptr(GString) source = g_string_new(NULL);
    append_slice(source, p.picture.source.image, p.picture.source.slice);
    if (p.picture.width)
        fprintf(out, "\nFrame %u shows image %s, of %u x %u%s.\n", frame, source->str,
                p.picture.width, p.picture.height,
                p.picture.source.bottom_up ? ", from its last row up" : "");
    else
        fprintf(out, "\nFrame %u has no picture.\n", frame);
    return true;
}
