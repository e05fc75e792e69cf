/* Builds a description into parts once, and plays them in each frame. */
#include "sim/scene/scene.h"

#include <string.h>

#include "sim/model/mesh.h"
#include "sim/scene/constants.h"
#include "sim/util/file.h"

struct scene {
    scene_description description;
    uploads *uploads;
    GArray *parts;           /* of every draw, in the order of its pose's instances */
    GHashTable *boundedness; /* from a mesh to whether its bounds hold all of its vertices */
    vec4s constants[MAX_CONSTANTS];
};

/* A translucent part that waits for the end of the frame. */
typedef struct {
    const part *part;
    constant_block constants; /* its own copy */
    float view_z;
} waiting_part;

typedef struct {
    command_sink sink;
    void *context;
    GArray *waiting;
    uint32_t culled;
    draw_state state; /* of the draw being sent */
} playback;

static bool describe(scene_description *d, scene_extent overrides, const char *const *settings,
                     GError **error)
{
    g_autofree char *extension = file_extension(d->file ? d->file : "");
    if (strcmp(extension, "yaml") == 0 || strcmp(extension, "yml") == 0)
        return describe_scene_file(d, overrides, settings, error);
    if (settings && *settings)
        return input_error(error, *settings, 0, "changes a scene file, but %s",
                           d->file ? "the input is a model; name that in one: draws: [{mesh: FILE}]"
                                   : "the built-in scene has none");
    if (d->file)
        return describe_model_file(d, overrides, error);
    describe_showcase(d, overrides);
    return true;
}

static const char *label_of(const scene_description *d, guint index, const mesh *m)
{
    const scene_draw *draw = &g_array_index(d->draws, scene_draw, index);
    g_autoptr(GString) label = g_string_new(draw->name);
    if (!draw->name)
        g_string_printf(label, "draw %u", index);
    if (m->name && m->name[0])
        g_string_append_printf(label, "/%s", m->name);
    return assets_keep_text(d->assets, label->str);
}

static bool build_draw(scene *s, part_builder *builder, guint index, GError **error)
{
    const scene_description *d = &s->description;
    const scene_draw *draw = &g_array_index(d->draws, scene_draw, index);
    mesh_instance single;
    const model_pose pose = description_pose(d, draw, 0, &single);
    for (size_t i = 0; i < pose.instance_count; i++) {
        part p;
        if (!part_build(builder, draw, &pose.instances[i], &p, error))
            return false;
        const bool whole_draw = pose.instance_count == 1 && draw->name;
        p.command.label = whole_draw ? draw->name : label_of(d, index, p.mesh);
        g_array_append_val(s->parts, p);
    }
    return true;
}

scene *scene_load(const char *path, scene_extent overrides, bool with_materials, GError **error)
{
    return scene_load_variant(path, overrides, with_materials, (scene_variant){0}, error);
}

scene *scene_load_variant(const char *path, scene_extent overrides, bool with_materials,
                          scene_variant variant, GError **error)
{
    g_autoptr(scene) s = g_new0(scene, 1);
    scene_description *d = &s->description;
    description_init(d, path, variant.store);
    d->with_materials = with_materials;
    s->uploads = uploads_new();
    s->parts = g_array_new(false, false, sizeof(part));
    s->boundedness = g_hash_table_new(NULL, NULL);
    if (!describe(d, overrides, variant.settings, error))
        return NULL;
    if (!d->camera.has_eye)
        description_frame_draws(d);

    part_builder builder = part_builder_new(d, s->uploads);
    d->clear.framebuffer = builder.framebuffer;
    bool built = true;
    for (guint i = 0; built && i < d->draws->len; i++)
        built = build_draw(s, &builder, i, error);
    part_builder_clear(&builder);
    return built && uploads_fill_pictures(s->uploads, error) ? g_steal_pointer(&s) : NULL;
}

void scene_free(scene *s)
{
    if (!s)
        return;
    g_hash_table_unref(s->boundedness);
    g_array_unref(s->parts);
    uploads_free(s->uploads);
    description_clear(&s->description);
    g_free(s);
}

scene_extent scene_get_extent(const scene *s)
{
    return s->description.extent;
}

const char *scene_get_path(const scene *s)
{
    return s->description.file;
}

void scene_rewind(scene *s)
{
    uploads_rewind(s->uploads);
}

/* Bounds leave out positions that are not finite. A mesh is searched for those only once, and only
 * if it is about to be culled. */
static bool is_bounded(scene *s, const mesh *m)
{
    void *known;
    if (g_hash_table_lookup_extended(s->boundedness, m, NULL, &known))
        return known;
    const vertex_order order = mesh_order(m);
    bool bounded = true;
    vec3 position;
    for (uint32_t i = 0; bounded && i < order.count; i++)
        bounded = mesh_position(m, vertex_at(order, i), position);
    g_hash_table_insert(s->boundedness, (void *)m, GUINT_TO_POINTER(bounded));
    return bounded;
}

