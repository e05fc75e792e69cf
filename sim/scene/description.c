#include "sim/scene/description.h"

#include <string.h>

void description_init(scene_description *d, const char *file, assets *shared)
{
    assets *store = shared ? assets_ref(shared) : assets_new();
    *d = (scene_description){
        .file = assets_keep_text(store, file),
        .extent = {.width = 1024, .height = 768, .frames = 1},
        .fps = 30,
        .frustum_culling = true,
        .clear = {.planes = CLEAR_COLOR | CLEAR_DEPTH | CLEAR_STENCIL,
                  .color = {0, 0, 0, 1},
                  .depth = 1},
        .camera = camera_default(),
        .lighting = {.lights = {{.vector = direction_of(glms_vec3_one()), .color = {{1, 1, 1}}}},
                     .count = 1,
                     .ambient = 0.15f},
        .draws = g_array_new(false, false, sizeof(scene_draw)),
        .assets = store,
    };
}

void description_clear(scene_description *d)
{
    g_array_unref(d->draws);
    assets_unref(d->assets);
}

void description_set_extent(scene_description *d, scene_extent overrides)
{
    scene_extent *extent = &d->extent;
    extent->width = overrides.width ? overrides.width : extent->width;
    extent->height = overrides.height ? overrides.height : extent->height;
    extent->frames = overrides.frames ? overrides.frames : extent->frames;
    d->region =
        (screen_region){.viewport = {{0, 0, extent->width, extent->height}}, .depth_range = {0, 1}};
}

scene_draw description_default_draw(const scene_description *d)
{
    const stencil_face stencil = {.function = COMPARE_ALWAYS, .read_mask = 255, .write_mask = 255};
    return (scene_draw){
        .animation = -1,
        .placement = placement_default(),
        .region = d->region,
        .color = {{1, 1, 1, 1}},
        .specular = 0.3f,
        .topology = UNSET,
        .shading = UNSET,
        .filter = UNSET,
        .wrap = UNSET,
        .cull = UNSET,
        .blend = UNSET,
        .depth_write = UNSET,
        .two_sided = UNSET,
        .alpha_cutoff = -1,
        .rasterizer = {.front_ccw = !d->direct3d,
                       .clip_half_z = d->clip_half_z,
                       .provoking_first = d->direct3d,
                       .line_width = 1,
                       .point_size = 1},
        .depth_stencil = {.depth_test = true,
                          .depth_function = COMPARE_LESS,
                          .front = stencil,
                          .back = stencil},
        .color_mask = CHANNELS_ALL,
    };
}

const camera *description_camera(const scene_description *d, const scene_draw *draw)
{
    return draw->camera ? draw->camera : &d->camera;
}

model_pose description_pose(const scene_description *d, const scene_draw *draw, uint32_t frame,
                            mesh_instance *single)
{
    if (draw->model)
        return model_pose_at(draw->model, draw->animation, frame / (double)d->fps);
    *single = (mesh_instance){.mesh = draw->mesh, .transform = GLM_MAT4_IDENTITY_INIT};
    memcpy(single->bounds, draw->mesh->bounds, sizeof single->bounds);
    return (model_pose){.instances = single, .instance_count = 1};
}
