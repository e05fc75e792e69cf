/* The frames and pixels that the user names. Each function names `option`, which may be NULL, in
 * its error. */
#pragma once

#include "pipeline/memory/image.h"
#include "sim/input/player.h"

/* True if the number of frames is not known. */
bool input_has_frame(const input *in, uint32_t frame, const char *option, GError **error);

/* Only its end says where a frame's picture is. This reads ahead to there without simulating, and
 * rewinds. The input must be at its start. */
bool input_find_picture(input *in, uint32_t frame, const char *option, frame_picture *found,
                        GError **error);

bool picture_has_pixel(const frame_picture *p, uint32_t x, uint32_t y, const char *option,
                       GError **error);

/* The image's row for one of the picture, and the reverse. */
static inline uint32_t picture_row(const frame_picture *p, uint32_t y)
{
    return p->source.bottom_up ? p->height - 1 - y : y;
}

/* Where the picture's slice lies now. It has no pixels while there is no such slice. */
image_surface picture_surface(const gpu *g, const frame_picture *p);
