/* What the parts of the importer share. */
#pragma once

#include <assimp/scene.h>

#include "sim/model/graph.h"
#include "sim/model/mesh.h"

/* The time to cut a polygon into triangles grows with the square of this. */
enum { MAX_POLYGON_CORNERS = 10000 };

typedef struct {
    model *model;
    const char *path;
    GHashTable *textures; /* the model's pictures, by path */
    GError **error;
} importer;

/* What a mesh is made with, besides its vertices. */
typedef struct {
    const char *name; /* NULL: the file's */
    material material;
    unsigned uv_set;
    bool join_vertices, ignore_normals;
    bool signed_colors; /* assimp reads the colour bytes of old .blend files as signed */
} mesh_recipe;

/* Takes over `file`, and adds its meshes to the model. assimp is slow at OBJ, and misreads it. */
bool read_obj(importer *im, GBytes *file);

/* assimp misreads many sound PLY and STL files, takes damaged ones in silence, and names no lines.
 * So each is first checked, and rewritten in the one plain form that assimp gets right. */
typedef struct {
    GString *contents; /* left empty if there is nothing to draw */
    mesh_recipe recipe;
} plain_file;

bool rewrite_ply(importer *im, GBytes *file, plain_file *out);
bool rewrite_stl(importer *im, GBytes *file, plain_file *out);

/* materials.c */

/* The image that a line of the file `referrer` names, decoded once. */
const picture *import_texture(importer *im, const char *referrer, size_t line, const char *name);

/* Sets `uv_set` to the channel that the texture reads. */
bool import_material(importer *im, const struct aiScene *source, const struct aiMaterial *from,
                     material *out, unsigned *uv_set);

/* meshes.c */

enum { IMPORTED_ATTRIBUTES = ATTRIBUTE_NORMAL + 1 };

/* Rows of `stride` floats, of which the first `components` count. */
typedef struct {
    const float *values;  /* NULL if the mesh lacks the attribute */
    const uint32_t *rows; /* the row of each vertex; NULL if they are in order */
    size_t stride, components;
} vertex_column;

static inline const float *column_cell(const vertex_column *c, uint32_t vertex)
{
    return c->values + (c->rows ? c->rows[vertex] : vertex) * c->stride;
}

typedef struct {
    vertex_column columns[IMPORTED_ATTRIBUTES];
    uint32_t count;
} vertex_table;

/* Adds one mesh. It may renumber `indices`, an array of uint32_t that is empty for a point cloud.
 */
void import_vertices(importer *im, vertex_table table, const mesh_recipe *recipe, topology kind,
                     GArray *indices);

/* Adds a mesh each for the triangles, the lines and the points that `from` has. */
bool import_mesh(importer *im, const struct aiMesh *from, const mesh_recipe *recipe);

/* trial.c */

/* Runs `read_file` in a child process, with time and memory in proportion to the file's size. Fails
 * if the child fails, crashes or runs out of either. */
bool import_trial(importer *im, size_t file_bytes, bool (*read_file)(importer *));
