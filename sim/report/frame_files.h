/* frame_0000.png, frame_0001.png, ... */
#pragma once

#include <stdint.h>

#include "sim/model/picture.h"
#include "sim/report/output.h"

#define FRAME_FILE_FORMAT "frame_%04u.png"

bool add_frame_file(output *o, uint32_t frame, const picture *drawn, GError **error);

/* Whether the file has a frame's name and the mark that add_frame_file leaves in it. */
bool is_frame_file(const char *path);
