#include "tests/gpu/medley_images.h"

#include "pipeline/memory/image.h"
#include "tests/gpu/medley.h"

enum { MOST_PIXELS = 128 * 128 };

static const create_image_command SHAPES[MEDLEY_IMAGES] = {
    [MEDLEY_PICTURE] = {0, FORMAT_RGBA8, MEDLEY_WIDTH, MEDLEY_HEIGHT, .levels = 1},
    [MEDLEY_DEPTH] = {0, FORMAT_Z24S8, MEDLEY_WIDTH, MEDLEY_HEIGHT, .levels = 1},
    [MEDLEY_SHADOW] = {0, FORMAT_Z24S8, 110, 120, .levels = 2},
    [MEDLEY_NOISE] = {0, FORMAT_RGBA8, 128, 128, .levels = 8},
    [MEDLEY_CUBE] = {0, FORMAT_RGBA8, 52, 52, 3, .shape = IMAGE_CUBE},
    [MEDLEY_VOLUME] = {0, FORMAT_RGBA8, 70, 57, 3, IMAGE_3D, 4},
};

medley_images medley_images_create(rig *r, GRand *random)
{
    medley_images images = {{r->state.framebuffer.color, r->state.framebuffer.depth}, rig_query(r)};
    uint32_t texels[MOST_PIXELS + MAX_IMAGE_LEVELS];
    for (size_t i = 0; i < G_N_ELEMENTS(texels); i++)
        texels[i] = g_rand_int(random);
    for (int i = MEDLEY_SHADOW; i < MEDLEY_IMAGES; i++) {
        const resource_id id = images.ids[i] = rig_shaped_image(r, SHAPES[i]);
        for (uint32_t level = 0; level < SHAPES[i].levels; level++)
            rig_submit(r, (command){COMMAND_WRITE_IMAGE,
                                    .write_image = {id, level, .pixels = texels + level}});
    }
    return images;
}

static image_slice random_slice(int image, GRand *random)
{
    const tiled_image layout = image_layout(&SHAPES[image]);
    const uint32_t level = PICK(MIN(layout.level_count, 2));
    return (image_slice){level, PICK(layout.levels[level].layers)};
}

static sampler_state random_sampler(GRand *random)
{
    sampler_state sampler = {.compares = true, .compare = COMPARE_LESS, .border = {0.5F, 1, 0, 1}};
    sampler.wrap_u = sampler.wrap_w = PICK(5);
    sampler.minify = sampler.magnify = PICK(2);
    sampler.mip = PICK(3);
    return sampler;
}

void medley_images_bind(rig *r, const medley_images *images, GRand *random)
{
    const int color = ONE_IN(3) ? PICK(MEDLEY_IMAGES) : MEDLEY_PICTURE;
    const int depth = ONE_IN(4) ? MEDLEY_SHADOW : MEDLEY_DEPTH;
    framebuffer_state *targets = &r->state.framebuffer;
    targets->color = images->ids[color];
    targets->depth = images->ids[depth];
    targets->color_slice = random_slice(color, random);
    targets->depth_slice = random_slice(depth, random);
    if (color == depth && targets->color_slice.level == targets->depth_slice.level)
        targets->depth = 0;

    const int sampled = ONE_IN(3) ? MEDLEY_NOISE : PICK(MEDLEY_IMAGES);
    texture_binding *texture = &r->state.textures[0];
    texture->image = images->ids[sampled];
    texture->first_level = (uint8_t)random_slice(sampled, random).level;
    texture->encoding = ONE_IN(2) ? TEXEL_UNORM : PICK(3);
    texture->sampler = random_sampler(random);
    r->state.query = ONE_IN(4) ? images->query : 0;
}

void medley_images_end_frame(rig *r, const medley_images *images)
{
    r->state.framebuffer = (framebuffer_state){.color = images->ids[MEDLEY_PICTURE],
                                               .depth = images->ids[MEDLEY_DEPTH]};
    r->unseen_hash = (uint32_t)rig_read_query(r, images->query);
    rig_end_frame(r);
    uint32_t pixels[MOST_PIXELS] = {0};
    for (int i = MEDLEY_DEPTH; i < MEDLEY_IMAGES; i++) {
        for (uint32_t level = 0; level < MIN(SHAPES[i].levels, 2); level++) {
            rig_submit(r, (command){COMMAND_READ_IMAGE,
                                    .read_image = {images->ids[i], level, .pixels = pixels}});
            for (size_t j = 0; j < MOST_PIXELS; j++)
                r->unseen_hash = r->unseen_hash * 31 + pixels[j];
        }
    }
}
