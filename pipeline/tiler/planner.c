#include "pipeline/tiler/planner.h"

#include "pipeline/command/hazards.h"

/* The targets that a draw or a clear touches. */
typedef struct {
    resource *color, *depth;
    const framebuffer_state *slices;
    bool writes_depth;
} command_targets;

static command_targets targets_of(const planner *p, const command *c)
{
    const bool is_draw = c->kind == COMMAND_DRAW;
    const depth_stencil_state *tests = is_draw ? &c->draw.state->depth_stencil : NULL;
    const framebuffer_state *slices = is_draw ? &c->draw.state->framebuffer : &c->clear.framebuffer;
    const bool color = is_draw ? draw_writes_color(c->draw.state) : c->clear.planes & CLEAR_COLOR;
    const bool depth =
        is_draw ? tests->depth_test || tests->stencil_test : c->clear.planes & ~CLEAR_COLOR;
    return (command_targets){resource_find(p->resources, color ? slices->color : 0),
                             resource_find(p->resources, depth ? slices->depth : 0), slices,
                             !is_draw || depth_stencil_writes(tests)};
}

/* Stencil that has only ever been 0 need not be loaded. */
static bool clears_whole(const resource *depth, uint32_t planes)
{
    return planes & CLEAR_DEPTH && (planes & CLEAR_STENCIL || !depth->holds_stencil);
}

typedef struct {
    resource *images[2 * MAX_TEXTURES + 2]; /* some are NULL */
    uint32_t count;
} image_list;

/* The images whose contents matter to the command. */
static void list_needed(const planner *p, const command *c, image_list *list)
{
    list->count = 0;
    if (c->kind == COMMAND_READ_IMAGE || c->kind == COMMAND_WRITE_IMAGE)
        list->images[list->count++] = resource_find(
            p->resources, c->kind == COMMAND_READ_IMAGE ? c->read_image.id : c->write_image.id);
    if (c->kind != COMMAND_DRAW && c->kind != COMMAND_CLEAR)
        return;
    const command_targets targets = targets_of(p, c);
    list->images[list->count++] = targets.color;
    if (targets.depth && (c->kind == COMMAND_DRAW || !clears_whole(targets.depth, c->clear.planes)))
        list->images[list->count++] = targets.depth;
    if (c->kind == COMMAND_DRAW)
        for (binding_set left = bindings_used(c->draw.state, p->resources); left; left &= left - 1)
            list->images[list->count++] =
                resource_find(p->resources, first_binding(c->draw.state, left)->image);
}

static resource *unstored_image_needed(const planner *p, const command *c)
{
    image_list needed;
    list_needed(p, c, &needed);
    for (uint32_t i = 0; i < needed.count; i++)
        if (needed.images[i] && needed.images[i]->is_unstored)
            return needed.images[i];
    return NULL;
}

/* Tiles are drawn one after another, so a pass cannot write what it has sampled. */
static bool can_join(const planner *p, const attachment *own, const attachment *other,
                     const resource *image, image_slice slice, bool writes)
{
    if (!image)
        return true;
    if (own->image)
        return own->image == image && own->slice.level == slice.level &&
               own->slice.layer == slice.layer && !(writes && image->last_sampled >= p->first);
    return other->image != image && !(writes && image->last_sampled >= p->first);
}

static bool fits_open_pass(const planner *p, const command *c)
{
    const command_targets t = targets_of(p, c);
    if (c->kind == COMMAND_CLEAR &&
        ((t.color && p->color.is_drawn) || (t.depth && p->depth.is_drawn)))
        return false;
    return p->length < p->longest &&
           can_join(p, &p->color, &p->depth, t.color, t.slices->color_slice, true) &&
           can_join(p, &p->depth, &p->color, t.depth, t.slices->depth_slice, t.writes_depth);
}

bool planner_needs_flush(const planner *p, const command *c)
{
    if (unstored_image_needed(p, c))
        return true;
    return p->length && (c->kind == COMMAND_DRAW || c->kind == COMMAND_CLEAR) &&
           !fits_open_pass(p, c);
}

static void attach(attachment *a, resource *image, image_slice slice, const work_item *work)
{
    a->image = image;
    a->slice = slice;
    a->is_drawn |= work->kind == WORK_DRAW;
    image->is_unstored = false;
}

/* What it leaves in a pixel depends neither on what was there nor on the shader's verdict. */
static bool is_opaque(const work_item *work)
{
    return work->color && work->blend.written_bits && !work->blend.reads_target &&
           !work->may_discard && !work->depth_output;
}

static void extend_pass(planner *p, work_item *work, const command *c)
{
    const command_targets t = targets_of(p, c);
    p->first = p->length++ ? p->first : work->sequence;
    if (t.color)
        attach(&p->color, t.color, t.slices->color_slice, work);
    if (t.depth)
        attach(&p->depth, t.depth, t.slices->depth_slice, work);
    if (t.depth && work->kind == WORK_CLEAR)
        p->cleared_depth_bits |= work->clear_depth_stencil_known;
    work->tiling.is_deferred = p->defers && work->kind == WORK_DRAW && is_opaque(work);
    if (work->tiling.is_deferred && work->depth_stage == DEPTH_LATE)
        work->depth_stage = DEPTH_EARLY;
}

static bool may_drop_depth(const planner *p, const command *next)
{
    const resource *depth = p->depth.image;
    if (!depth || !p->color.image || depth->is_always_stored || depth->image.level_count > 1 ||
        depth->image.shape != IMAGE_2D || p->cleared_depth_bits != UINT32_MAX)
        return false;
    image_list needed;
    list_needed(p, next, &needed);
    for (uint32_t i = 0; i < needed.count; i++)
        if (needed.images[i] == depth)
            return false;
    return true;
}

static void end_pass(planner *p, work_item *flush, const command *next)
{
    resource *wanted = p->length ? NULL : unstored_image_needed(p, next);
    if (wanted) {
        wanted->is_unstored = false;
        wanted->is_always_stored = true;
        wanted->last_used = wanted->last_written = wanted->last_level_write[0] = flush->sequence;
        flush->depth_surface = image_surface_of(&wanted->image, (image_slice){0});
        flush->tiling.depth_store = STORE_LATE;
    } else if (may_drop_depth(p, next)) {
        p->depth.image->is_unstored = true;
        flush->tiling.depth_store = STORE_NONE;
    }
    p->length = p->cleared_depth_bits = 0;
    p->color = p->depth = (attachment){0};
}

void planner_add(planner *p, work_item *work, const command *cause)
{
    work->tiling = (tiling_state){.origin = work->sequence};
    if (work->kind == WORK_FLUSH)
        end_pass(p, work, cause);
    else if (work->kind != WORK_COPY)
        extend_pass(p, work, cause);
}
