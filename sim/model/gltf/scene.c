/* The meshes and the camera that the default scene shows. */
#include <math.h>

#include "sim/model/gltf/reader.h"

static model_camera read_camera(gltf_document *d, const json_t *json)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    gltf_require(d, json, "type");
    model_camera camera = {.orthographic = gltf_word(d, json, "type", types)};
    gltf_require(d, json, types[camera.orthographic]);
    const json_t *lens = gltf_object(d, json, types[camera.orthographic]);
    gltf_require(d, lens, "znear");
    camera.near = gltf_number(d, lens, "znear", 0);
    camera.far = gltf_number(d, lens, "zfar", INFINITY);
    if (camera.orthographic) {
        gltf_require(d, lens, "zfar");
        camera.half_height = gltf_number(d, lens, "ymag", 0);
        if (camera.half_height == 0)
            gltf_fail(d, lens, "ymag", "must be given, and not 0");
    } else {
        camera.fovy = gltf_number(d, lens, "yfov", 0);
        if (camera.fovy <= 0 || camera.fovy >= G_PI)
            gltf_fail(d, lens, "yfov", "must be an angle in radians, between 0 and pi");
        if (camera.near <= 0)
            gltf_fail(d, lens, "znear", "must be above 0");
    }
    if (camera.far <= camera.near)
        gltf_fail(d, lens, "zfar", "must be above znear");
    return camera;
}

static void place_mesh(gltf_reader *r, const json_t *node, uint32_t slot, mesh_range range)
{
    model *m = r->model;
    const gltf_item skin = gltf_link(r->document, node, "skin", "skins");
    if (range.count > MAX_DRAWS - m->placements->len)
        gltf_fail(r->document, node, "mesh", "the scene is past the limit of %d draws", MAX_DRAWS);
    for (uint32_t i = range.first; i < range.first + range.count && gltf_ok(r->document); i++) {
        const bool skinned =
            skin.json && gltf_bind_mesh(r, node, g_array_index(m->skins, model_skin, skin.index),
                                        &g_array_index(m->meshes, model_mesh, i));
        const placement placed = {i, slot, skinned ? (int32_t)skin.index : NO_SKIN};
        g_array_append_val(m->placements, placed);
    }
}

static void show_node(gltf_reader *r, uint32_t slot)
{
    gltf_document *d = r->document;
    const json_t *node = r->slot_nodes[slot];
    const gltf_item shown = gltf_link(d, node, "mesh", "meshes");
    if (shown.json)
        place_mesh(r, node, slot, gltf_read_mesh(r, shown));
    const json_t *camera = gltf_link(d, node, "camera", "cameras").json;
    if (camera && r->model->camera_node == NO_NODE) {
        r->model->camera = read_camera(d, camera);
        r->model->camera_node = (int32_t)slot;
    }
}

static bool is_root(const model *m, uint32_t slot)
{
    return g_array_index(m->nodes, model_node, slot).parent == NO_NODE;
}

static void show_scene(gltf_reader *r, const json_t *scene)
{
    gltf_document *d = r->document;
    const guint node_count = r->model->nodes->len;
    const json_t *roots = gltf_array(d, scene, "nodes");
    g_autofree bool *shown = g_new0(bool, node_count);
    for (size_t i = 0; i < json_array_size(roots); i++) {
        const gltf_item root = gltf_link_at(d, roots, i, "nodes");
        if (!root.json)
            return;
        uint32_t slot = r->node_slots[root.index];
        if (shown[slot] || !is_root(r->model, slot))
            gltf_fail(d, roots, NULL, "node %u %s", root.index,
                      shown[slot] ? "is listed twice" : "is a child, not a root");
        shown[slot] = true;
        do
            show_node(r, slot++);
        while (slot < node_count && !is_root(r->model, slot));
    }
}

void gltf_read_scene(gltf_reader *r)
{
    gltf_document *d = r->document;
    const json_t *scenes = gltf_array(d, d->root, "scenes");
    const json_t *chosen = gltf_link(d, d->root, "scene", "scenes").json;
    if (json_array_size(scenes) > 0)
        show_scene(r, chosen ? chosen : gltf_item_at(d, scenes, 0).json);
    else
        for (uint32_t slot = 0; slot < r->model->nodes->len; slot++)
            show_node(r, slot);
}
