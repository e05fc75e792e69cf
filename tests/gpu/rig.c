#include "tests/gpu/rig.h"

const char *const PASS_VERTEX_SHADER = "VERT\n"
                                       "DCL IN[0..1]\n"
                                       "DCL OUT[0], POSITION\n"
                                       "DCL OUT[1], GENERIC[0]\n"
                                       "MOV OUT[0], IN[0]\n"
                                       "MOV OUT[1], IN[1]\n"
                                       "END\n";
const char *const TEXTURE_SHADER = "TEX OUT[0], IN[0], SAMP[0], 2D";

gpu_config rig_config(const char *settings)
{
    gpu_config config = config_default();
    g_auto(GStrv) words = g_strsplit_set(settings, " =", -1);
    for (char **word = words; word[0] && word[1]; word += 2) {
        const param_info *info = NULL;
        uint32_t *value = config_find(&config, word[0], &info);
        cr_assert_not_null(value, "%s", word[0]);
        *value = (uint32_t)g_ascii_strtoull(word[1], NULL, 10);
        cr_assert(param_accepts(info, *value), "%s", word[0]);
    }
    return config;
}

static void keep_draw(void *context, const char *label, const work_statistics *draw)
{
    (void)label;
    rig *r = context;
    r->draw = *draw;
    r->draws_hash = r->draws_hash * 31 + (uint32_t)draw->cycles + g_str_hash(draw->bottleneck);
}

static void keep_frame(void *context, const work_statistics *frame)
{
    ((rig *)context)->frame = *frame;
}

rig *rig_from_config(const gpu_config *config, uint32_t width, uint32_t height)
{
    rig *r = g_new(rig, 1);
    *r = (rig){.gpu = gpu_create(config), .width = width, .height = height};
    r->pixels = g_new0(uint32_t, (size_t)width * height);
    gpu_set_listener(r->gpu, &(gpu_listener){r, keep_draw, keep_frame, NULL});
    r->state.framebuffer.color = rig_image(r, FORMAT_RGBA8, width, height, 1);
    r->state.framebuffer.depth = rig_image(r, FORMAT_Z24S8, width, height, 1);
    r->state.vertex_shader = rig_shader(r, PASS_VERTEX_SHADER);
    r->state.blend.write_mask = CHANNELS_ALL;
    r->state.rasterizer = (rasterizer_state){.front_ccw = true, .line_width = 1, .point_size = 1};
    rig_fragment_shader(r, "MOV OUT[0], IN[0]");
    rig_viewport(r, 0, 0, (float)width, (float)height);
    return r;
}

rig *rig_create(const char *settings, uint32_t width, uint32_t height)
{
    const gpu_config config = rig_config(settings);
    return rig_from_config(&config, width, height);
}

void rig_free(rig *r)
{
    gpu_destroy(r->gpu);
    g_free(r->pixels);
    g_free(r);
}

void rig_submit(rig *r, command c)
{
    if (gpu_submit(r->gpu, &c) != GPU_OK)
        cr_assert_fail("%s", gpu_error(r->gpu));
}

resource_id rig_buffer(rig *r, const void *data, size_t bytes)
{
    const resource_id id = ++r->last_id;
    rig_submit(r, (command){COMMAND_CREATE_BUFFER, .create_buffer = {id, (uint32_t)bytes}});
    rig_submit(r, (command){COMMAND_WRITE_BUFFER, .write_buffer = {id, 0, (uint32_t)bytes, data}});
    return id;
}

resource_id rig_shaped_image(rig *r, create_image_command create)
{
    create.id = ++r->last_id;
    rig_submit(r, (command){COMMAND_CREATE_IMAGE, .create_image = create});
    return create.id;
}

resource_id rig_image(rig *r, image_format format, uint32_t width, uint32_t height, uint32_t levels)
{
    return rig_shaped_image(r, (create_image_command){0, format, width, height, .levels = levels});
}

resource_id rig_query(rig *r)
{
    rig_submit(r, (command){COMMAND_CREATE_QUERY, .create_query = ++r->last_id});
    return r->last_id;
}

uint64_t rig_read_query(rig *r, resource_id query)
{
    uint64_t samples = UINT64_MAX;
    rig_submit(r, (command){COMMAND_READ_QUERY, .read_query = {query, &samples}});
    return samples;
}

resource_id rig_shader(rig *r, const char *text)
{
    const resource_id id = ++r->last_id;
    rig_submit(r, (command){COMMAND_CREATE_SHADER, .create_shader = {id, text}});
    return id;
}

void rig_fragment_shader(rig *r, const char *body)
{
    g_autofree char *text = g_strdup_printf("FRAG\n"
                                            "DCL IN[0], GENERIC[0], PERSPECTIVE\n"
                                            "DCL OUT[0], COLOR\n"
                                            "DCL CONST[0..1]\n"
                                            "DCL SAMP[0]\n"
                                            "DCL TEMP[0..31]\n"
                                            "%s\nEND\n",
                                            body);
    r->state.fragment_shader = rig_shader(r, text);
}

