/* Base colours and textures, from assimp's materials. */
#include <assimp/material.h>

#include "sim/model/import/importer.h"
#include "sim/util/file.h"

/* Gives the picture, if there is one, to the model. */
static const picture *keep_texture(importer *im, const char *key, picture *p)
{
    if (p) {
        g_ptr_array_add(im->model->pictures, p);
        g_hash_table_insert(im->textures, g_strdup(key), p);
    }
    return p;
}

const picture *import_texture(importer *im, const char *referrer, size_t line, const char *name)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = file_search_exported(im->model->search, referrer, name, &cause);
    const picture *known = path ? g_hash_table_lookup(im->textures, path) : NULL;
    if (known)
        return known;
    g_autoptr(GBytes) file = path ? file_read(path, &cause) : NULL;
    if (!file) {
        input_error(im->error, referrer, line, "texture: %s" NO_MATERIALS_HINT, cause->message);
        return NULL;
    }
    g_autofree char *place = line ? g_strdup_printf("%s:%zu: texture: %s", referrer, line, path)
                                  : g_strdup_printf("%s: texture: %s", referrer, path);
    return keep_texture(im, path, picture_open(file, place, NO_MATERIALS_HINT, im->error));
}

/* With a height of 0, it is an image file that many bytes wide. */
static picture *open_embedded(const struct aiTexture *from, const char *name, GError **error)
{
    if (from->mHeight == 0) {
        g_autoptr(GBytes) file = g_bytes_new(from->pcData, from->mWidth);
        return picture_open(file, name, NO_MATERIALS_HINT, error);
    }
    if (!picture_check_size(from->mWidth, from->mHeight, name, error))
        return NULL;
    picture *p = picture_new(from->mWidth, from->mHeight);
    for (size_t i = 0; i < (size_t)p->width * p->height; i++) {
        const struct aiTexel texel = from->pcData[i];
        memcpy(p->pixels + 4 * i, (uint8_t[]){texel.r, texel.g, texel.b, texel.a}, 4);
    }
    return p;
}

static const char *last_part(const char *path)
{
    const char *part = path + strlen(path);
    while (part > path && part[-1] != '/' && part[-1] != '\\')
        part--;
    return part;
}

/* An embedded texture goes by "*" and its number, or by the name that its file once had. */
static const picture *find_texture(importer *im, const struct aiScene *source, const char *name)
{
    const unsigned number =
        name[0] == '*' ? (unsigned)g_ascii_strtoull(name + 1, NULL, 10) : source->mNumTextures;
    for (unsigned i = number < source->mNumTextures ? number : 0; i < source->mNumTextures; i++) {
        const struct aiTexture *embedded = source->mTextures[i];
        if (i != number && !g_str_equal(last_part(name), last_part(embedded->mFilename.data)))
            continue;
        g_autofree char *key = g_strdup_printf("*%u", i);
        g_autofree char *place = g_strdup_printf("%s: texture: %s", im->path, name);
        const picture *known = g_hash_table_lookup(im->textures, key);
        return known ? known : keep_texture(im, key, open_embedded(embedded, place, im->error));
    }
    return import_texture(im, im->path, 0, name);
}

static wrap_mode wrap_of(enum aiTextureMapMode mode)
{
    if (mode == aiTextureMapMode_Mirror)
        return WRAP_MIRRORED_REPEAT;
    return mode == aiTextureMapMode_Wrap ? WRAP_REPEAT : WRAP_CLAMP_TO_EDGE;
}

/* Where a file has no material, assimp makes up a grey one, or leaves all four channels 0. */
static bool is_made_up(const struct aiMaterial *from, struct aiColor4D diffuse)
{
    if (diffuse.r == 0 && diffuse.g == 0 && diffuse.b == 0 && diffuse.a == 0)
        return true;
    struct aiString name = {0};
    aiGetMaterialString(from, AI_MATKEY_NAME, &name);
    if (name.length == 0)
        return diffuse.r == 0.6f && diffuse.g == 0.6f && diffuse.b == 0.6f;
    return g_str_equal(name.data, AI_DEFAULT_MATERIAL_NAME) || g_str_equal(name.data, "%%%DEFAULT");
}

/* assimp makes up names for textures that a file lacks, or that Blender computes. */
static bool names_an_image(const char *name)
{
    return *name && !g_str_has_prefix(name, "$texture") && !g_str_has_prefix(name, "Procedural,");
}

bool import_material(importer *im, const struct aiScene *source, const struct aiMaterial *from,
                     material *out, unsigned *uv_set)
{
    *out = material_with_v_up();
    int two_sided = 0;
    aiGetMaterialIntegerArray(from, AI_MATKEY_TWOSIDED, &two_sided, NULL);
    out->double_sided = two_sided;

    /* Writers disagree on which end is opaque, and none means a mesh to be invisible. */
    float opacity = 1;
    aiGetMaterialFloatArray(from, AI_MATKEY_OPACITY, &opacity, NULL);
    if (opacity > 0 && opacity < 1) {
        out->color[3] = opacity;
        out->alpha_mode = ALPHA_BLEND;
    }

    /* In these formats a texture takes the colour's place. */
    struct aiString name = {0};
    enum aiTextureMapMode wraps[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    aiGetMaterialTexture(from, aiTextureType_DIFFUSE, 0, &name, NULL, uv_set, NULL, NULL, wraps,
                         NULL);
    if (names_an_image(name.data)) {
        out->sampler.wrap_u = wrap_of(wraps[0]);
        out->sampler.wrap_v = wrap_of(wraps[1]);
        out->texture = find_texture(im, source, name.data);
        return out->texture != NULL;
    }
    struct aiColor4D diffuse;
    if (aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &diffuse) == aiReturn_SUCCESS &&
        !is_made_up(from, diffuse))
        memcpy(out->color, &diffuse, sizeof(float[3]));
    return true;
}
