#include "sim/input/player.h"

#include <string.h>

#include "pipeline/command/host.h"
#include "pipeline/inspect.h"
#include "sim/util/text.h"

typedef struct {
    player *player;
    gpu_status status;
    GError **error;
} playback;

player dry_player(input *in, command_tap tap)
{
    const gpu_config config = config_default();
    return (player){.gpu = gpu_create(&config), .input = in, .tap = tap, .dry = true};
}

void player_clear(player *p)
{
    if (p->dry)
        g_clear_pointer(&p->gpu, gpu_destroy);
}

static frame_picture picture_at(const gpu *g, end_frame_command source)
{
    if (!source.image)
        return (frame_picture){0};
    const image_level *level = &gpu_image(g, source.image)->levels[source.slice.level];
    return (frame_picture){source, level->width, level->height};
}

static bool submit(void *context, const command *c)
{
    playback *play = context;
    player *p = play->player;
    play->status = p->dry && !is_host_command(c) ? gpu_check(p->gpu, c) : gpu_submit(p->gpu, c);
    if (play->status != GPU_OK)
        return false;
    if (c->kind == COMMAND_END_FRAME)
        p->picture = picture_at(p->gpu, c->end_frame);
    if (p->digest)
        command_digest_add(p->digest, c);
    return !p->tap.take || p->tap.take(p->tap.context, c, play->error);
}

static void report_gpu_error(const player *p, gpu_status status, GError **error)
{
    input *in = p->input;
    if (status == GPU_BAD_COMMAND && in->type->explain) {
        input_error(error, NULL, 0, "%s", gpu_error(p->gpu));
        in->type->explain(in, error);
        return;
    }
    input_error(error, in->name, 0, "%s", gpu_error(p->gpu));
    if (status != GPU_BAD_COMMAND) {
        (*error)->domain = SIMULATION_ERROR;
        (*error)->code = status;
    }
    char *printable = printable_text((*error)->message, status == GPU_DEADLOCK);
    g_free((*error)->message);
    (*error)->message = printable;
}

play_result player_play_frame(player *p, GError **error)
{
    if (p->input->frames && p->frame == p->input->frames)
        return PLAY_ENDED;
    if (p->frame == p->cold_frame)
        gpu_empty_caches(p->gpu);
    playback play = {.player = p, .error = error};
    const uint64_t culled_before = p->input->culled_draws;
    const play_result result = p->input->type->play_frame(p->input, submit, &play, error);
    p->culled_draws = p->input->culled_draws - culled_before;
    p->frame += result == PLAY_FRAME;
    if (result == PLAY_STOPPED && play.status != GPU_OK)
        report_gpu_error(p, play.status, error);
    return result == PLAY_STOPPED ? PLAY_FAILED : result;
}

bool player_play_until(player *p, uint32_t frame, GError **error)
{
    play_result result = PLAY_FRAME;
    while (result == PLAY_FRAME && p->frame < frame)
        result = player_play_frame(p, error);
    return result != PLAY_FAILED;
}

static void turn_over(uint8_t *pixels, size_t row_bytes, uint32_t rows)
{
    g_autofree uint8_t *held = g_malloc(row_bytes);
    for (size_t top = 0, bottom = rows - 1; top < bottom; top++, bottom--) {
        memcpy(held, pixels + top * row_bytes, row_bytes);
        memcpy(pixels + top * row_bytes, pixels + bottom * row_bytes, row_bytes);
        memcpy(pixels + bottom * row_bytes, held, row_bytes);
    }
}

/* No work is in flight after a frame, so the read waits for nothing. */
void player_fetch_picture(const player *p, uint8_t *pixels)
{
    const frame_picture *shown = &p->picture;
    const end_frame_command *source = &shown->source;
    const image_box box = {0, 0, source->slice.layer, shown->width, shown->height, 1};
    gpu_submit(p->gpu, &(command){COMMAND_READ_IMAGE,
                                  .read_image = {source->image, source->slice.level, box, pixels}});
    if (source->bottom_up)
        turn_over(pixels, (size_t)shown->width * 4, shown->height);
    for (size_t i = 0; source->opaque && i < (size_t)shown->width * shown->height; i++)
        pixels[4 * i + 3] = UINT8_MAX;
}
