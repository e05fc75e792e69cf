#include "sim/capture/wire/caps.h"

#include "sim/capture/wire/formats.h"
#include "sim/capture/wire/protocol.h"

const char hidden_extensions[] =
    /* The GPU has no instancing, timers, packed vertices or float textures. */
    "-GL_ARB_draw_instanced -GL_ARB_instanced_arrays "
    "-GL_ARB_timer_query -GL_EXT_timer_query -GL_EXT_disjoint_timer_query "
    "-GL_ARB_vertex_type_2_10_10_10_rev "
    "-GL_OES_texture_float_linear -GL_OES_texture_half_float_linear "
    /* These need GLSL 1.30. */
    "-GL_ARB_texture_query_levels -GL_ARB_shader_bit_encoding -GL_ARB_shading_language_420pack "
    "-GL_ARB_shading_language_packing -GL_EXT_shader_integer_mix "
    "-GL_MESA_shader_integer_functions";

/* The words of the caps that are not 0. Version 1 is the start of version 2. */
enum {
    CAP_VERSION = 0,
    CAP_SAMPLED_FORMATS = 1,
    CAP_RENDERED_FORMATS = 17,
    CAP_FEATURES = 65,
    CAP_GLSL_LEVEL = 66,
    CAP_RENDER_TARGETS = 70,
    CAP_TOPOLOGIES = 72,
    CAP_UNIFORM_BLOCKS = 74,
    CAP_VIEWPORTS = 75,
    VERSION_1_WORDS = 77,
    CAP_SIZE_RANGES = 77, /* of points and of lines, each aliased and smooth */
    CAP_LOD_BIAS = 85,
    CAP_VERTEX_OUTPUTS = 88,
    CAP_VERTEX_INPUTS = 89,
    CAP_UNIFORM_ALIGNMENT = 96,
    CAP_MORE_FEATURES = 98,
    CAP_2D_SIZE = 121,
    CAP_3D_SIZE = 122,
    CAP_CUBE_SIZE = 123,
    CAP_FEATURE_CHECKS = 139,
    CAP_RENDERER = 174,
    CAP_ANISOTROPY = 190,
    CAP_TEXTURES = 191,
    VERSION_2_WORDS = 192,
};

enum { OCCLUSION_QUERIES = 1 << 11, FRAGMENT_COORD_CONVENTIONS = 1 << 15 };
enum { MIXED_COLOR_FORMATS = 1 << 18, CLIP_HALF_Z = 1 << 27 };

typedef union {
    uint32_t number;
    float real;
} cap;

static void fill_caps(cap *caps)
{
    for (size_t i = 0; i < wire_format_count; i++) {
        const uint32_t word = wire_formats[i].number / 32, bit = wire_formats[i].number % 32;
        caps[CAP_SAMPLED_FORMATS + word].number |= 1U << bit;
        caps[CAP_RENDERED_FORMATS + word].number |= (uint32_t)wire_formats[i].renders << bit;
    }
    for (int range = 0; range < 4; range++) {
        caps[CAP_SIZE_RANGES + 2 * range].real = 1;
        caps[CAP_SIZE_RANGES + 2 * range + 1].real =
            range == 3 ? MAX_SMOOTH_LINE_WIDTH : MAX_POINT_SIZE - 1;
    }
    g_strlcpy((char *)&caps[CAP_RENDERER], "Rastrum", 64);
}

void append_caps(GByteArray *reply, uint32_t version)
{
    cap caps[VERSION_2_WORDS] = {
        [CAP_VERSION] = {version},
        [CAP_FEATURES] = {OCCLUSION_QUERIES | FRAGMENT_COORD_CONVENTIONS},
        /* Programs still see GLSL 1.20. At 120, Mesa applies integer opcodes to float indices. */
        [CAP_GLSL_LEVEL] = {130},
        [CAP_RENDER_TARGETS] = {1},
        [CAP_TOPOLOGIES] = {(2 << TOPOLOGY_POLYGON) - 1},
        [CAP_UNIFORM_BLOCKS] = {1},
        [CAP_VIEWPORTS] = {1},
        [CAP_LOD_BIAS] = {.real = 16},
        [CAP_VERTEX_OUTPUTS] = {32},
        [CAP_VERTEX_INPUTS] = {MAX_VERTEX_ELEMENTS},
        [CAP_UNIFORM_ALIGNMENT] = {16},
        [CAP_MORE_FEATURES] = {MIXED_COLOR_FORMATS | CLIP_HALF_Z},
        [CAP_2D_SIZE] = {MAX_IMAGE_SIZE},
        [CAP_3D_SIZE] = {512},      /* so that the largest */
        [CAP_CUBE_SIZE] = {4096},   /* of each fits in memory */
        [CAP_FEATURE_CHECKS] = {5}, /* the least at which Mesa shows the renderer's name */
        [CAP_ANISOTROPY] = {.real = 1},
        [CAP_TEXTURES] = {MAX_TEXTURES},
    };
    fill_caps(caps);
    const uint32_t bytes = sizeof(cap) * (version == 1 ? VERSION_1_WORDS : VERSION_2_WORDS);
    const uint32_t header[] = {bytes + 1, version};
    g_byte_array_append(reply, (const uint8_t *)header, sizeof header);
    g_byte_array_append(reply, (const uint8_t *)caps, bytes);
}
