/* Scenes, models and traces on the whole GPU. */
#include "pipeline/inspect.h"
#include "sim/api/model.h"
#include "sim/cli/open_input.h"

void close_input(rastrum *model)
{
    if (model->player.gpu && model->last_run == gpu_board(model->player.gpu))
        model->last_run = NULL;
    g_clear_pointer(&model->player.input, input_free);
    gpu_destroy(model->player.gpu);
    model->player = (player){0};
    g_clear_pointer(&model->pixels, g_free);
    g_clear_pointer(&model->path, g_free);
}

static bool is_side(int pixels)
{
    return pixels >= 1 && pixels <= MAX_IMAGE_SIZE;
}

int rastrum_open(rastrum *model, const char *path, int width, int height, int frames)
{
    REQUIRE_GIVEN(model, path);
    if ((width || height) && !(is_side(width) && is_side(height)))
        return refuse(model, "expected a size of 0x0, or from 1x1 to %dx%d; found %dx%d",
                      MAX_IMAGE_SIZE, MAX_IMAGE_SIZE, width, height);
    if (frames < 0)
        return refuse(model, "expected 0 or more frames, found %d", frames);
    if (!can_build(model))
        return -1;
    call c = call_begin(model);
    close_input(model);
    model->path = *path ? g_strdup(path) : NULL;
    model->player.input =
        open_input(&(options){.input = model->path, .extent = {width, height, frames}}, &c.error);
    if (model->player.input)
        model->player.gpu = gpu_create(&model->config);
    return (int)call_end(&c, 0);
}

/* At once, as a trace may destroy the image after its last frame. */
static void keep_picture(rastrum *model, GError **error)
{
    const frame_picture *shown = &model->player.picture;
    g_free(model->pixels);
    model->pixels = g_try_malloc((size_t)shown->width * shown->height * 4);
    if (model->pixels)
        player_fetch_picture(&model->player, model->pixels);
    else if (shown->width)
        input_error(error, NULL, 0, "there is no memory for the picture");
}

int rastrum_run_frame(rastrum *model)
{
    REQUIRE_GIVEN(model, true);
    player *p = &model->player;
    if (!p->input)
        return refuse(model, "no input is open");
    call c = call_begin(model);
    const play_result result = results_begin(model, gpu_board(p->gpu), &c.error)
                                   ? player_play_frame(p, &c.error)
                                   : PLAY_FAILED;
    results_end(model, &c.error);
    if (result == PLAY_FRAME)
        keep_picture(model, c.error ? NULL : &c.error);
    if (result == PLAY_FAILED) {
        g_clear_pointer(&p->input, input_free);
        g_clear_pointer(&model->pixels, g_free); /* p->picture may have another size by now */
    }
    return (int)call_end(&c, result == PLAY_FRAME);
}

int64_t rastrum_pixel(rastrum *model, int x, int y)
{
    REQUIRE_GIVEN(model, true);
    const frame_picture *shown = &model->player.picture;
    if (!model->pixels)
        return refuse(model, "no frame with a picture has been drawn");
    if ((uint32_t)x >= shown->width || (uint32_t)y >= shown->height)
        return refuse(model, "pixel %d,%d is outside the picture of %ux%u", x, y, shown->width,
                      shown->height);
    uint32_t color;
    memcpy(&color, model->pixels + 4 * ((size_t)y * shown->width + x), sizeof color);
    return GUINT32_FROM_BE(color);
}
