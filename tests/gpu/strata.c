#include "tests/gpu/strata.h"

#include "tests/gpu/medley_images.h"

enum { STEPS = 60, IMAGES = 4, LEVELS = 2, PIXELS = STRATA_WIDTH * STRATA_HEIGHT };

/* The first two are opaque. */
static const char *const SHADERS[] = {
    "MOV OUT[0], CONST[0]",
    "MAD OUT[0], IN[0], CONST[0], CONST[1]",
    "TEX TEMP[0], IN[0], SAMP[0], 2D\nLRP OUT[0], CONST[0], TEMP[0], CONST[1]",
    "ADD TEMP[0], IN[0], -CONST[1]\nKILL_IF TEMP[0].xxxx\nMOV OUT[0], CONST[0]",
    "DCL OUT[1], POSITION\nMOV OUT[1].z, IN[0].yyyy\nMOV OUT[0], CONST[0]",
};

typedef struct {
    rig *rig;
    GRand *random;
    resource_id images[IMAGES]; /* the even ones hold colour, the odd ones depth */
    resource_id shaders[G_N_ELEMENTS(SHADERS)], query;
    compare_function usual;
} strata;

void strata_draw_layer(rig *r, uint32_t cells, float depth, const float slope[2])
{
    static const uint32_t corners[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    const uint32_t count = 6 * cells * cells;
    g_autofree rig_vertex *vertices = g_new(rig_vertex, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t column = i / 6 % cells + corners[i % 6][0];
        const uint32_t row = i / 6 / cells + corners[i % 6][1];
        const float u = (float)column / (float)cells, v = (float)row / (float)cells;
        const float x = 2 * u - 1, y = 2 * v - 1;
        vertices[i] = (rig_vertex){{x, y, depth + slope[0] * x + slope[1] * y, 1}, {u, v, 0, u}};
    }
    rig_draw(r, TOPOLOGY_TRIANGLES, vertices, count);
}

/* Few enough that layers tie with each other and with clears. */
static float random_depth(GRand *random)
{
    return (float)PICK(9) / 8;
}

static stencil_face random_face(GRand *random)
{
    stencil_face face = {.reference = 1, .read_mask = 1, .write_mask = 0xFF};
    face.function = ONE_IN(2) ? COMPARE_ALWAYS : PICK(8);
    face.fail = ONE_IN(2) ? STENCIL_KEEP : PICK(8);
    face.depth_fail = ONE_IN(2) ? STENCIL_KEEP : PICK(8);
    face.pass = PICK(8);
    return face;
}

static void choose_tests(const strata *s, draw_state *state)
{
    GRand *random = s->random;
    depth_stencil_state *tests = &state->depth_stencil;
    tests->depth_test = !ONE_IN(12);
    tests->depth_write = !ONE_IN(5);
    tests->depth_function = ONE_IN(5) ? (compare_function)PICK(8) : s->usual;
    tests->depth_function |= ONE_IN(3) ? COMPARE_EQUAL : 0;
    tests->stencil_test = ONE_IN(4);
    tests->front = random_face(random);
    tests->back = ONE_IN(2) ? tests->front : random_face(random);
    state->alpha_test = (alpha_test_state){ONE_IN(10), COMPARE_GREATER, 0.6F};
    state->stipple.polygons = ONE_IN(12);
    state->query = ONE_IN(2) ? s->query : 0;
}

static void draw_layer(const strata *s)
{
    GRand *random = s->random;
    draw_state *state = &s->rig->state;
    choose_tests(s, state);
    state->rasterizer.front_ccw = PICK(2);
    state->rasterizer.offset_units = ONE_IN(4) ? (float)(PICK(5) - 2) : 0;
    state->rasterizer.offset_scale = ONE_IN(6) ? uniform(random, -2, 2) : 0;
    state->rasterizer.scissor_enabled = ONE_IN(3);
    state->rasterizer.scissor.x0 = PICK(30);
    state->rasterizer.scissor.y1 = 20 + PICK(40);
    state->blend.enabled = ONE_IN(4);
    state->blend.write_mask = ONE_IN(6) ? PICK(16) : CHANNELS_ALL;
    state->fragment_shader = s->shaders[PICK(ONE_IN(2) ? 2 : G_N_ELEMENTS(SHADERS))];
    state->textures[0].image = s->images[PICK(IMAGES)];
    for (int i = 0; i < 8; i++)
        s->rig->constants[i / 4][i % 4] = uniform(random, 0, 1);
    float slope[2] = {0};
    for (int i = PICK(3); i < 2; i++)
        slope[i] = (float)(PICK(3) - 1) * (ONE_IN(2) ? 0.3F : 1e-6F);
    const uint32_t cells = ONE_IN(2) ? 1 : 1 + PICK(12);
    strata_draw_layer(s->rig, cells, 2 * random_depth(random) - 1, slope);
}

static void clear(strata *s, uint32_t planes)
{
    GRand *random = s->random;
    clear_command c = {s->rig->state.framebuffer, planes,
                       .color = {uniform(random, 0, 1), 0, 0, 1}};
    s->usual = ONE_IN(2) ? COMPARE_LESS : COMPARE_GREATER;
    c.depth = ONE_IN(2) ? random_depth(random) : (float)(s->usual == COMPARE_LESS);
    c.stencil = (uint8_t)PICK(3);
    rig_submit(s->rig, (command){COMMAND_CLEAR, .clear = c});
}

static void upload(const strata *s)
{
    GRand *random = s->random;
    uint32_t pixels[PIXELS];
    const uint32_t first = g_rand_int(random), step = ONE_IN(2) ? 0 : g_rand_int(random);
    for (uint32_t i = 0; i < PIXELS; i++)
        pixels[i] = first + i * step;
    write_image_command write = {s->images[PICK(IMAGES)], .pixels = pixels};
    if (ONE_IN(2))
        write.box = (image_box){.x = PICK(20), .y = 5, .width = 50, .height = 30, .layers = 1};
    rig_submit(s->rig, (command){COMMAND_WRITE_IMAGE, .write_image = write});
}

static void read_back(const strata *s, int image, uint32_t level)
{
    uint32_t pixels[PIXELS] = {0};
    rig_submit(s->rig, (command){COMMAND_READ_IMAGE,
                                 .read_image = {s->images[image], level, .pixels = pixels}});
    for (size_t i = 0; i < PIXELS; i++)
        s->rig->unseen_hash = s->rig->unseen_hash * 31 + pixels[i];
}

/* At times the colour target is the depth image that is not in use. */
static void switch_targets(const strata *s)
{
    GRand *random = s->random;
    framebuffer_state *targets = &s->rig->state.framebuffer;
    const int depth = 1 + 2 * PICK(2);
    targets->depth = s->images[depth];
    targets->color = s->images[ONE_IN(3) ? IMAGES - depth : 2 * PICK(2)];
    targets->depth_slice.level = ONE_IN(5);
    targets->color_slice.level = ONE_IN(8);
}

static void take_step(strata *s)
{
    GRand *random = s->random;
    const int choice = PICK(30);
    if (choice < 3)
        clear(s, 1 + PICK(7));
    else if (choice < 6)
        switch_targets(s);
    else if (choice == 6)
        upload(s);
    else if (choice == 7)
        read_back(s, PICK(IMAGES), 0);
    else
        draw_layer(s);
}

static void play_frame(strata *s)
{
    const framebuffer_state shown = {.color = s->images[0], .depth = s->images[1]};
    s->rig->state.framebuffer = shown;
    clear(s, CLEAR_COLOR | CLEAR_DEPTH);
    for (int i = 0; i < STEPS / 2; i++)
        take_step(s);
    s->rig->state.framebuffer = shown;
    rig_end_frame(s->rig);
    for (int i = 0; i < IMAGES * LEVELS; i++)
        read_back(s, i / LEVELS, i % LEVELS);
}

void strata_play(rig *r, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    strata s = {r, random, .query = rig_query(r)};
    for (int i = 0; i < IMAGES; i++)
        s.images[i] =
            rig_image(r, i % 2 ? FORMAT_Z24S8 : FORMAT_RGBA8, STRATA_WIDTH, STRATA_HEIGHT, LEVELS);
    for (size_t i = 0; i < G_N_ELEMENTS(SHADERS); i++) {
        rig_fragment_shader(r, SHADERS[i]);
        s.shaders[i] = r->state.fragment_shader;
    }
    for (int i = 0; i < STIPPLE_SIZE; i++)
        r->state.stipple.rows[i] = g_rand_int(random);
    r->state.rasterizer.scissor.x1 = STRATA_WIDTH;
    r->state.blend.rgb = r->state.blend.alpha =
        (blend_equation){BLEND_ADD, BLEND_SRC_ALPHA, BLEND_ONE_MINUS_SRC_ALPHA};
    play_frame(&s);
    play_frame(&s);
    r->unseen_hash += (uint32_t)rig_read_query(r, s.query);
}
