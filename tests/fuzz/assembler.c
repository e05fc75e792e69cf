/* The shader assembler and the listing. A shader that assembles also draws a triangle. */
#include <glib.h>

#include "pipeline/shader/listing.h"
#include "tests/fuzz/fuzz.h"

enum { TARGET = 1, DEPTH, TEXTURE, VERTICES, VERTEX_SHADER, FRAGMENT_SHADER, SIZE = 8 };

static const char plain_vertex_shader[] =
    "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], COLOR\nDCL OUT[2], GENERIC[0]\n"
    "MOV OUT[0], IN[0]\nMOV OUT[1], IN[0]\nMOV OUT[2], IN[0]\nEND\n";
static const char plain_fragment_shader[] =
    "FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND\n";

static void draw_with(const char *vertex_shader, const char *fragment_shader)
{
    static const float corners[3][4] = {{-1, -1, 0, 1}, {3, -1, 0.5F, 1}, {-1, 3, 0, 1}};
    draw_state state = {.framebuffer = {.color = TARGET, .depth = DEPTH},
                        .vertex_shader = VERTEX_SHADER,
                        .fragment_shader = FRAGMENT_SHADER,
                        .elements = {{VERTICES, 0, 16, {.components = 4}}},
                        .viewport = {{SIZE / 2.0F, SIZE / 2.0F, 0.5F}, {4, 4, 0.5F}},
                        .depth_stencil = {.depth_test = true,
                                          .depth_write = true,
                                          .depth_function = COMPARE_ALWAYS},
                        .blend.write_mask = CHANNELS_ALL};
    for (int i = 0; i < MAX_TEXTURES; i++)
        state.textures[i] = state.vertex_textures[i] = (texture_binding){
            .image = TEXTURE, .sampler = {.minify = FILTER_LINEAR, .mip = MIP_LINEAR}};
    const constant_block constants = {corners, 3};
    const command commands[] = {
        {COMMAND_CREATE_IMAGE, .create_image = {TARGET, FORMAT_RGBA8, SIZE, SIZE, .levels = 1}},
        {COMMAND_CREATE_IMAGE, .create_image = {DEPTH, FORMAT_Z24S8, SIZE, SIZE, .levels = 1}},
        {COMMAND_CREATE_IMAGE, .create_image = {TEXTURE, FORMAT_RGBA8, 5, 3, .levels = 3}},
        {COMMAND_CREATE_BUFFER, .create_buffer = {VERTICES, sizeof corners}},
        {COMMAND_WRITE_BUFFER, .write_buffer = {VERTICES, 0, sizeof corners, corners}},
        {COMMAND_CREATE_SHADER, .create_shader = {VERTEX_SHADER, vertex_shader}},
        {COMMAND_CREATE_SHADER, .create_shader = {FRAGMENT_SHADER, fragment_shader}},
        {COMMAND_DRAW,
         .draw = {NULL, &state, constants, constants, TOPOLOGY_TRIANGLES, .count = 3}},
        {COMMAND_END_FRAME, .end_frame = {.image = TARGET}},
    };
    gpu *g = fuzz_gpu_create();
    for (size_t i = 0; i < G_N_ELEMENTS(commands) && fuzz_submit(g, &commands[i]); i++)
        continue;
    gpu_destroy(g);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    assembly_error error = {0};
    shader_program *program = text ? program_assemble(text, &error) : NULL;
    if (!program)
        return 0;
    for (uint32_t pc = 0; pc < program->instruction_count; pc++)
        program_describe_instruction(program, pc, (char[MAX_INSTRUCTION_TEXT]){0});
    if (program->stage == SHADER_VERTEX)
        draw_with(text, plain_fragment_shader);
    else
        draw_with(plain_vertex_shader, text);
    program_free(program);
    return 0;
}