static bool is_out_of_sight(scene *s, const part *p, const staged_part *posed)
{
    if (!s->description.frustum_culling || p->features.own_vertex_shader || p->features.homogeneous)
        return false;
    /* Wide lines and points may reach in from outside. */
    const rasterizer_state *rasterizer = &p->state.rasterizer;
    const float *half_size = p->state.viewport.scale;
    const float margin = fmaxf(rasterizer->line_width, rasterizer->point_size);
    const vec2s reach = {{1 + margin / half_size[0], 1 - margin / half_size[1]}};
    const vec3 *box = posed->instance->joints ? posed->instance->bounds : p->mesh->bounds;
    return box_is_clipped(box, posed->to_clip, reach, rasterizer->clip_half_z) &&
           is_bounded(s, p->mesh);
}

static bool send_draw(playback *play, const part *p, constant_block constants)
{
    command c = {COMMAND_DRAW, .draw = p->command};
    part_write_state(p, &play->state);
    c.draw.state = &play->state;
    c.draw.vertex_constants = c.draw.fragment_constants = constants;
    return play->sink(play->context, &c);
}

static float view_z_of_centre(const staged_draw *staged, const mesh_instance *instance)
{
    vec3s centre;
    for (int i = 0; i < 3; i++)
        centre.raw[i] = (instance->bounds[0][i] + instance->bounds[1][i]) / 2;
    const float z = glms_mat4_mulv3(glms_mat4_mul(staged->view, staged->to_world), centre, 1).z;
    return staged->camera.projection == PROJECTION_NONE ? -z : z;
}

static bool play_part(scene *s, playback *play, const staged_draw *staged,
                      const mesh_instance *instance, part *p)
{
    const staged_part posed = stage_part(staged, instance);
    if (is_out_of_sight(s, p, &posed)) {
        play->culled++;
        return true;
    }
    /* A model's node that mirrors keeps its front faces; a draw that mirrors does not. */
    p->state.rasterizer.front_ccw =
        staged->draw->rasterizer.front_ccw != matrix_mirrors(matrix_from(instance->transform));
    const uint32_t count = write_constants(staged, &posed, p, s->constants);
    if (!p->sorted)
        return send_draw(play, p, (constant_block){(const float(*)[4])s->constants, count});
    const waiting_part waiting = {p,
                                  {g_memdup2(s->constants, count * sizeof(vec4s)), count},
                                  view_z_of_centre(staged, instance)};
    g_array_append_val(play->waiting, waiting);
    return true;
}

static bool play_draws(scene *s, playback *play, uint32_t frame)
{
    const scene_description *d = &s->description;
    guint next_part = 0;
    for (guint i = 0; i < d->draws->len; i++) {
        const scene_draw *draw = &g_array_index(d->draws, scene_draw, i);
        mesh_instance single;
        const model_pose pose = description_pose(d, draw, frame, &single);
        const staged_draw staged = stage_draw(d, draw, frame, pose.camera);
        for (size_t j = 0; j < pose.instance_count; j++, next_part++)
            if (!play_part(s, play, &staged, &pose.instances[j],
                           &g_array_index(s->parts, part, next_part)))
                return false;
    }
    return true;
}

static int farthest_first(const void *a, const void *b)
{
    const waiting_part *first = a, *second = b;
    return (first->view_z > second->view_z) - (first->view_z < second->view_z);
}

static bool play_waiting(playback *play)
{
    g_array_sort(play->waiting, farthest_first);
    for (guint i = 0; i < play->waiting->len; i++) {
        const waiting_part *waiting = &g_array_index(play->waiting, waiting_part, i);
        if (!send_draw(play, waiting->part, waiting->constants))
            return false;
    }
    return true;
}

static void clear_waiting_part(void *waiting)
{
    g_free((void *)((waiting_part *)waiting)->constants.values);
}

bool scene_play_frame(scene *s, uint32_t frame, command_sink sink, void *context,
                      uint32_t *culled_draws)
{
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(waiting_part));
    g_array_set_clear_func(waiting, clear_waiting_part);
    const clear_command clear = s->description.clear;
    playback play = {sink, context, waiting, .state.framebuffer = clear.framebuffer};
    const bool played = uploads_send(s->uploads, sink, context) &&
                        sink(context, &(command){COMMAND_CLEAR, .clear = clear}) &&
                        play_draws(s, &play, frame) && play_waiting(&play) &&
                        sink(context, &(command){COMMAND_END_FRAME,
                                                 .end_frame = {.image = clear.framebuffer.color}});
    *culled_draws = play.culled;
    return played;
}
