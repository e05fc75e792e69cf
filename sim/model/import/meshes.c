/* Turns imported vertices into meshes: a stream of floats for each attribute, and indices. */
#include <math.h>

#include "sim/model/import/importer.h"

static bool normals_are_usable(const vertex_table *table)
{
    const vertex_column *normals = &table->columns[ATTRIBUTE_NORMAL];
    for (uint32_t i = 0; normals->values && i < table->count; i++) {
        const float *n = column_cell(normals, i);
        if (!isnormal(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]))
            return false;
    }
    return true;
}

/* assimp leaves zeros, alpha included, where a file has no colours. */
static const float *colors_of(const struct aiMesh *from)
{
    const float *colors = (const float *)from->mColors[0];
    for (size_t i = 0; colors && i < 4 * (size_t)from->mNumVertices; i++)
        if (colors[i] != 0)
            return colors;
    return NULL;
}

static vertex_table table_of(const struct aiMesh *from, const mesh_recipe *recipe)
{
    const unsigned uv_set = recipe->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? recipe->uv_set : 0;
    const float *normals = recipe->ignore_normals ? NULL : (const float *)from->mNormals;
    return (vertex_table){
        {[ATTRIBUTE_POSITION] = {(const float *)from->mVertices, .stride = 3, .components = 3},
         [ATTRIBUTE_COLOR] = {colors_of(from), .stride = 4, .components = 4},
         [ATTRIBUTE_UV] = {(const float *)from->mTextureCoords[uv_set], .stride = 3,
                           .components = 2},
         [ATTRIBUTE_NORMAL] = {normals, .stride = 3, .components = 3}},
        from->mNumVertices};
}

static uint64_t hash_vertex(const vertex_table *table, uint32_t vertex)
{
    uint64_t hash = 0;
    for (const vertex_column *c = table->columns; c < table->columns + IMPORTED_ATTRIBUTES; c++) {
        for (size_t i = 0; c->values && i < c->components; i++) {
            hash = (hash ^ packed_index((const uint8_t *)column_cell(c, vertex), 4, i)) *
                   0x9E3779B97F4A7C15;
            hash ^= hash >> 32;
        }
    }
    return hash;
}

static bool same_vertex(const vertex_table *table, uint32_t a, uint32_t b)
{
    for (const vertex_column *c = table->columns; c < table->columns + IMPORTED_ATTRIBUTES; c++)
        if (c->values &&
            memcmp(column_cell(c, a), column_cell(c, b), c->components * sizeof(float)) != 0)
            return false;
    return true;
}

/* Renumbers the indices in order of first use, joining vertices that are equal bit for bit. Sets
 * `kept` to the old number of each new vertex, and returns how many there are. assimp's own join
 * takes longer than its parser, and twice the memory. */
static uint32_t join_vertices(const vertex_table *table, GArray *indices, uint32_t *kept)
{
    const size_t slot_mask = ((size_t)1 << g_bit_storage(table->count + table->count / 2)) - 1;
    g_autofree uint32_t *slots = g_new0(uint32_t, slot_mask + 1); /* a new number plus 1 */
    uint32_t count = 0;
    for (guint i = 0; i < indices->len; i++) {
        uint32_t *index = &g_array_index(indices, uint32_t, i);
        size_t slot = hash_vertex(table, *index) & slot_mask;
        while (slots[slot] && !same_vertex(table, kept[slots[slot] - 1], *index))
            slot = (slot + 1) & slot_mask;
        if (!slots[slot]) {
            kept[count++] = *index;
            slots[slot] = count;
        }
        *index = slots[slot] - 1;
    }
    return count;
}

/* Scanners write colours from 0 to 255 where the format means 0 to 1. */
static void rescale_byte_colors(float *colors, size_t count)
{
    bool bytes = false;
    for (size_t i = 0; i < 4 * count; i++)
        bytes |= colors[i] > 2;
    for (size_t i = 0; bytes && i < 4 * count; i++)
        if (i % 4 < 3 || colors[i] > 1)
            colors[i] /= 255;
}

