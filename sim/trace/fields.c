/* Users keep their traces, so no number here may ever change its meaning. A new field takes the
 * next number and does nothing at 0, and RTRACE_VERSION rises. */
#include "sim/trace/fields.h"

#include "sim/trace/choices.h"
#include "sim/trace/format.h"

/* The switch makes the compiler name any value that a list lacks. */
#define CHOICE_VALUE(value) value,
#define CHOICE_CASE(value) case value:
#define CHOICES(type, LIST)                                       \
    G_GNUC_UNUSED static void type##_is_listed(type value)        \
    {                                                             \
        switch (value) {                                          \
            LIST(CHOICE_CASE) break;                              \
        }                                                         \
    }                                                             \
    static const uint32_t type##_values[] = {LIST(CHOICE_VALUE)}; \
    static const choice_list type##_choices = {type##_values, G_N_ELEMENTS(type##_values)};

/* clang-format off */
CHOICE_TYPES(CHOICES)

/* A row is a number and a member of the struct T, which each table names for itself. */
#define MEMBER(m) (((T *)0)->m)
#define ROW(number, m, kind, bytes, ...)                                                           \
    [number] = {#m, kind, offsetof(T, m), bytes, sizeof(__typeof__(MEMBER(m))[1]) / (bytes),       \
                {__VA_ARGS__}}
#define VALUE(number, m)                                                                           \
    ROW(number, m, _Generic(MEMBER(m), bool: FIELD_FLAG, default: FIELD_NUMBER), sizeof MEMBER(m), 0)
#define WORDS(number, m) ROW(number, m, FIELD_NUMBER, 4, 0)
#define CHOICE(number, m, type) ROW(number, m, FIELD_CHOICE, sizeof MEMBER(m), &type##_choices)
#define GROUP(number, m, type) ROW(number, m, FIELD_GROUP, sizeof(type), .group = &type##_table)
#define STRING(number, name, index, most)                                                          \
    [number] = {name, FIELD_STRING, offsetof(T, strings[index]), sizeof(byte_string), 1,           \
                {.most_bytes = (most)}}
#define NAMED_TABLE(name, ...)                                                                     \
    static const field name##_fields[] = {__VA_ARGS__};                                            \
    static const field_table name##_table = {name##_fields, G_N_ELEMENTS(name##_fields)}
#define TABLE_OF(type, ...) NAMED_TABLE(type, __VA_ARGS__)
#define TABLE(...) TABLE_OF(T, __VA_ARGS__)

#define T image_slice
TABLE(VALUE(1, level), VALUE(2, layer));
#undef T
#define T image_box
TABLE(VALUE(1, x), VALUE(2, y), VALUE(3, layer), VALUE(4, width), VALUE(5, height),
      VALUE(6, layers));
#undef T
#define T framebuffer_state
TABLE(VALUE(1, color), VALUE(2, depth), GROUP(3, color_slice, image_slice),
      GROUP(4, depth_slice, image_slice));
#undef T
#define T vertex_element
TABLE(VALUE(1, buffer), VALUE(2, offset), VALUE(3, stride), CHOICE(4, format.type, component_type),
      VALUE(5, format.components), VALUE(6, format.normalized), VALUE(7, format.bgra));
#undef T
#define T sampler_state
TABLE(CHOICE(1, wrap_u, wrap_mode), CHOICE(2, wrap_v, wrap_mode), CHOICE(3, wrap_w, wrap_mode),
      CHOICE(4, minify, texel_filter), CHOICE(5, magnify, texel_filter), CHOICE(6, mip, mip_filter),
      VALUE(7, lod_bias), VALUE(8, clamps_lod), VALUE(9, min_lod), VALUE(10, max_lod),
      WORDS(11, border), VALUE(12, compares), CHOICE(13, compare, compare_function));
#undef T
#define T texture_binding
TABLE(VALUE(1, image), VALUE(2, first_level), VALUE(3, level_count),
      CHOICE(4, encoding, texel_encoding),
      ROW(5, swizzle, FIELD_CHOICE, 1, &channel_source_choices), GROUP(6, sampler, sampler_state));
