/* A shader's texture requests, on their way through the whole GPU. */
#include "tests/gpu/rig.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE };

/* One reference runs from 0 to 1 along the rows, one down the columns, and the texel is a half. */
Test(sampling, each_shadow_request_has_its_own_projected_reference)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    const resource_id image = rig_image(r, FORMAT_Z24S8, 1, 1, 1);
    rig_submit(
        r, (command){COMMAND_WRITE_IMAGE, .write_image = {image, .pixels = &(uint32_t){1 << 23}}});
    r->state.textures[0] = (texture_binding){
        image, .encoding = TEXEL_DEPTH, .sampler = {.compares = true, .compare = COMPARE_LESS}};
    r->constants[0][0] = 4;
    rig_fragment_shader(r, "MUL TEMP[0], IN[0].yyxw, CONST[0].x\n"
                           "TXP OUT[0].x, TEMP[0], SAMP[0], SHADOW2D\n"
                           "TXP OUT[0].y, TEMP[0].zzxw, SAMP[0], SHADOW2D");
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    for (uint32_t i = 0; i < PIXELS; i++)
        cr_assert_eq(r->pixels[i], (i % SIDE < SIDE / 2 ? 0xFF : 0) | (i < PIXELS / 2 ? 0xFF00 : 0),
                     "pixel %u", i);
}

static uint64_t cycles_with_a_late(char coordinate)
{
    g_autoptr(rig) r = rig_create("shader.latency=100", 2, 2);
    g_autofree char *body = g_strdup_printf("MOV TEMP[0], IN[0].w\nADD TEMP[0].%c, IN[0].w, "
                                            "IN[0].w\nTEX OUT[0], TEMP[0], SAMP[0], CUBE",
                                            coordinate);
    rig_fragment_shader(r, body);
    rig_fill(r, 0, 1);
    rig_end_frame(r);
    return r->draw.cycles;
}

Test(sampling, a_request_waits_for_its_third_coordinate_as_for_its_first)
{
    cr_assert_eq(cycles_with_a_late('z'), cycles_with_a_late('x'));
}

Test(sampling, a_texel_is_fetched_again_only_once_it_has_been_drawn_to)
{
    g_autoptr(rig) r = rig_create("shader.cores=1", SIDE, SIDE);
    const framebuffer_state picture = r->state.framebuffer;
    const framebuffer_state texture = {.color = rig_image(r, FORMAT_RGBA8, 1, 1, 1)};
    r->state.textures[0].image = texture.color;
    for (int i = 0; i < 5; i++) {
        r->state.framebuffer = i == 2 ? texture : picture;
        rig_fragment_shader(r, i == 2 ? "" : TEXTURE_SHADER);
        rig_fill(r, 0, 1);
    }
    rig_end_frame(r);
    cr_assert_eq(rig_counter(r, "texture0", "cache_misses"), 2);
}
