#include "pipeline/raster/rasterizer.h"

#include "pipeline/units.h"

fifo *rasterizer_create(board *b, fifo *in)
{
    fifo *link = clipper_create(b, in);
    link = divider_create(b, link);
    link = culler_create(b, link);
    link = viewport_create(b, link);
    link = setup_create(b, link);
    link = tile_walker_create(b, link);
    if (BOARD_PARAMS(b, hiz).enabled)
        link = hiz_create(b, link);
    link = scan_converter_create(b, link);
    return interpolator_create(b, link);
}
