#include "sim/scene/player.h"

#include "sim/util/text.h"

typedef struct {
    gpu *gpu;
    uint8_t *pixels;
    gpu_status status;
} player;

static bool submit(void *context, const command *c)
{
    player *p = context;
    p->status = gpu_submit(p->gpu, c);
    if (p->status == GPU_OK && c->kind == COMMAND_END_FRAME && p->pixels) {
        const command read = {.kind = COMMAND_READ_IMAGE,
                              .read_image = {.id = c->end_frame.image, .pixels = p->pixels}};
        p->status = gpu_submit(p->gpu, &read);
    }
    return p->status == GPU_OK;
}

bool play_frame_on(gpu *g, scene *s, uint32_t frame, uint8_t *pixels, uint32_t *culled_draws,
                   GError **error)
{
    player p = {.gpu = g};
    p.pixels = pixels;
    if (scene_play_frame(s, frame, submit, &p, culled_draws ? culled_draws : &(uint32_t){0}))
        return true;
    input_error(error, scene_get_path(s), 0, "%s", gpu_error(g));
    if (p.status != GPU_BAD_COMMAND) {
        (*error)->domain = SIMULATION_ERROR;
        (*error)->code = p.status;
    }
    char *printable = printable_text((*error)->message, p.status == GPU_DEADLOCK);
    g_free((*error)->message);
    (*error)->message = printable;
    return false;
}
