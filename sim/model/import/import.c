#include "sim/model/import/import.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <cglm/cglm.h>

#include "sim/model/import/assimp_files.h"
#include "sim/model/import/importer.h"
#include "sim/util/file.h"

typedef const struct aiScene imported_scene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(imported_scene, aiReleaseImport)

static bool assimp_error(const importer *im)
{
    g_autofree char *cause = g_utf8_make_valid(aiGetErrorString(), -1);
    g_strstrip(g_strdelimit(cause, "\r\n", ' '));
    return input_error(im->error, im->path, 0, "assimp cannot read it: %s",
                       g_str_equal(cause, "std::bad_alloc") ? "it asks for too much memory"
                                                            : cause);
}

static int32_t add_node(model *m, int32_t parent, mat4 matrix)
{
    model_node node = {.parent = parent, .has_matrix = true};
    glm_mat4_copy(matrix, node.matrix);
    g_array_append_val(m->nodes, node);
    return (int32_t)m->nodes->len - 1;
}

static bool place_meshes(importer *im, int32_t node, uint32_t first, uint32_t end)
{
    GArray *placements = im->model->placements;
    if (end - first > MAX_DRAWS - placements->len)
        return input_error(im->error, im->path, 0, "the scene is past the limit of %d draws",
                           MAX_DRAWS);
    for (uint32_t i = first; i < end; i++) {
        const placement placed = {i, (uint32_t)node, NO_SKIN};
        g_array_append_val(placements, placed);
    }
    return true;
}

/* For the formats that have no nodes. */
static bool place_all_meshes(importer *im)
{
    return place_meshes(im, add_node(im->model, NO_NODE, GLM_MAT4_IDENTITY), 0,
                        im->model->meshes->len);
}

static bool import_plain(importer *im, plain_file *plain, const char *extension)
{
    if (plain->contents->len > G_MAXINT32)
        return input_error(im->error, im->path, 0, "its meshes are past the limit of 2 GB");
    g_autoptr(imported_scene) source = aiImportFileFromMemory(
        plain->contents->str, (unsigned)plain->contents->len, aiProcess_Triangulate, extension);
    g_string_free(g_steal_pointer(&plain->contents), true);
    if (!source)
        return assimp_error(im);
    for (unsigned i = 0; i < source->mNumMeshes; i++)
        if (!import_mesh(im, source->mMeshes[i], &plain->recipe))
            return false;
    return place_all_meshes(im);
}

typedef bool (*rewriter)(importer *, GBytes *, plain_file *);

static bool import_rewritten(importer *im, GBytes *file, rewriter rewrite, const char *extension)
{
    plain_file plain = {g_string_sized_new(g_bytes_get_size(file)),
                        {.material = material_with_v_up()}};
    bool read = rewrite(im, file, &plain);
    g_bytes_unref(file);
    read = read && (plain.contents->len == 0 || import_plain(im, &plain, extension));
    if (plain.contents)
        g_string_free(plain.contents, true);
    return read;
}

/* assimp's mesh i becomes our meshes from starts[i] up to starts[i + 1]. */
static bool import_meshes(importer *im, const struct aiScene *source, uint32_t *starts)
{
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *from = source->mMeshes[i];
        g_autofree char *name =
            from->mName.length ? g_strdup(from->mName.data) : g_strdup_printf("mesh %u", i);
        mesh_recipe recipe = {name, material_with_v_up(), .join_vertices = true,
                              .signed_colors = true};
        if (im->model->with_materials && from->mMaterialIndex < source->mNumMaterials &&
            !import_material(im, source, source->mMaterials[from->mMaterialIndex], &recipe.material,
                             &recipe.uv_set))
            return false;
        if (!import_mesh(im, from, &recipe))
            return false;
        starts[i + 1] = im->model->meshes->len;
    }
    return true;
}

static bool import_nodes(importer *im, const struct aiScene *source, const uint32_t *starts)
{
    typedef struct {
        const struct aiNode *node;
        int32_t parent;
    } visit;
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(visit));
    g_array_append_vals(stack, &(visit){source->mRootNode, NO_NODE}, source->mRootNode != NULL);
    while (stack->len) {
        const visit v = g_array_index(stack, visit, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        mat4 matrix;
        memcpy(matrix, &v.node->mTransformation, sizeof matrix);
        glm_mat4_transpose(matrix);
        const int32_t node = add_node(im->model, v.parent, matrix);
        for (unsigned i = 0; i < v.node->mNumMeshes; i++) {
            const unsigned index = v.node->mMeshes[i];
            if (index >= source->mNumMeshes)
                return input_error(im->error, im->path, 0, "a node names a mesh that is missing");
            if (!place_meshes(im, node, starts[index], starts[index + 1]))
                return false;
        }
        for (unsigned i = v.node->mNumChildren; i-- > 0;)
            if (v.node->mChildren && v.node->mChildren[i])
                g_array_append_vals(stack, &(visit){v.node->mChildren[i], node}, 1);
    }
    return true;
}

static bool import_unchecked(importer *im)
{
    /* Else a file with only a skeleton or a camera would show a mesh that assimp made up. */
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const unsigned steps =
        aiProcess_Triangulate | aiProcess_GenUVCoords | aiProcess_TransformUVCoords;
    struct aiFileIO files = watched_files(im->path);
    g_autoptr(imported_scene) source =
        aiImportFileExWithProperties(im->path, steps, &files, settings);
    aiReleasePropertyStore(settings);
    if (!source)
        return assimp_error(im);
    g_autofree uint32_t *starts = g_new0(uint32_t, source->mNumMeshes + 1);
    return import_meshes(im, source, starts) && import_nodes(im, source, starts);
}

/* assimp would guess at the contents, and so read an OBJ or a glTF without our checks. */
static bool check_extension(const importer *im, const char *extension)
{
    struct aiString list = {0}; /* assimp appends to it */
    aiGetExtensionList(&list);
    g_auto(GStrv) known = g_strsplit(list.data + strlen("*."), ";*.", -1);
    if (!*extension)
        return input_error(im->error, im->path, 0,
                           "the name needs an extension, such as .obj, to tell its format");
    /* Among all of assimp's short extensions, any word would be near one. */
    static const char *const usual[] = {"gltf", "glb", "obj",  "ply",    "stl",
                                        "fbx",  "dae", "yaml", "rtrace", NULL};
    return g_strv_contains((const char *const *)known, extension) ||
           unknown_word_error(im->error, im->path, 0, "model format", extension, usual);
}

bool import_read(model *m, const char *path, GBytes *file, GError **error)
{
    g_autoptr(GHashTable) textures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    importer im = {m, path, textures, error};
    g_autofree char *extension = file_extension(path);
    if (g_str_equal(extension, "obj"))
        return read_obj(&im, file) && place_all_meshes(&im);
    if (g_str_equal(extension, "ply"))
        return import_rewritten(&im, file, rewrite_ply, extension);
    if (g_str_equal(extension, "stl"))
        return import_rewritten(&im, file, rewrite_stl, extension);
    const size_t file_bytes = g_bytes_get_size(file);
    g_bytes_unref(file);
    return check_extension(&im, extension) && import_trial(&im, file_bytes, import_unchecked) &&
           import_unchecked(&im);
}
