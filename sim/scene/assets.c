#include "sim/scene/assets.h"

#include "sim/trace/format.h"
#include "sim/util/file.h"

typedef struct {
    void *thing;
    GDestroyNotify release;
} possession;

struct assets {
    GArray *possessions;
    GHashTable *by_key;
    GStringChunk *texts;
    GChecksum *watcher; /* may be NULL */
};

static void release_possession(void *element)
{
    const possession *p = element;
    if (p->thing)
        p->release(p->thing);
}

assets *assets_new(void)
{
    assets *a = g_rc_box_new0(assets);
    a->possessions = g_array_new(false, false, sizeof(possession));
    g_array_set_clear_func(a->possessions, release_possession);
    a->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    a->texts = g_string_chunk_new(1 << 12);
    return a;
}

assets *assets_ref(assets *a)
{
    return g_rc_box_acquire(a);
}

static void clear_assets(void *store)
{
    assets *a = store;
    g_array_unref(a->possessions);
    g_hash_table_unref(a->by_key);
    g_string_chunk_free(a->texts);
}

void assets_unref(assets *a)
{
    g_rc_box_release_full(a, clear_assets);
}

void assets_watch_files(assets *a, GChecksum *sum)
{
    a->watcher = sum;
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
    return text ? g_string_chunk_insert_const(a->texts, text) : NULL;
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

typedef void *(*file_loader)(const char *path, GError **error);

/* The digest covers every file that the loader reads, such as a model's textures. */
static void *load_once(assets *a, const char *key, const char *path, file_loader load,
                       GDestroyNotify release, GError **error)
{
    g_autofree char *digest_key = g_strconcat("digest of ", key, NULL);
    void *thing = assets_find(a, key);
    if (!thing) {
        g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
        file_watch_reads(a->watcher ? sum : NULL);
        thing = assets_keep(a, key, load(path, error), release);
        file_watch_reads(NULL);
        assets_keep(a, digest_key, g_strdup(g_checksum_get_string(sum)), g_free);
    }
    if (a->watcher)
        g_checksum_update(a->watcher, assets_find(a, digest_key), -1);
    return thing;
}

static void *load_bytes(const char *path, GError **error)
{
    return file_read_unchecked(path, error);
}

static void *load_checked_bytes(const char *path, GError **error)
{
    return file_read(path, error);
}

static void *load_yaml(const char *path, GError **error)
{
    return yaml_load(path, error);
}

static void *load_model(const char *path, GError **error)
{
    return model_load(path, true, error);
}

static void *load_bare_model(const char *path, GError **error)
{
    return model_load(path, false, error);
}

GBytes *assets_bytes(assets *a, const char *path, GError **error)
{
    g_autofree char *key = file_key("bytes", path);
    return load_once(a, key, path, load_bytes, (GDestroyNotify)g_bytes_unref, error);
}

/* By the path's spelling, since the files that it names are found from there. */
yaml_file *assets_yaml(assets *a, const char *path, GError **error)
{
    g_autofree char *key = g_strconcat("yaml ", path, NULL);
    return load_once(a, key, path, load_yaml, (GDestroyNotify)yaml_file_free, error);
}

model *assets_model(assets *a, const char *path, bool with_materials, GError **error)
{
    g_autofree char *key = file_key(with_materials ? "model" : "bare model", path);
    return load_once(a, key, path, with_materials ? load_model : load_bare_model,
                     (GDestroyNotify)model_free, error);
}

const picture *assets_picture(assets *a, const char *path, const char *place, GError **error)
{
    g_autofree char *key = file_key("picture", path),
                    *bytes_key = g_strconcat("bytes of ", key, NULL);
    GBytes *file =
        load_once(a, bytes_key, path, load_checked_bytes, (GDestroyNotify)g_bytes_unref, error);
    if (!file)
        g_prefix_error(error, "%s: ", place);
    const picture *known = assets_find(a, key);
    if (!file || known)
        return known;
    g_autofree char *name = g_strconcat(place, ": ", path, NULL);
    return assets_keep(a, key, picture_open(file, name, "", error), (GDestroyNotify)picture_free);
}

const picture *assets_pattern(assets *a, const pattern *p)
{
    g_autofree char *bytes = g_base64_encode((const guchar *)p, sizeof *p);
    g_autofree char *key = g_strconcat("pattern ", bytes, NULL);
    const picture *known = assets_find(a, key);
    return known ? known : assets_keep(a, key, pattern_picture(p), (GDestroyNotify)picture_free);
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
    if (strlen(text) > MAX_SHADER_BYTES) {
        input_error(error, file, first_line, "the shader is past the limit of %d MB",
                    MAX_SHADER_BYTES >> 20);
        return NULL;
    }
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
    if (!file_check_size(path, MAX_SHADER_BYTES, "shader", error))
        return NULL;
    g_autofree char *key = file_key("text", path);
    GBytes *file =
        load_once(a, key, path, load_checked_bytes, (GDestroyNotify)g_bytes_unref, error);
    if (!file)
        return NULL;
    size_t length;
    const char *start = file_text(file, &length);
    if (!file_check_text(path, start, length, error))
        return NULL;
    g_autofree char *text = g_strndup(start, length);
    return assets_shader(a, text, path, 1, error);
}