#undef T
#define T viewport_state
TABLE(WORDS(1, scale), WORDS(2, translate));
#undef T
#define T rasterizer_state
TABLE(CHOICE(1, cull, cull_mode), CHOICE(2, fill_front, fill_mode), CHOICE(3, fill_back, fill_mode),
      VALUE(4, front_ccw), VALUE(5, clip_half_z), VALUE(6, bottom_edge_rule),
      VALUE(7, provoking_first), VALUE(8, scissor_enabled), VALUE(9, scissor.x0),
      VALUE(10, scissor.y0), VALUE(11, scissor.x1), VALUE(12, scissor.y1), VALUE(13, line_width),
      VALUE(14, point_size), VALUE(15, ignores_psize), VALUE(16, offset_scale),
      VALUE(17, offset_units), VALUE(18, modes_without_offset), VALUE(19, user_plane_mask),
      WORDS(20, user_planes), VALUE(21, half_open_lines), VALUE(22, whole_points),
      VALUE(23, smooth_modes));
#undef T
#define T varying_state
TABLE(VALUE(1, flat_colors), VALUE(2, two_sided), VALUE(3, sprite_inputs), VALUE(4, sprite_t_up));
#undef T
#define T stipple_state
TABLE(VALUE(1, polygons), WORDS(2, rows), VALUE(3, lines), VALUE(4, line_pattern),
      VALUE(5, line_repeat));
#undef T
#define T alpha_test_state
TABLE(VALUE(1, enabled), CHOICE(2, function, compare_function), VALUE(3, reference));
#undef T
#define T stencil_face
TABLE(CHOICE(1, function, compare_function), CHOICE(2, fail, stencil_operation),
      CHOICE(3, depth_fail, stencil_operation), CHOICE(4, pass, stencil_operation),
      VALUE(5, reference), VALUE(6, read_mask), VALUE(7, write_mask));
#undef T
#define T depth_stencil_state
TABLE(VALUE(1, depth_test), VALUE(2, depth_write), CHOICE(3, depth_function, compare_function),
      VALUE(4, stencil_test), GROUP(5, front, stencil_face), GROUP(6, back, stencil_face));
#undef T
#define T blend_equation
TABLE(CHOICE(1, operation, blend_operation), CHOICE(2, source, blend_factor),
      CHOICE(3, destination, blend_factor));
#undef T
#define T blend_state
TABLE(VALUE(1, enabled), GROUP(2, rgb, blend_equation), GROUP(3, alpha, blend_equation),
      WORDS(4, constant), VALUE(5, write_mask), VALUE(6, logic_enabled), VALUE(7, logic_table));
#undef T
#define T draw_state
TABLE(GROUP(1, framebuffer, framebuffer_state), VALUE(2, vertex_shader), VALUE(3, fragment_shader),
      GROUP(4, elements, vertex_element), GROUP(5, textures, texture_binding),
      GROUP(6, vertex_textures, texture_binding), GROUP(7, viewport, viewport_state),
      GROUP(8, rasterizer, rasterizer_state), GROUP(9, varyings, varying_state),
      GROUP(10, stipple, stipple_state), GROUP(11, alpha_test, alpha_test_state),
      GROUP(12, depth_stencil, depth_stencil_state), GROUP(13, blend, blend_state),
      VALUE(14, query));
#undef T

#define T trace_record
NAMED_TABLE(create_buffer, VALUE(1, command.create_buffer.id),
            VALUE(2, command.create_buffer.bytes));
NAMED_TABLE(create_image, VALUE(1, command.create_image.id),
            CHOICE(2, command.create_image.format, image_format),
            VALUE(3, command.create_image.width), VALUE(4, command.create_image.height),
            VALUE(5, command.create_image.levels),
            CHOICE(6, command.create_image.shape, image_shape),
            VALUE(7, command.create_image.depth));
NAMED_TABLE(create_shader, VALUE(1, command.create_shader.id),
            STRING(2, "text", STRING_DATA, MAX_SHADER_BYTES));
