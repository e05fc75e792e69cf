#include "tests/cli/trace_builder.h"

#include "sim/trace/writer.h"
#include "tests/cli/harness.h"

enum { CORNERS = FIRST_BUILDER_ID, VERTEX_SHADER, FRAGMENT_SHADER };

static rtrace_writer *writer;

void add_command(command c)
{
    cr_assert(rtrace_write(writer, &c, NULL));
}

void begin_trace(const char *path)
{
    static const float corners[3][2] = {{-1, -1}, {3, -1}, {-1, 3}};
    writer = rtrace_writer_open(path, "a \033[1mtest", NULL);
    add_command((command){COMMAND_CREATE_BUFFER, .create_buffer = {CORNERS, sizeof corners}});
    add_command(
        (command){COMMAND_WRITE_BUFFER, .write_buffer = {CORNERS, 0, sizeof corners, corners}});
    add_command((command){COMMAND_CREATE_SHADER,
                          .create_shader = {VERTEX_SHADER, "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\n"
                                                           "MOV OUT[0], IN[0]\nEND"}});
    add_command((command){
        COMMAND_CREATE_SHADER,
        .create_shader = {FRAGMENT_SHADER,
                          "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0..1]\nDCL SAMP[0]\nDCL TEMP[0]\n"
                          "TEX TEMP[0], CONST[1].yyyy, SAMP[0], 2D\n"
                          "MAD OUT[0], TEMP[0], CONST[1], CONST[0]\nEND"}});
}

void end_trace(void)
{
    cr_assert(rtrace_writer_finish(writer, NULL));
    g_clear_pointer(&writer, rtrace_writer_free);
}

void add_image(resource_id id, image_format format, uint32_t width, uint32_t height)
{
    add_command(
        (command){COMMAND_CREATE_IMAGE, .create_image = {id, format, width, height, .levels = 1}});
}

void add_clear(framebuffer_state targets, uint32_t planes, uint8_t red)
{
    add_command((command){COMMAND_CLEAR, .clear = {targets, planes, {red / 255.0F}, 1, 0}});
}

void add_frame_end(end_frame_command source)
{
    add_command((command){COMMAND_END_FRAME, .end_frame = source});
}

void add_quad(const char *label, framebuffer_state targets, rectangle box, uint8_t red,
              resource_id texture)
{
    const float half = TARGET_SIDE / 2.0F, constants[2][4] = {{red / 255.0F, 0, 0, 0.2F}, {1}};
    const draw_state state = {
        .framebuffer = targets,
        .vertex_shader = VERTEX_SHADER,
        .fragment_shader = FRAGMENT_SHADER,
        .elements = {{CORNERS, 0, 8, {.components = 2}}},
        .textures = {{.image = texture}},
        .viewport = {{half, half, 0.5F}, {half, half, 0.5F}},
        .rasterizer = {.scissor_enabled = true, .scissor = box},
        .depth_stencil = {.depth_test = true, .depth_write = true, .depth_function = COMPARE_LESS},
        .blend.write_mask = CHANNELS_ALL};
    add_command((command){COMMAND_DRAW, .draw = {.label = label,
                                                 .state = &state,
                                                 .fragment_constants = {constants, 2},
                                                 .topology = TOPOLOGY_TRIANGLES,
                                                 .count = 3}});
}
