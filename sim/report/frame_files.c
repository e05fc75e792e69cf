#include "sim/report/frame_files.h"

#include "sim/report/png_file.h"

bool add_frame_file(output *o, uint32_t frame, const picture *drawn, GError **error)
{

    return add_png_file(o, FRAME_FILE_FORMAT, frame, drawn, error);
}

bool is_frame_file(const char *path)
{
    return has_numbered_name(path, FRAME_FILE_FORMAT, NULL) && has_png_mark(path);
}
