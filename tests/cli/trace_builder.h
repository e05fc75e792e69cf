/* Traces that no scene gives, made of flat quads. */
#pragma once

#include "pipeline/command/command.h"

/* Ids below this are the test's own. */
enum { FIRST_BUILDER_ID = 100 };

/* Every target is taken to have this size. */
enum { TARGET_SIDE = 16 };

void begin_trace(const char *path);
void end_trace(void);
void add_command(command c);
void add_image(resource_id id, image_format format, uint32_t width, uint32_t height);
void add_clear(framebuffer_state targets, uint32_t planes, uint8_t red);
void add_frame_end(end_frame_command source);

/* Fills the box with red, 0, 0, 51, at depth 0.5. With a texture, its red is added. */
void add_quad(const char *label, framebuffer_state targets, rectangle box, uint8_t red,
              resource_id texture);
