#include "tests/gpu/medley.h"

#include "tests/gpu/medley_images.h"

enum { DRAWS = 40, CROWD_DRAWS = 300, MAX_VERTICES = 400 };

static const char *const OPENGL_VERTEX_SHADER = "VERT\n"
                                                "DCL IN[0..1]\n"
                                                "DCL OUT[0], POSITION\n"
                                                "DCL OUT[1], GENERIC[0]\n"
                                                "DCL OUT[2], COLOR\n"
                                                "DCL OUT[3], BCOLOR\n"
                                                "DCL OUT[4], EDGEFLAG\n"
                                                "MOV OUT[0], IN[0]\n"
                                                "MOV OUT[1], IN[1]\n"
                                                "DIV OUT[2], IN[1].yzxw, IN[0].w\n"
                                                "MOV OUT[3], IN[1].zxyw\n"
                                                "SGE OUT[4], IN[1].x, IN[1].y\n"
                                                "END\n";

static const char *const SAMPLING_VERTEX_SHADER = "VERT\n"
                                                  "DCL IN[0..1]\n"
                                                  "DCL OUT[0], POSITION\n"
                                                  "DCL OUT[1], GENERIC[0]\n"
                                                  "DCL SAMP[0]\n"
                                                  "MOV OUT[0], IN[0]\n"
                                                  "TXL OUT[1], IN[1], SAMP[0], 2D\n"
                                                  "END\n";

enum { SAMPLES_ONCE = 2 };

static const char *const FRAGMENT_SHADERS[] = {
    "DCL IN[1], COLOR, COLOR\n"
    "MUL OUT[0], IN[0], IN[1]",
    "MOV OUT[0], IN[0]",
    [SAMPLES_ONCE] = "TEX OUT[0], IN[0], SAMP[0], 2D",
    "TXP TEMP[0], IN[0], SAMP[0], SHADOW2D\n"
    "ADD TEMP[1], IN[0], -CONST[1].xxxx\n"
    "TXB TEMP[2], TEMP[1], SAMP[0], CUBE\n"
    "TXD TEMP[3], IN[0], TEMP[1], TEMP[0], SAMP[0], 3D\n"
    "LRP OUT[0], TEMP[0], TEMP[2], TEMP[3]",
    /* Discards. */
    "ADD TEMP[0], IN[0], -CONST[1]\n"
    "KILL_IF TEMP[0].xxxx\n"
    "RSQ OUT[0], IN[0].yyyy",
    /* Writes depth. */
    "DCL OUT[1], POSITION\n"
    "MOV OUT[1].z, IN[0].xxxx\n"
    "DDX OUT[0], IN[0]",
    /* Samples in a loop that lanes leave at different times. */
    "IMM[0] FLT32 {0.3, 1.0, 0.0, 0.0}\n"
    "FRC TEMP[0], IN[0]\n"
    "BGNLOOP\n"
    "  FSLT TEMP[1].x, TEMP[0].xxxx, IMM[0].yyyy\n"
    "  UIF TEMP[1].xxxx\n"
    "    TEX TEMP[2], TEMP[0], SAMP[0], 2D\n"
    "    MAD TEMP[3], TEMP[2], IMM[0].xxxx, TEMP[3]\n"
    "  ELSE\n"
    "    BRK\n"
    "  ENDIF\n"
    "  ADD TEMP[0], TEMP[0], IMM[0].xxxx\n"
    "ENDLOOP\n"
    "MOV OUT[0], TEMP[3]",
    /* Many requests at once, and enough registers to spill from a small file. */
    "TEX TEMP[0], IN[0].xyyy, SAMP[0], 2D\n"
    "TEX TEMP[1], IN[0].yzzz, SAMP[0], 2D\n"
    "TEX TEMP[2], IN[0].zwww, SAMP[0], 2D\n"
    "TEX TEMP[3], IN[0].wxxx, SAMP[0], 2D\n"
    "TEX TEMP[4], IN[0].zxxx, SAMP[0], 2D\n"
    "MAD TEMP[0], TEMP[0], TEMP[1], TEMP[2]\n"
    "MAD OUT[0], TEMP[0], TEMP[3], -TEMP[4]",
};

static stencil_face random_stencil(GRand *random)
{
    stencil_face face = {.read_mask = 3, .write_mask = 0xFF};
    face.function = COMPARE_LESS + PICK(7);
    face.fail = PICK(8);
    face.depth_fail = PICK(8);
    face.pass = PICK(8);
    face.reference = (uint8_t)PICK(4);
    return face;
}

