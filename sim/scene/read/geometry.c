/* A draw's geometry: a model file, a built-in shape, or vertices written in the scene. */
#include "sim/model/mesh.h"
#include "sim/scene/read/reader.h"
#include "sim/scene/state_words.h"

static const struct {
    const char *key;
    uint32_t min_components, max_components;
} attributes[] = {
    [ATTRIBUTE_POSITION] = {"positions", 2, 4},
    [ATTRIBUTE_COLOR] = {"colors", 3, 4},
    [ATTRIBUTE_UV] = {"uvs", 2, 2},
    [ATTRIBUTE_NORMAL] = {"normals", 3, 3},
};

/* Tells lists apart, and is the same for a list and its aliases. */
static const void *identity(const yaml_node *list)
{
    return list ? list->items : NULL;
}

static bool read_rows(reader *r, const yaml_node *list, uint32_t components, float *values)
{
    for (uint32_t i = 0; i < list->count; i++) {
        const yaml_node *row = &list->items[i];
        for (uint32_t c = 0; c < components; c++) {
            double number = c == 3;
            if (c < row->count && !yaml_number(&row->items[c], &number, r->error))
                return false;
            *values++ = number;
        }
    }
    return true;
}

static void free_stream(void *stream)
{
    g_bytes_unref(((vertex_stream *)stream)->buffer);
    g_free(stream);
}

/* As wide as its widest row. NULL after an error. */
static const vertex_stream *read_stream(reader *r, const yaml_node *list, attribute_name name)
{
    g_autofree char *key = g_strdup_printf("%s %p", attributes[name].key, identity(list));
    const vertex_stream *known = assets_find(r->description->assets, key);
    if (known)
        return known;
    uint32_t components = attributes[name].min_components;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!yaml_list(&list->items[i], attributes[name].min_components,
                       attributes[name].max_components, r->error))
            return NULL;
        components = MAX(components, list->items[i].count);
    }
    g_autofree float *values = g_new(float, (size_t)list->count *components);
    if (!read_rows(r, list, components, values))
        return NULL;
    const vertex_stream stream =
        stream_of_floats(g_steal_pointer(&values), list->count, components);
    return assets_keep(r->description->assets, key, g_memdup2(&stream, sizeof stream), free_stream);
}

static bool read_streams(reader *r, const yaml_node *mapping, mesh *m)
{
    for (attribute_name name = 0; name < G_N_ELEMENTS(attributes); name++) {
        const yaml_node *list = yaml_get(mapping, attributes[name].key);
        if (!list)
            continue;
        if (!yaml_list(list, 1, UINT32_MAX, r->error))
            return false;
        if (name == ATTRIBUTE_POSITION)
            m->vertex_count = list->count;
        if (list->count != m->vertex_count)
            return yaml_error(r->error, list, "has %u entries for %u positions", list->count,
                              m->vertex_count);
        const vertex_stream *stream = read_stream(r, list, name);
        if (!stream)
            return false;
        m->streams[name] = *stream;
        g_bytes_ref(stream->buffer);
    }
    return true;
}

static bool read_index(reader *r, const yaml_node *node, uint32_t vertex_count, GArray *indices)
{
    uint32_t index = 0;
    if (!yaml_integer(node, 0, UINT32_MAX, &index, NULL))
        return yaml_integer(node, 0, vertex_count - 1, &index, r->error);
    if (index >= vertex_count)
        return yaml_error(r->error, node, "index %u is out of range: %u positions give 0 to %u",
                          index, vertex_count, vertex_count - 1);
    g_array_append_val(indices, index);
    return true;
}

/* A flat list, or one with a list for each line or triangle. */
static bool read_index_list(reader *r, const yaml_node *list, const mesh *m, GArray *indices)
{
    const uint32_t group = m->topology == TOPOLOGY_LINES ? 2 : 3;
    if (!yaml_list(list, 0, UINT32_MAX, r->error))
        return false;
    for (uint32_t i = 0; i < list->count; i++) {
        const yaml_node *item = &list->items[i];
        const bool grouped = item->kind == NODE_LIST;
        if (grouped && !yaml_list(item, group, group, r->error))
            return false;
        for (uint32_t j = 0; j < (grouped ? group : 1); j++)
            if (!read_index(r, grouped ? &item->items[j] : item, m->vertex_count, indices))
                return false;
    }
    return true;
}

static bool read_indices(reader *r, const yaml_node *mapping, unsigned bytes, mesh *m)
{
    const yaml_node *list = yaml_get(mapping, "indices");
    if (!list)
        return true;
    if (bytes && (m->vertex_count - 1ULL) >> 8 * bytes)
        return yaml_error(r->error, yaml_get(mapping, "index_bits"), "too few for %u positions",
                          m->vertex_count);
    g_autoptr(GArray) indices = g_array_sized_new(false, false, sizeof(uint32_t), 3);
    if (!read_index_list(r, list, m, indices))
        return false;
    mesh_set_indices(m, indices, bytes);
    return true;
}

