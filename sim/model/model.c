#include "sim/model/model.h"

#include "sim/model/gltf/gltf.h"
#include "sim/model/import/import.h"
#include "sim/model/mesh.h"
#include "sim/util/file.h"

static void model_mesh_clear(model_mesh *entry)
{
    mesh_clear(&entry->mesh);
    g_clear_pointer(&entry->reaches, g_array_unref);
}

static GArray *array_of(size_t element_size, GDestroyNotify clear)
{
    GArray *array = g_array_new(false, true, element_size);
    if (clear)
        g_array_set_clear_func(array, clear);
    return array;
}

static model *model_new(void)
{
    model *m = g_new(model, 1);
    *m = (model){
        .pictures = g_ptr_array_new_with_free_func((GDestroyNotify)picture_free),
        .meshes = array_of(sizeof(model_mesh), (GDestroyNotify)model_mesh_clear),
        .nodes = array_of(sizeof(model_node), NULL),
        .joints = array_of(sizeof(model_joint), NULL),
        .skins = array_of(sizeof(model_skin), NULL),
        .placements = array_of(sizeof(placement), NULL),
        .animations = array_of(sizeof(animation), (GDestroyNotify)animation_clear),
        .animation_names = g_ptr_array_new_with_free_func(g_free),
        .camera_node = NO_NODE,
    };
    return m;
}

void model_free(model *m)
{
    if (!m)
        return;
    GArray *arrays[] = {m->meshes, m->nodes, m->joints, m->skins, m->placements, m->animations};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_ptr_array_unref(m->pictures);
    g_ptr_array_unref(m->animation_names);
    g_free(m->node_transforms);
    g_free(m->joint_transforms);
    g_free(m->instances);
    g_free(m);
}

model_mesh *model_add_mesh(model *m, mesh *added)
{
    mesh_measure(added);
    const model_mesh entry = {.mesh = *added};
    *added = (mesh){0};
    g_array_append_val(m->meshes, entry);
    return &g_array_index(m->meshes, model_mesh, m->meshes->len - 1);
}

static bool read_model(model *m, const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return false;
    const bool read = gltf_recognizes(path, file)
                          ? gltf_read(m, path, file, error)
                          : import_read(m, path, g_steal_pointer(&file), error);
    if (read && m->placements->len == 0)
        return input_error(error, path, 0, "the file has nothing to draw");
    return read;
}

model *model_load(const char *path, bool with_materials, GError **error)
{
    g_autoptr(model) m = model_new();
    g_autoptr(file_search) search = file_search_new();
    m->with_materials = with_materials;
    m->search = search;
    if (!read_model(m, path, error))
        return NULL;
    m->search = NULL;
    g_ptr_array_add(m->animation_names, NULL);
    m->node_transforms = g_new(mat4, m->nodes->len);
    m->joint_transforms = g_new(mat4, m->joints->len);
    m->instances = g_new(mesh_instance, m->placements->len);
    return g_steal_pointer(&m);
}

size_t model_draw_count(const model *m)
{
    return m->placements->len;
}

const char *const *model_animation_names(const model *m)
{
    return (const char *const *)m->animation_names->pdata;
}
