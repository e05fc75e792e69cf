/* The values of each enum, in the order that numbers them in a trace. A new one goes last, and the
 * first is the one that C calls 0. */
#pragma once

/* clang-format off */
#define FORMATS(X) X(FORMAT_RGBA8) X(FORMAT_Z24S8)
#define SHAPES(X) X(IMAGE_2D) X(IMAGE_3D) X(IMAGE_CUBE)
#define PRIMITIVES(X)                                                                              \
    X(TOPOLOGY_POINTS) X(TOPOLOGY_LINES) X(TOPOLOGY_LINE_LOOP) X(TOPOLOGY_LINE_STRIP)              \
    X(TOPOLOGY_TRIANGLES) X(TOPOLOGY_TRIANGLE_STRIP) X(TOPOLOGY_TRIANGLE_FAN)                      \
    X(TOPOLOGY_QUADS) X(TOPOLOGY_QUAD_STRIP) X(TOPOLOGY_POLYGON)
#define COMPONENTS(X)                                                                              \
    X(COMPONENT_F32) X(COMPONENT_U8) X(COMPONENT_I8) X(COMPONENT_U16) X(COMPONENT_I16)             \
    X(COMPONENT_U32) X(COMPONENT_I32) X(COMPONENT_F16) X(COMPONENT_F64) X(COMPONENT_FIXED)
#define CULLINGS(X) X(CULL_NONE) X(CULL_FRONT) X(CULL_BACK) X(CULL_BOTH)
#define FILLINGS(X) X(FILL_SOLID) X(FILL_WIREFRAME) X(FILL_POINTS)
#define RELATIONS(X)                                                                               \
    X(COMPARE_NEVER) X(COMPARE_LESS) X(COMPARE_EQUAL) X(COMPARE_LEQUAL) X(COMPARE_GREATER)         \
    X(COMPARE_NOTEQUAL) X(COMPARE_GEQUAL) X(COMPARE_ALWAYS)
#define STENCIL_OPERATIONS(X)                                                                      \
    X(STENCIL_KEEP) X(STENCIL_ZERO) X(STENCIL_REPLACE) X(STENCIL_INCREMENT) X(STENCIL_DECREMENT)   \
    X(STENCIL_INCREMENT_WRAP) X(STENCIL_DECREMENT_WRAP) X(STENCIL_INVERT)
#define BLEND_FACTORS(X)                                                                           \
    X(BLEND_ZERO) X(BLEND_ONE) X(BLEND_SRC_COLOR) X(BLEND_ONE_MINUS_SRC_COLOR) X(BLEND_SRC_ALPHA)  \
    X(BLEND_ONE_MINUS_SRC_ALPHA) X(BLEND_DST_COLOR) X(BLEND_ONE_MINUS_DST_COLOR)                   \
    X(BLEND_DST_ALPHA) X(BLEND_ONE_MINUS_DST_ALPHA) X(BLEND_CONSTANT_COLOR)                        \
    X(BLEND_ONE_MINUS_CONSTANT_COLOR) X(BLEND_CONSTANT_ALPHA) X(BLEND_ONE_MINUS_CONSTANT_ALPHA)    \
    X(BLEND_SRC_ALPHA_SATURATE)
#define BLEND_OPERATIONS(X)                                                                        \
    X(BLEND_ADD) X(BLEND_SUBTRACT) X(BLEND_REVERSE_SUBTRACT) X(BLEND_MIN) X(BLEND_MAX)
#define WRAP_MODES(X)                                                                              \
    X(WRAP_REPEAT) X(WRAP_CLAMP_TO_EDGE) X(WRAP_MIRRORED_REPEAT) X(WRAP_CLAMP_TO_BORDER)           \
    X(WRAP_CLAMP)
#define TEXEL_FILTERS(X) X(FILTER_NEAREST) X(FILTER_LINEAR)
#define MIP_FILTERS(X) X(MIP_NONE) X(MIP_NEAREST) X(MIP_LINEAR)
#define ENCODINGS(X) X(TEXEL_UNORM) X(TEXEL_SRGB) X(TEXEL_DEPTH)
#define CHANNEL_SOURCES(X)                                                                         \
    X(SWIZZLE_SAME) X(SWIZZLE_R) X(SWIZZLE_G) X(SWIZZLE_B) X(SWIZZLE_A) X(SWIZZLE_ZERO)            \
    X(SWIZZLE_ONE)

#define CHOICE_TYPES(X)                                                                            \
    X(image_format, FORMATS) X(image_shape, SHAPES) X(topology, PRIMITIVES)                        \
    X(component_type, COMPONENTS) X(cull_mode, CULLINGS) X(fill_mode, FILLINGS)                    \
    X(compare_function, RELATIONS) X(stencil_operation, STENCIL_OPERATIONS) X(blend_factor, BLEND_FACTORS)\
    X(blend_operation, BLEND_OPERATIONS) X(wrap_mode, WRAP_MODES) X(texel_filter, TEXEL_FILTERS)   \
    X(mip_filter, MIP_FILTERS) X(texel_encoding, ENCODINGS) X(channel_source, CHANNEL_SOURCES)
/* clang-format on */