static void unsign_byte_colors(float *colors, size_t count)
{
    for (size_t i = 0; i < 4 * count; i++)
        colors[i] += colors[i] <= -1 ? 256 : 0;
}

static void set_streams(mesh *m, const vertex_table *table, const uint32_t *kept,
                        bool signed_colors)
{
    for (int attribute = 0; attribute < IMPORTED_ATTRIBUTES; attribute++) {
        const vertex_column *c = &table->columns[attribute];
        if (!c->values)
            continue;
        float *values = g_new(float, m->vertex_count * c->components);
        for (uint32_t i = 0; i < m->vertex_count; i++)
            memcpy(values + i * c->components, column_cell(c, kept ? kept[i] : i),
                   c->components * sizeof(float));
        if (attribute == ATTRIBUTE_COLOR && signed_colors)
            unsign_byte_colors(values, m->vertex_count);
        if (attribute == ATTRIBUTE_COLOR)
            rescale_byte_colors(values, m->vertex_count);
        m->streams[attribute] = stream_of_floats(values, m->vertex_count, (uint8_t)c->components);
    }
}

/* An engine would draw such a mesh without indices. */
static bool only_counts_up(const GArray *indices, uint32_t vertex_count)
{
    bool in_order = indices->len == vertex_count || indices->len == 0;
    for (guint i = 0; in_order && i < indices->len; i++)
        in_order = g_array_index(indices, uint32_t, i) == i;
    return in_order;
}

void import_vertices(importer *im, vertex_table table, const mesh_recipe *recipe, topology kind,
                     GArray *indices)
{
    if (!normals_are_usable(&table))
        table.columns[ATTRIBUTE_NORMAL].values = NULL;
    mesh m = {.name = recipe->name ? g_utf8_make_valid(recipe->name, -1)
                                   : g_filename_display_basename(im->path),
              .topology = kind,
              .vertex_count = table.count,
              .material = recipe->material};
    const bool join = recipe->join_vertices && indices->len;
    g_autofree uint32_t *kept = join ? g_new(uint32_t, table.count) : NULL;
    if (join)
        m.vertex_count = join_vertices(&table, indices, kept);
    set_streams(&m, &table, kept, recipe->signed_colors);
    if (!only_counts_up(indices, m.vertex_count))
        mesh_set_indices(&m, indices, 0);
    model_add_mesh(im->model, &m);
}

static bool collect_indices(const struct aiMesh *from, unsigned corners, GArray *indices)
{
    for (unsigned i = 0; i < from->mNumFaces; i++)
        if (from->mFaces[i].mNumIndices == corners)
            g_array_append_vals(indices, from->mFaces[i].mIndices, corners);
    for (guint i = 0; i < indices->len; i++)
        if (g_array_index(indices, uint32_t, i) >= from->mNumVertices)
            return false;
    return true;
}

bool import_mesh(importer *im, const struct aiMesh *from, const mesh_recipe *recipe)
{
    static const topology by_corners[] = {
        [1] = TOPOLOGY_POINTS, [2] = TOPOLOGY_LINES, [3] = TOPOLOGY_TRIANGLES};
    if (!from->mVertices || from->mNumVertices == 0)
        return true;
    const vertex_table table = table_of(from, recipe);
    for (unsigned corners = 3; corners > 0; corners--) {
        g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
        if (!collect_indices(from, corners, indices))
            return input_error(im->error, im->path, 0,
                               "mesh '%s' has an index past its %u vertices", from->mName.data,
                               from->mNumVertices);
        const bool is_point_cloud = corners == 1 && from->mNumFaces == 0;
        if (indices->len || is_point_cloud)
            import_vertices(im, table, recipe, by_corners[corners], indices);
    }
    return true;
}