static void randomize_state(draw_state *state, GRand *random)
{
    state->rasterizer.cull = ONE_IN(3) ? PICK(3) : CULL_NONE;
    state->rasterizer.fill_back = ONE_IN(3) ? PICK(3) : FILL_SOLID;
    state->rasterizer.provoking_first = PICK(2);
    state->rasterizer.point_size = state->rasterizer.line_width = uniform(random, 1, 5);
    state->rasterizer.offset_scale = (float)PICK(2);
    depth_stencil_state *tests = &state->depth_stencil;
    tests->depth_test = !ONE_IN(5);
    tests->depth_write = !ONE_IN(4);
    tests->depth_function = ONE_IN(2) ? COMPARE_LESS : COMPARE_LESS + PICK(7);
    tests->stencil_test = ONE_IN(3);
    tests->front = random_stencil(random);
    tests->back = random_stencil(random);
    state->blend.enabled = !ONE_IN(4);
    state->blend.rgb = state->blend.alpha =
        (blend_equation){BLEND_ADD, BLEND_SRC_ALPHA, BLEND_ONE_MINUS_SRC_ALPHA};
}

static void randomize_opengl_state(draw_state *state, GRand *random)
{
    rasterizer_state *r = &state->rasterizer;
    r->half_open_lines = r->whole_points = PICK(2);
    r->smooth_modes = ONE_IN(5) ? PICK(8) : 0;
    r->user_plane_mask = ONE_IN(4) ? PICK(256) : 0;
    for (int i = 0; i < 4 * MAX_USER_PLANES; i++)
        r->user_planes[i / 4][i % 4] = i % 4 == 3 ? 0.9F : uniform(random, -1, 1);
    state->varyings.flat_colors = PICK(2);
    state->varyings.two_sided = PICK(2);
    state->varyings.sprite_inputs = PICK(2);
    state->stipple.polygons = state->stipple.lines = ONE_IN(6);
    for (int i = 0; i < STIPPLE_SIZE; i++)
        state->stipple.line_pattern = state->stipple.rows[i] = g_rand_int(random);
    state->stipple.line_repeat = 1 + PICK(3);
    state->alpha_test = (alpha_test_state){ONE_IN(5), COMPARE_GREATER, 0.2F};
    state->blend.logic_enabled = ONE_IN(8);
    state->blend.logic_table = PICK(16);
}

/* A random walk in steps of one size, with indices that come back to recent vertices. */
static void random_draw(rig *r, GRand *random)
{
    const bool large = ONE_IN(3);
    const uint32_t count = 1 + PICK(large ? 12 : MAX_VERTICES);
    const float step = large ? 2.0F : uniform(random, 0.005, 0.15);
    rig_vertex vertices[MAX_VERTICES];
    uint32_t indices[3 * MAX_VERTICES];
    float at[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float w = large && ONE_IN(6) ? -0.5F : uniform(random, 0.5, 2);
        vertices[i].position[3] = w;
        for (int axis = 0; axis < 3; axis++) {
            at[axis] += uniform(random, -step, step);
            at[axis] = CLAMP(at[axis], -1.2F, 1.2F);
            vertices[i].position[axis] = at[axis] * w;
        }
        for (int channel = 0; channel < 4; channel++)
            vertices[i].color[channel] = uniform(random, 0, 1);
    }
    for (uint32_t i = 0; i < 3 * count; i++)
        indices[i] = i / 3 - (uint32_t)PICK(MIN(i / 3, 8) + 1);
    const topology shape = ONE_IN(2) ? TOPOLOGY_TRIANGLES : PICK(TOPOLOGY_POLYGON + 1);
    const command draw =
        rig_draw_command(r, shape, vertices, count, ONE_IN(3) ? NULL : indices, 3 * count);
    rig_submit(r, draw);
    if (ONE_IN(10)) {
        /* The same draw again, once the first no longer needs its buffer. */
        rig_submit(r, (command){COMMAND_WRITE_BUFFER,
                                .write_buffer = {r->state.elements[0].buffer, 0,
                                                 (count - 1) * sizeof(rig_vertex), vertices + 1}});
        rig_submit(r, draw);
    }
}

static void create_fragment_shaders(rig *r, resource_id *shaders)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FRAGMENT_SHADERS); i++) {
        rig_fragment_shader(r, FRAGMENT_SHADERS[i]);
        shaders[i] = r->state.fragment_shader;
    }
}

void medley_play(rig *r, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    resource_id shaders[G_N_ELEMENTS(FRAGMENT_SHADERS)];
    create_fragment_shaders(r, shaders);
    const medley_images images = medley_images_create(r, random);
    const resource_id vertex_shaders[] = {r->state.vertex_shader,
                                          rig_shader(r, OPENGL_VERTEX_SHADER)};
    r->constants[1][0] = 0.4F;
    rig_clear(r);
    for (int i = 0; i < DRAWS; i++) {
        randomize_state(&r->state, random);
        randomize_opengl_state(&r->state, random);
        r->state.vertex_shader = vertex_shaders[PICK(2)];
        r->state.fragment_shader = shaders[PICK(G_N_ELEMENTS(shaders))];
        medley_images_bind(r, &images, random);
        random_draw(r, random);
        const bool hidden = r->state.framebuffer.color != images.ids[MEDLEY_PICTURE];
        const clear_command clear = {r->state.framebuffer, CLEAR_DEPTH | (hidden ? CLEAR_COLOR : 0),
                                     .depth = 0.7F};
        if (ONE_IN(15))
            rig_submit(r, (command){COMMAND_CLEAR, .clear = clear});
    }
    medley_images_end_frame(r, &images);
}

