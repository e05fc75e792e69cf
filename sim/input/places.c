#include "sim/input/places.h"

#include "pipeline/inspect.h"
#include "sim/util/text.h"

bool input_has_frame(const input *in, uint32_t frame, const char *option, GError **error)
{
    return !in->frames || frame < in->frames ||
           input_error(error, option, 0,
                       "there is no frame %u: the run has %u frame%s, counted from 0%s", frame,
                       in->frames, plural(in->frames),
                       in->is_scene ? "; --frames gives it more" : "");
}

bool input_find_picture(input *in, uint32_t frame, const char *option, frame_picture *found,
                        GError **error)
{
    g_auto(player) p = dry_player(in, (command_tap){0});
    if (!input_has_frame(in, frame, option, error) || !player_play_until(&p, frame + 1, error))
        return false;
    *found = p.picture;
    return in->type->rewind(in, error);
}

bool picture_has_pixel(const frame_picture *p, uint32_t x, uint32_t y, const char *option,
                       GError **error)
{
    if (!p->width)
        return input_error(error, option, 0, "there is no pixel %u,%u: the frame has no picture", x,
                           y);
    return (x < p->width && y < p->height) ||
           input_error(error, option, 0,
                       "pixel %u,%u is outside the %ux%u picture, which runs from 0,0 at the top "
                       "left to %u,%u",
                       x, y, p->width, p->height, p->width - 1, p->height - 1);
}

/* Earlier in the frame, the id may belong to another image or to none. */
image_surface picture_surface(const gpu *g, const frame_picture *p)
{
    const tiled_image *image = gpu_image(g, p->source.image);
    const image_slice slice = p->source.slice;
    if (!image || !image_has_slice(image, slice))
        return (image_surface){0};
    return image_surface_of(image, slice);
}