/* What an inline mesh is made from, or NULL if some of that is no list, or an empty one. */
static char *mesh_key(const yaml_node *mapping, topology kind, unsigned index_bytes)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "mesh %d %u", kind, index_bytes);
    for (size_t i = 0; i <= G_N_ELEMENTS(attributes); i++) {
        const yaml_node *list =
            yaml_get(mapping, i < G_N_ELEMENTS(attributes) ? attributes[i].key : "indices");
        if (list && (list->kind != NODE_LIST || !list->count))
            return NULL;
        g_string_append_printf(key, " %p", identity(list));
    }
    return g_string_free(g_steal_pointer(&key), false);
}

static bool read_inline_mesh(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    mesh m = plain_mesh();
    unsigned width = UNSET;
    if (draw->topology != UNSET)
        m.topology = draw->topology;
    if (!yaml_choice(yaml_get(mapping, "index_bits"), WORDS("8", "16", "32"), &width, r->error))
        return false;
    const unsigned index_bytes = width == UNSET ? 0 : 1 << width;
    g_autofree char *key = mesh_key(mapping, m.topology, index_bytes);
    draw->mesh = key ? assets_find(r->description->assets, key) : NULL;
    if (draw->mesh)
        return true;
    if (!read_streams(r, mapping, &m) || !read_indices(r, mapping, index_bytes, &m)) {
        mesh_clear(&m);
        return false;
    }
    mesh_measure(&m);
    draw->mesh = assets_keep_mesh(r->description->assets, key, m);
    return true;
}

static bool read_shape(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    shape_kind kind = SHAPE_CUBE;
    uint32_t detail = 0;
    if (!yaml_choice(yaml_get(mapping, "shape"),
                     WORDS("cube", "sphere", "torus", "knot", "plane", "disc"), &kind, r->error))
        return false;
    const uint32_t least = kind == SHAPE_CUBE || kind == SHAPE_PLANE ? 1 : 5;
    if (!yaml_integer(yaml_get(mapping, "detail"), least, MAX_SHAPE_DETAIL, &detail, r->error))
        return false;
    draw->mesh = assets_shape(r->description->assets, kind, detail);
    return true;
}

/* A name wins over a number, and both over `none`. */
static bool read_animation(reader *r, const yaml_node *node, scene_draw *draw)
{
    const char *const *names = model_animation_names(draw->model);
    const uint32_t count = g_strv_length((char **)names);
    uint32_t index = 0;
    if (yaml_choice(node, names, &index, NULL) ||
        (count && yaml_integer(node, 0, count - 1, &index, NULL))) {
        draw->animation = count ? (int)index : -1;
        return true;
    }
    if (yaml_is(node, "none"))
        return true;
    if (!count)
        return yaml_error(r->error, node, "the model has no animations");
    if (yaml_integer(node, 0, UINT32_MAX, &index, NULL))
        return yaml_integer(node, 0, count - 1, &index, r->error);
    return yaml_choice(node, names, &index, r->error);
}

static bool read_model(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    const yaml_node *node = yaml_get(mapping, "mesh");
    g_autofree char *path = read_path(r, node);
    if (!path)
        return false;
    g_autoptr(GError) cause = NULL;
    draw->model =
        assets_model(r->description->assets, path, r->description->with_materials, &cause);
    return draw->model ? read_animation(r, yaml_get(mapping, "animation"), draw)
                       : blame(r, node, cause);
}

bool read_geometry(reader *r, const yaml_node *mapping, scene_draw *draw)
{
    /* The first key of a source chooses it. */
    static const struct {
        const char *keys[8];
        bool (*read)(reader *r, const yaml_node *mapping, scene_draw *draw);
    } sources[] = {
        {{"mesh", "animation"}, read_model},
        {{"shape", "detail"}, read_shape},
        {{"positions", "colors", "uvs", "normals", "indices", "index_bits"}, read_inline_mesh},
    };
    size_t chosen = 0;
    while (!yaml_get(mapping, sources[chosen].keys[0]))
        if (++chosen == G_N_ELEMENTS(sources))
            return yaml_error(r->error, mapping, "a draw needs 'mesh', 'shape' or 'positions'");
    for (size_t other = 0; other < G_N_ELEMENTS(sources); other++)
        for (const char *const *key = sources[other].keys; other != chosen && *key; key++)
            if (!read_either(r, mapping, sources[chosen].keys[0], *key))
                return false;
    return yaml_choice(yaml_get(mapping, "topology"), WORDS(TOPOLOGIES), &draw->topology,
                       r->error) &&
           sources[chosen].read(r, mapping, draw);
}