void rig_clear(rig *r)
{
    rig_submit(
        r, (command){COMMAND_CLEAR, .clear = {.framebuffer = r->state.framebuffer,
                                              .planes = CLEAR_COLOR | CLEAR_DEPTH | CLEAR_STENCIL,
                                              .depth = 1}});
}

void rig_end_frame(rig *r)
{
    const resource_id picture = r->state.framebuffer.color;
    rig_submit(r, (command){COMMAND_END_FRAME, .end_frame = {.image = picture}});
    rig_submit(r, (command){COMMAND_READ_IMAGE, .read_image = {picture, .pixels = r->pixels}});
}

void rig_viewport(rig *r, float x, float y, float width, float height)
{
    r->state.viewport =
        (viewport_state){{width / 2, -height / 2, 0.5F}, {x + width / 2, y + height / 2, 0.5F}};
}

void rig_blend_add(rig *r)
{
    r->state.blend.enabled = true;
    r->state.blend.rgb = r->state.blend.alpha = (blend_equation){BLEND_ADD, BLEND_ONE, BLEND_ONE};
}

command rig_draw_command(rig *r, topology shape, const rig_vertex *vertices, uint32_t vertex_count,
                         const uint32_t *indices, uint32_t index_count)
{
    const resource_id buffer = rig_buffer(r, vertices, vertex_count * sizeof *vertices);
    for (uint32_t i = 0; i < 2; i++)
        r->state.elements[i] = (vertex_element){
            buffer, 16 * i, sizeof *vertices, {COMPONENT_F32, 4, .normalized = false}};
    return (command){
        COMMAND_DRAW,
        .draw = {.state = &r->state,
                 .fragment_constants = {(const float(*)[4])r->constants, 2},
                 .topology = shape,
                 .count = indices ? index_count : vertex_count,
                 .index_buffer =
                     indices ? rig_buffer(r, indices, index_count * sizeof *indices) : 0,
                 .index_bytes = 4}};
}

void rig_draw(rig *r, topology shape, const rig_vertex *vertices, uint32_t count)
{
    rig_submit(r, rig_draw_command(r, shape, vertices, count, NULL, 0));
}

void rig_draw_copies(rig *r, const rig_vertex triangle[3], uint32_t copies)
{
    g_autofree uint32_t *indices = g_new(uint32_t, (size_t)3 * copies);
    for (uint32_t i = 0; i < 3 * copies; i++)
        indices[i] = i % 3;
    rig_submit(r, rig_draw_command(r, TOPOLOGY_TRIANGLES, triangle, 3, indices, 3 * copies));
}

void rig_fill(rig *r, float depth, uint32_t layers)
{
    const rig_vertex triangle[] = {{{-1, 1, depth, 1}, {0, 0, 0, 1}},
                                   {{-1, -3, depth, 1}, {0, 2, 0, 1}},
                                   {{3, 1, depth, 1}, {2, 0, 0, 1}}};
    rig_draw_copies(r, triangle, layers);
}

rig_vertex rig_at(const rig *r, float x, float y)
{
    const viewport_state *v = &r->state.viewport;
    return (rig_vertex){
        {(x - v->translate[0]) / v->scale[0], (y - v->translate[1]) / v->scale[1], 0, 1},
        {1.0F / 255, 0, 0, 0}};
}

void rig_wild_positions(rig_vertex *vertices, size_t count)
{
    static const float special[] = {0, 1, -1, 1e-45F, 1e-30F, -1e-30F, 1e30F, 3e38F, -3e38F};
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (size_t i = 0; i < 4 * count; i++) {
        const uint32_t bits = g_rand_int(random);
        float *coordinate = &vertices[i / 4].position[i % 4];
        memcpy(coordinate, &bits, sizeof bits);
        if (bits % 16 < G_N_ELEMENTS(special))
            *coordinate = special[bits % 16];
    }
}

uint32_t rig_pixel(const rig *r, uint32_t x, uint32_t y)
{
    return r->pixels[(size_t)y * r->width + x];
}

uint64_t rig_counter(const rig *r, const char *unit, const char *counter)
{
    for (size_t i = 0; i < gpu_unit_count(r->gpu); i++) {
        const unit_statistics found = gpu_unit(r->gpu, i);
        for (size_t j = 0; j < found.type->counter_count; j++)
            if (g_str_equal(found.name, unit) && g_str_equal(found.type->counters[j].name, counter))
                return found.counters[j];
    }
    cr_assert_fail("no counter %s.%s", unit, counter);
    return 0;
}

void rig_observe_nothing(void *context, struct gpu_clock *clock, uint64_t now)
{
    (void)context;
    (void)clock;
    (void)now;
}
