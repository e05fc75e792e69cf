#include "sim/scene/assets.h"

#include "sim/util/file.h"

typedef struct {
    void *thing;
    GDestroyNotify release;
} possession;

struct assets {
    GArray *possessions;
    GHashTable *by_key;
};

static void release_possession(void *element)
{
    const possession *p = element;
    if (p->thing)
        p->release(p->thing);
}

assets *assets_new(void)
{
    assets *a = g_new(assets, 1);
    a->possessions = g_array_new(false, false, sizeof(possession));
    g_array_set_clear_func(a->possessions, release_possession);
    a->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return a;
}

void assets_free(assets *a)
{
    g_array_unref(a->possessions);
    g_hash_table_unref(a->by_key);
    g_free(a);
}

void *assets_find(const assets *a, const char *key)
{
    return g_hash_table_lookup(a->by_key, key);
}

void *assets_keep(assets *a, const char *key, void *thing, GDestroyNotify release)
{
    const possession p = {thing, release};
    g_array_append_val(a->possessions, p);
    if (key)
        g_hash_table_insert(a->by_key, g_strdup(key), thing);
    return thing;
}

const char *assets_keep_text(assets *a, const char *text)
{
    return assets_keep(a, NULL, g_strdup(text), g_free);
}

static void free_mesh(void *m)
{
    mesh_clear(m);
    g_free(m);
}

const mesh *assets_keep_mesh(assets *a, const char *key, mesh m)
{
    return assets_keep(a, key, g_memdup2(&m, sizeof m), free_mesh);
}

/* The same for every spelling of a path. */
static char *file_key(const char *kind, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_strconcat(kind, " ", real ? real : path, NULL);
}

model *assets_model(assets *a, const char *path, bool with_materials, GError **error)
{
    g_autofree char *key = file_key(with_materials ? "model" : "bare model", path);
    model *known = assets_find(a, key);
    return known ? known
                 : assets_keep(a, key, model_load(path, with_materials, error),
                               (GDestroyNotify)model_free);
}

const picture *assets_picture(assets *a, const char *path, GError **error)
{
    g_autofree char *key = file_key("picture", path);
    const picture *known = assets_find(a, key);
    return known ? known
                 : assets_keep(a, key, picture_load(path, error), (GDestroyNotify)picture_free);
}

const picture *assets_pattern(assets *a, const pattern *p)
{
    g_autofree char *bytes = g_base64_encode((const guchar *)p, sizeof *p);
    g_autofree char *key = g_strconcat("pattern ", bytes, NULL);
    const picture *known = assets_find(a, key);
    return known ? known : assets_keep(a, key, pattern_paint(p), (GDestroyNotify)picture_free);
}

const mesh *assets_shape(assets *a, shape_kind kind, uint32_t detail)
{
    g_autofree char *key = g_strdup_printf("shape %d %u", kind, detail);
    const mesh *known = assets_find(a, key);
    return known ? known : assets_keep_mesh(a, key, shape_build(kind, detail));
}

const mesh *assets_with_normals(assets *a, const mesh *m)
{
    g_autofree char *key = g_strdup_printf("normals %p", (const void *)m);
    const mesh *known = m->streams[ATTRIBUTE_NORMAL].buffer ? m : assets_find(a, key);
    if (known)
        return known;
    mesh copy = *m;
    copy.name = g_strdup(m->name);
    if (copy.indices)
        g_bytes_ref(copy.indices);
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if (copy.streams[i].buffer)
            g_bytes_ref(copy.streams[i].buffer);
    mesh_add_normals(&copy);
    return assets_keep_mesh(a, key, copy);
}

static void free_shader(void *shader)
{
    own_shader *own = shader;
    g_free(own->text);
    program_free(own->program);
    g_free(own);
}

const own_shader *assets_shader(assets *a, const char *text, const char *file, size_t first_line,
                                GError **error)
{
    g_autofree char *key = g_strconcat("shader ", text, NULL);
    const own_shader *known = assets_find(a, key);
    if (known)
        return known;
    assembly_error fault = {0};
    const own_shader shader = {.program = program_assemble(text, &fault)};
    if (!shader.program) {
        const size_t line = first_line + MAX(fault.line, 1) - 1;
        if (fault.valid_words)
            unknown_word_error(error, file, line, fault.message, fault.word, fault.valid_words);
        else
            input_error(error, file, line, "%s", fault.message);
        return NULL;
    }
    own_shader *kept = assets_keep(a, key, g_memdup2(&shader, sizeof shader), free_shader);
    kept->text = g_strdup(text);
    return kept;
}

const own_shader *assets_shader_file(assets *a, const char *path, GError **error)
{
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file)
        return NULL;
    size_t length;
    const char *start = file_text(file, &length);
    if (!file_check_text(path, start, length, error))
        return NULL;
    g_autofree char *text = g_strndup(start, length);
    return assets_shader(a, text, path, 1, error);
}
