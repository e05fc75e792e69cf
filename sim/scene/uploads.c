#include "sim/scene/uploads.h"

#include <string.h>

#include "pipeline/memory/image.h"

typedef struct {
    command create;
    GBytes *buffer;
    const picture *picture;
    bool upside_down;
} upload;

struct uploads {
    GArray *list; /* upload; the one with id n is at n - 1 */
    guint sent;
    uint64_t bytes;
    GHashTable *buffers, *textures[2], *shaders; /* to ids; textures by upside_down */
};

uploads *uploads_new(void)
{
    uploads *u = g_new0(uploads, 1);
    u->list = g_array_new(false, false, sizeof(upload));
    u->buffers = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < 2; i++)
        u->textures[i] = g_hash_table_new(NULL, NULL);
    u->shaders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return u;
}

void uploads_free(uploads *u)
{
    g_array_unref(u->list);
    g_hash_table_unref(u->buffers);
    for (int i = 0; i < 2; i++)
        g_hash_table_unref(u->textures[i]);
    g_hash_table_unref(u->shaders);
    g_free(u);
}

uint32_t uploads_count(const uploads *u)
{
    return u->list->len;
}

static resource_id find(GHashTable *ids, const void *source)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(ids, source));
}

uint64_t uploads_bytes(const uploads *u)
{
    return u->bytes;
}

static uint64_t bytes_of(const command *create)
{
    if (create->kind == COMMAND_CREATE_IMAGE)
        return 4 * image_layout(&create->create_image).pixel_count;
    return create->kind == COMMAND_CREATE_BUFFER ? create->create_buffer.bytes : 0;
}

static resource_id add(uploads *u, upload entry)
{
    u->bytes += bytes_of(&entry.create);
    g_array_append_val(u->list, entry);
    return u->list->len;
}

static upload *upload_of(uploads *u, resource_id id)
{
    return &g_array_index(u->list, upload, id - 1);
}

resource_id uploads_target(uploads *u, image_format format, uint32_t width, uint32_t height)
{
    const create_image_command image = {u->list->len + 1, format, width, height, .levels = 1};
    return add(u, (upload){.create = {COMMAND_CREATE_IMAGE, .create_image = image}});
}

resource_id uploads_buffer(uploads *u, GBytes *buffer)
{
    resource_id id = find(u->buffers, buffer);
    if (id)
        return id;
    const create_buffer_command create = {u->list->len + 1, g_bytes_get_size(buffer)};
    id = add(u, (upload){{COMMAND_CREATE_BUFFER, .create_buffer = create}, .buffer = buffer});
    g_hash_table_insert(u->buffers, buffer, GUINT_TO_POINTER(id));
    return id;
}

resource_id uploads_texture(uploads *u, const picture *p, bool upside_down, bool mipmapped)
{
    resource_id id = find(u->textures[upside_down], p);
    if (!id) {
        id = uploads_target(u, FORMAT_RGBA8, p->width, p->height);
        upload_of(u, id)->picture = p;
        upload_of(u, id)->upside_down = upside_down;
        g_hash_table_insert(u->textures[upside_down], (void *)p, GUINT_TO_POINTER(id));
    }
    command *create = &upload_of(u, id)->create;
    if (mipmapped && create->create_image.levels == 1) {
        u->bytes -= bytes_of(create);
        create->create_image.levels = g_bit_storage(MAX(p->width, p->height));
        u->bytes += bytes_of(create);
    }
    return id;
}

resource_id uploads_shader(uploads *u, const char *text)
{
    resource_id id = find(u->shaders, text);
    if (id)
        return id;
    char *copy = g_strdup(text);
    const create_shader_command create = {u->list->len + 1, copy};
    id = add(u, (upload){.create = {COMMAND_CREATE_SHADER, .create_shader = create}});
    g_hash_table_insert(u->shaders, copy, GUINT_TO_POINTER(id));
    return id;
}

bool uploads_fill_pictures(const uploads *u, GError **error)
{
    for (guint i = 0; i < u->list->len; i++) {
        const picture *p = g_array_index(u->list, upload, i).picture;
        if (p && !picture_fill(p, error))
            return false;
    }
    return true;
}

static picture *turned_over(const picture *p)
{
    picture *result = picture_new(p->width, p->height);
    const size_t row_bytes = (size_t)p->width * 4;
    for (uint32_t y = 0; y < p->height; y++)
        memcpy(result->pixels + y * row_bytes, p->pixels + (p->height - 1 - y) * row_bytes,
               row_bytes);
    return result;
}

static bool send_levels(const upload *texture, command_sink sink, void *context)
{
    const create_image_command *image = &texture->create.create_image;
    g_autoptr(picture) made = texture->upside_down ? turned_over(texture->picture) : NULL;
    const picture *source = made ? made : texture->picture;
    for (uint32_t level = 0; level < image->levels; level++) {
        if (level > 0) {
            picture *half = picture_halve(source);
            g_clear_pointer(&made, picture_free);
            source = made = half;
        }
        const write_image_command write = {image->id, level, .pixels = source->pixels};
        if (!sink(context, &(command){COMMAND_WRITE_IMAGE, .write_image = write}))
            return false;
    }
    return true;
}

static bool send_contents(const upload *entry, command_sink sink, void *context)
{
    if (!entry->buffer)
        return !entry->picture || send_levels(entry, sink, context);
    const write_buffer_command write = {.id = entry->create.create_buffer.id,
                                        .bytes = entry->create.create_buffer.bytes,
                                        .data = g_bytes_get_data(entry->buffer, NULL)};
    return sink(context, &(command){COMMAND_WRITE_BUFFER, .write_buffer = write});
}

bool uploads_send(uploads *u, command_sink sink, void *context)
{
    for (; u->sent < u->list->len; u->sent++) {
        const upload *entry = &g_array_index(u->list, upload, u->sent);
        if (!sink(context, &entry->create) || !send_contents(entry, sink, context))
            return false;
    }
    return true;
}

void uploads_rewind(uploads *u)
{
    u->sent = 0;
}
