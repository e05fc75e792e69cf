/* What the parts of the importer share. */
#pragma once

#include <assimp/scene.h>

#include "sim/model/graph.h"
#include "sim/model/mesh.h"

/* assimp's time to cut a polygon into triangles grows with the square of this. */
enum { MAX_POLYGON_CORNERS = 10000 };

typedef struct {
    model *model;
    const char *path;
    GHashTable *textures; /* the model's pictures, by path */
    GError **error;
} importer;

/* A name and a material for one of assimp's meshes. */
typedef struct {
    char *name;
    material material;
} mesh_label;

/* assimp misreads many sound OBJ, PLY and STL files, takes damaged ones in silence, and names no
 * lines. So each is first checked, and rewritten in the one plain form that assimp gets right. */
typedef struct {
    GString *contents;
    GArray *labels; /* each mesh is named by the number of its label, or else takes the first */
    bool shares_corners; /* assimp will give each corner a vertex, where the file shared them */
    bool ignore_normals;
} plain_file;

bool rewrite_obj(importer *im, GBytes *file, plain_file *out);
bool rewrite_ply(importer *im, GBytes *file, plain_file *out);
bool rewrite_stl(importer *im, GBytes *file, plain_file *out);

/* materials.c */

/* Takes over `name`; NULL stands for the file's own. */
mesh_label *import_add_label(const importer *im, GArray *labels, char *name);

/* The image that a line of the file `referrer` names, decoded once. */
const picture *import_texture(importer *im, const char *referrer, size_t line, const char *name);

/* Sets `uv_set` to the channel that the texture reads. */
bool import_material(importer *im, const struct aiScene *source, const struct aiMaterial *from,
                     material *out, unsigned *uv_set);

/* meshes.c */

typedef struct {
    mesh_label label;
    unsigned uv_set;
    bool join_vertices, ignore_normals;
} mesh_recipe;

/* Adds a mesh each for the triangles, the lines and the points that `from` has. */
bool import_mesh(importer *im, const struct aiMesh *from, const mesh_recipe *recipe);

/* trial.c */

/* Runs `read_file` in a child process, with time and memory in proportion to the file's size. Fails
 * if the child fails, crashes or runs out of either. */
bool import_trial(importer *im, size_t file_bytes, bool (*read_file)(importer *));
