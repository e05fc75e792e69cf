#include "pipeline/raster/rasterizer.h"

#include "pipeline/units.h"

fifo *rasterizer_create_setup(board *b, fifo *in)
{
    fifo *link = clipper_create(b, in);
    link = divider_create(b, link);
    link = culler_create(b, link);
    link = viewport_create(b, link);
    return setup_create(b, link);
}

fifo *rasterizer_create_pixels(board *b, fifo *in)
{
    fifo *link = tile_walker_create(b, in);
    if (BOARD_PARAMS(b, hiz).enabled)
        link = hiz_create(b, link);
    link = scan_converter_create(b, link);
    return interpolator_create(b, link);
}
