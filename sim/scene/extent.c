/* Whether a frame or a pixel that the user names is in the run. */
#include "sim/scene/scene.h"
#include "sim/util/text.h"

bool extent_has_frame(scene_extent extent, uint32_t frame, const char *option, GError **error)
{
    return frame < extent.frames ||
           input_error(error, option, 0,
                       "there is no frame %u: the run has %u frame%s, counted from 0; "
                       "--frames gives it more",
                       frame, extent.frames, plural(extent.frames));
}

bool extent_has_pixel(scene_extent extent, uint32_t x, uint32_t y, const char *option,
                      GError **error)
{
    return (x < extent.width && y < extent.height) ||
           input_error(error, option, 0,
                       "pixel %u,%u is outside the %ux%u picture, which runs from 0,0 at the top "
                       "left to %u,%u",
                       x, y, extent.width, extent.height, extent.width - 1, extent.height - 1);
}
