/* The base colour of a material, with its texture. */
#include <math.h>

#include "sim/model/gltf/reader.h"
#include "sim/model/mesh.h"

static GBytes *read_image_file(gltf_reader *r, const json_t *image, char **name)
{
    if (!json_object_get(image, "bufferView"))
        return gltf_read_uri(r, image, NO_MATERIALS_HINT, name);
    const gltf_view view = gltf_read_view(r, image);
    return view.buffer ? g_bytes_new_from_bytes(view.buffer, view.offset, view.length) : NULL;
}

static const picture *read_image(gltf_reader *r, gltf_item image)
{
    if (r->images[image.index])
        return r->images[image.index];
    g_autofree char *name = NULL;
    g_autoptr(GBytes) file = read_image_file(r, image.json, &name);
    if (!file)
        return NULL;
    g_autofree char *place = g_strdup_printf("%s: images[%u]%s%s", r->document->path, image.index,
                                             name ? ": " : "", name ? name : "");
    picture *opened = picture_open(file, place, NO_MATERIALS_HINT, &r->document->fault);
    if (opened)
        g_ptr_array_add(r->model->pictures, opened);
    r->images[image.index] = opened;
    return opened;
}

/* In each list of codes, the default comes first. */
static sampler_state read_sampler(gltf_document *d, const json_t *json)
{
    static const uint32_t wraps[] = {
        [WRAP_REPEAT] = 10497, [WRAP_CLAMP_TO_EDGE] = 33071, [WRAP_MIRRORED_REPEAT] = 33648, 0};
    static const uint32_t magnifiers[] = {9729, 9728, 0};
    static const uint32_t minifiers[] = {9987, 9986, 9985, 9984, 9729, 9728, 0};
    static const texel_filter filters[] = {FILTER_LINEAR, FILTER_NEAREST};
    static const mip_filter mips[] = {MIP_LINEAR, MIP_NEAREST, MIP_NONE};
    const int minifier = gltf_code(d, json, "minFilter", minifiers);
    return (sampler_state){
        .wrap_u = (wrap_mode)gltf_code(d, json, "wrapS", wraps),
        .wrap_v = (wrap_mode)gltf_code(d, json, "wrapT", wraps),
        .magnify = filters[gltf_code(d, json, "magFilter", magnifiers)],
        .minify = filters[minifier % 2],
        .mip = mips[minifier / 2],
    };
}

/* KHR_texture_transform: translation * rotation * scale. With v pointing down, the rotation turns
 * coordinates counter-clockwise. */
static void read_uv_transform(gltf_document *d, const json_t *json, float rows[2][3])
{
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    gltf_numbers(d, json, "offset", offset, 2);
    gltf_numbers(d, json, "scale", scale, 2);
    const float angle = gltf_number(d, json, "rotation", 0);
    const float product[2][3] = {{cosf(angle) * scale[0], sinf(angle) * scale[1], offset[0]},
                                 {-sinf(angle) * scale[0], cosf(angle) * scale[1], offset[1]}};
    memcpy(rows, product, sizeof product);
}

static void read_texture(gltf_reader *r, const json_t *info, material *m, uint32_t *uv_set)
{
    gltf_document *d = r->document;
    const json_t *texture = gltf_required_link(d, info, "index", "textures").json;
    const json_t *transform = gltf_extension(d, info, "KHR_texture_transform");
    *uv_set = gltf_integer(d, transform, "texCoord", gltf_integer(d, info, "texCoord", 0));
    if (transform)
        read_uv_transform(d, transform, m->uv_transform);
    m->sampler = read_sampler(d, gltf_link(d, texture, "sampler", "samplers").json);
    const gltf_item image = gltf_required_link(d, texture, "source", "images");
    if (image.json)
        m->texture = read_image(r, image);
}

material gltf_read_material(gltf_reader *r, const json_t *primitive, uint32_t *uv_set)
{
    static const char *const alpha_modes[] = {
        [ALPHA_OPAQUE] = "OPAQUE", [ALPHA_MASK] = "MASK", [ALPHA_BLEND] = "BLEND", NULL};
    gltf_document *d = r->document;
    const json_t *json =
        r->model->with_materials ? gltf_link(d, primitive, "material", "materials").json : NULL;
    material m = material_default();
    m.alpha_mode = (alpha_mode)gltf_word(d, json, "alphaMode", alpha_modes);
    m.alpha_cutoff = gltf_number(d, json, "alphaCutoff", m.alpha_cutoff);
    m.double_sided = gltf_flag(d, json, "doubleSided");
    m.unlit = gltf_extension(d, json, "KHR_materials_unlit") != NULL;

    const json_t *glossy = gltf_extension(d, json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *base = glossy ? glossy : gltf_object(d, json, "pbrMetallicRoughness");
    gltf_numbers(d, base, glossy ? "diffuseFactor" : "baseColorFactor", m.color, 4);
    const json_t *texture = gltf_object(d, base, glossy ? "diffuseTexture" : "baseColorTexture");
    *uv_set = 0;
    if (texture)
        read_texture(r, texture, &m, uv_set);
    return m;
}