/* Returns a hash of what the host has read. */
static uint32_t interrupt_pass(rig *r, const medley_images *images, GRand *random)
{
    const resource_id image = images->ids[PICK(MEDLEY_IMAGES)];
    uint32_t pixel = g_rand_int(random);
    const image_box box = {PICK(50), PICK(50), 0, 1, 1, 1};
    clear_command clear = {r->state.framebuffer, .color = {0.2F, 0.4F, 0.6F, 0.8F}};
    clear.planes = ONE_IN(2) ? CLEAR_COLOR | CLEAR_DEPTH | CLEAR_STENCIL : 1 + PICK(7);
    clear.depth = uniform(random, 0.4, 1);
    clear.stencil = PICK(2);
    switch (PICK(8)) {
    case 0:
        return (uint32_t)rig_read_query(r, images->query);
    case 1:
        rig_submit(r, (command){COMMAND_READ_IMAGE, .read_image = {image, 0, box, &pixel}});
        return pixel;
    case 2:
        rig_submit(r, (command){COMMAND_WRITE_IMAGE, .write_image = {image, 0, box, &pixel}});
        return 0;
    case 3:
        rig_submit(r, (command){.kind = COMMAND_END_FRAME});
        return 0;
    default:
        rig_submit(r, (command){COMMAND_CLEAR, .clear = clear});
        return 0;
    }
}

static void make_opaque(draw_state *state)
{
    state->blend = (blend_state){.write_mask = CHANNELS_ALL};
    state->alpha_test.enabled = false;
    state->rasterizer.smooth_modes = 0;
}

void medley_play_passes(rig *r, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    resource_id shaders[G_N_ELEMENTS(FRAGMENT_SHADERS)];
    create_fragment_shaders(r, shaders);
    const medley_images images = medley_images_create(r, random);
    const resource_id vertex_shaders[] = {rig_shader(r, OPENGL_VERTEX_SHADER),
                                          rig_shader(r, SAMPLING_VERTEX_SHADER)};
    uint32_t read = 0;
    rig_clear(r);
    for (int i = 0; i < DRAWS; i++) {
        const draw_state before = r->state;
        randomize_state(&r->state, random);
        randomize_opengl_state(&r->state, random);
        r->state.blend.write_mask = ONE_IN(3) ? 0 : CHANNELS_ALL;
        if (!ONE_IN(5))
            make_opaque(&r->state);
        r->state.vertex_shader = vertex_shaders[ONE_IN(8)];
        r->state.fragment_shader = shaders[PICK(ONE_IN(4) ? G_N_ELEMENTS(shaders) : 3)];
        medley_images_bind(r, &images, random);
        r->state.framebuffer = ONE_IN(5) ? r->state.framebuffer : before.framebuffer;
        r->state.vertex_textures[0] = r->state.textures[0];
        if (ONE_IN(4))
            read = read * 31 + interrupt_pass(r, &images, random);
        random_draw(r, random);
    }
    medley_images_end_frame(r, &images);
    r->unseen_hash += read;
}

static void draw_speck(rig *r, GRand *random)
{
    const float size = ONE_IN(20) ? 1 : 0.1F, texels = ONE_IN(3) ? 1 : 0.05F;
    const float x = uniform(random, -1, 1), y = uniform(random, -1, 1), z = uniform(random, -1, 1);
    const float u = uniform(random, 0, 1), v = uniform(random, 0, 1);
    const rig_vertex triangle[] = {{{x, y, z, 1}, {u, v, 0, 1}},
                                   {{x + size, y, z, 1}, {u + texels, v, 0, 1}},
                                   {{x, y + size, z, 1}, {u, v + texels, 0, 1}}};
    rig_draw_copies(r, triangle, 1 + PICK(2));
}

void medley_play_crowd(rig *r, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    resource_id shaders[G_N_ELEMENTS(FRAGMENT_SHADERS)];
    create_fragment_shaders(r, shaders);
    r->state.textures[0].image = rig_image(r, FORMAT_RGBA8, 256, 256, 1);
    r->state.depth_stencil = (depth_stencil_state){
        .depth_test = true, .depth_write = true, .depth_function = COMPARE_LESS};
    rig_clear(r);
    for (int i = 0; i < CROWD_DRAWS; i++) {
        r->state.fragment_shader = shaders[ONE_IN(4) ? PICK(G_N_ELEMENTS(shaders)) : SAMPLES_ONCE];
        r->state.blend.write_mask = ONE_IN(8) ? 1 : CHANNELS_ALL;
        draw_speck(r, random);
    }
    rig_end_frame(r);
}