NAMED_TABLE(create_query, [1] = {"id", FIELD_NUMBER, offsetof(T, command.create_query), 4, 1, {0}});
NAMED_TABLE(destroy, [1] = {"id", FIELD_NUMBER, offsetof(T, command.destroy), 4, 1, {0}});
NAMED_TABLE(write_buffer, VALUE(1, command.write_buffer.id), VALUE(2, command.write_buffer.offset),
            STRING(3, "data", STRING_DATA, MAX_WRITE_BYTES));
NAMED_TABLE(write_image, VALUE(1, command.write_image.id), VALUE(2, command.write_image.level),
            GROUP(3, command.write_image.box, image_box),
            STRING(4, "pixels", STRING_DATA, MAX_WRITE_BYTES));
NAMED_TABLE(read_buffer, VALUE(1, command.read_buffer.id), VALUE(2, command.read_buffer.offset),
            VALUE(3, command.read_buffer.bytes));
NAMED_TABLE(read_image, VALUE(1, command.read_image.id), VALUE(2, command.read_image.level),
            GROUP(3, command.read_image.box, image_box));
NAMED_TABLE(read_query, VALUE(1, command.read_query.id));
NAMED_TABLE(clear, GROUP(1, command.clear.framebuffer, framebuffer_state),
            VALUE(2, command.clear.planes), WORDS(3, command.clear.color),
            VALUE(4, command.clear.depth), VALUE(5, command.clear.stencil));
NAMED_TABLE(draw, GROUP(1, state, draw_state), CHOICE(2, command.draw.topology, topology),
            VALUE(3, command.draw.first), VALUE(4, command.draw.count),
            VALUE(5, command.draw.index_buffer), VALUE(6, command.draw.index_offset),
            VALUE(7, command.draw.index_bytes), VALUE(8, command.draw.index_bias),
            STRING(9, "vertex_constants", STRING_VERTEX_CONSTANTS, 16 * MAX_CONSTANTS),
            STRING(10, "fragment_constants", STRING_FRAGMENT_CONSTANTS, 16 * MAX_CONSTANTS),
            STRING(11, "label", STRING_DATA, MAX_NAME_BYTES));
NAMED_TABLE(end_frame, VALUE(1, command.end_frame.image),
            GROUP(2, command.end_frame.slice, image_slice), VALUE(3, command.end_frame.bottom_up),
            VALUE(4, command.end_frame.opaque));

#define RECORDS(X)                                                                                 \
    X(1, create_buffer, COMMAND_CREATE_BUFFER) X(2, create_image, COMMAND_CREATE_IMAGE)            \
    X(3, create_shader, COMMAND_CREATE_SHADER) X(4, create_query, COMMAND_CREATE_QUERY)            \
    X(5, destroy, COMMAND_DESTROY)             X(6, write_buffer, COMMAND_WRITE_BUFFER)            \
    X(7, write_image, COMMAND_WRITE_IMAGE)     X(8, read_buffer, COMMAND_READ_BUFFER)              \
    X(9, read_image, COMMAND_READ_IMAGE)       X(10, read_query, COMMAND_READ_QUERY)               \
    X(11, clear, COMMAND_CLEAR)                X(12, draw, COMMAND_DRAW)                           \
    X(13, end_frame, COMMAND_END_FRAME)
/* clang-format on */

#define RECORD_ROW(number, name, kind) [number] = {#name, kind, &name##_table},
#define RECORD_CASE(number, name, kind) \
    case kind:                          \
        return number;

const char *field_name(const field *f)
{
    return g_str_has_prefix(f->name, "command.") ? strrchr(f->name, '.') + 1 : f->name;
}

const record_type *record_type_numbered(uint32_t number)
{
    static const record_type types[] = {RECORDS(RECORD_ROW)};
    return number && number < G_N_ELEMENTS(types) ? &types[number] : NULL;
}

uint32_t record_number_of(command_kind kind)
{
    switch (kind) {
        RECORDS(RECORD_CASE)
    }
    return 0;
}
