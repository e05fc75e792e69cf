/* The format's tables against the C structs, and against the format's description. */
#include <criterion/criterion.h>

#include "sim/trace/choices.h"
#include "sim/trace/fields.h"
#include "sim/trace/format.h"
#include "tests/support/scratch.h"

TestSuite(fields, .init = scratch_enter, .fini = scratch_leave, .timeout = 60);

#if __has_builtin(__builtin_clear_padding)

/* Each byte that has a number loses its mark, and none may have two. */
static void erase_numbered(const field_table *table, uint8_t *base)
{
    for (uint32_t number = 1; number < table->limit; number++) {
        const field *f = &table->fields[number];
        cr_assert(f->name && f->count >= 1 && f->count <= 256);
        for (size_t i = 0; f->type == FIELD_GROUP && i < f->count; i++)
            erase_numbered(f->group, base + f->offset + i * f->size);
        if (f->type == FIELD_GROUP || f->type == FIELD_STRING)
            continue;
        cr_assert_leq(f->size, 4, "%s is wider than a word", f->name);
        for (size_t i = 0; i < (size_t)f->count * f->size; i++)
            cr_expect(base[f->offset + i], "%s is padding, or has two numbers", f->name);
        memset(base + f->offset, 0, (size_t)f->count * f->size);
    }
}

static void expect_erased(const char *name, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        cr_assert_eq(((const uint8_t *)bytes)[i], 0, "byte %zu of %s has no number", i, name);
}

/* Part by part, since GCC 12 loses its place in an array of structs. */
static void clear_state_padding(draw_state *s)
{
    for (int i = 0; i < MAX_VERTEX_ELEMENTS; i++)
        __builtin_clear_padding(&s->elements[i]);
    for (int i = 0; i < MAX_TEXTURES; i++) {
        __builtin_clear_padding(&s->textures[i]);
        __builtin_clear_padding(&s->vertex_textures[i]);
    }
    __builtin_clear_padding(&s->rasterizer);
    __builtin_clear_padding(&s->varyings);
    __builtin_clear_padding(&s->stipple);
    __builtin_clear_padding(&s->alpha_test);
    __builtin_clear_padding(&s->depth_stencil);
    __builtin_clear_padding(&s->blend);
}

/* The arguments after `member` clear what travels as a string, or not at all. */
#define EXPECT_NUMBERED(kind, member, ...)                                                  \
    do {                                                                                    \
        memset(&r, 0xFF, sizeof r);                                                         \
        __builtin_clear_padding(&r.command.member);                                         \
        clear_state_padding(&r.state);                                                      \
        erase_numbered(record_type_numbered(record_number_of(kind))->table, (uint8_t *)&r); \
        (void)(__VA_ARGS__);                                                                \
        expect_erased(#member, &r.command.member, sizeof r.command.member);                 \
    } while (0)

Test(fields, every_member_of_every_command_has_one_number)
{
    trace_record r;
    command *c = &r.command;
    EXPECT_NUMBERED(COMMAND_CREATE_BUFFER, create_buffer, 0);
    EXPECT_NUMBERED(COMMAND_CREATE_IMAGE, create_image, 0);
    EXPECT_NUMBERED(COMMAND_CREATE_SHADER, create_shader, c->create_shader.text = NULL);
    EXPECT_NUMBERED(COMMAND_CREATE_QUERY, create_query, 0);
    EXPECT_NUMBERED(COMMAND_DESTROY, destroy, 0);
    EXPECT_NUMBERED(COMMAND_WRITE_BUFFER, write_buffer, c->write_buffer.data = NULL,
                    c->write_buffer.bytes = 0);
    EXPECT_NUMBERED(COMMAND_WRITE_IMAGE, write_image, c->write_image.pixels = NULL);
    EXPECT_NUMBERED(COMMAND_READ_BUFFER, read_buffer, c->read_buffer.data = NULL);
    EXPECT_NUMBERED(COMMAND_READ_IMAGE, read_image, c->read_image.pixels = NULL);
    EXPECT_NUMBERED(COMMAND_READ_QUERY, read_query, c->read_query.samples = NULL);
    EXPECT_NUMBERED(COMMAND_CLEAR, clear, 0);
    EXPECT_NUMBERED(COMMAND_END_FRAME, end_frame, 0);
    EXPECT_NUMBERED(COMMAND_DRAW, draw, c->draw.label = NULL, c->draw.state = NULL,
                    memset(&c->draw.vertex_constants, 0, sizeof(constant_block)),
                    memset(&c->draw.fragment_constants, 0, sizeof(constant_block)));
    expect_erased("draw_state", &r.state, sizeof r.state);
}

#endif

static const char *manual(void)
{
    char *text = NULL;
    cr_assert(g_file_get_contents(SOURCE_DIR "/docs/traces.md", &text, NULL, NULL));
    return scratch_keep(text, g_free);
}

static void expect_row(const char *text, const char *start, const field_table *table)
{
    g_autoptr(GString) row = g_string_new(start);
    for (uint32_t number = 1; number < table->limit; number++) {
        const field *f = &table->fields[number];
        g_string_append_printf(row, "%s %u `%s`", number > 1 ? "," : "", number, field_name(f));
        g_string_append(row, f->type == FIELD_FLAG     ? " flag"
                             : f->type == FIELD_STRING ? " string"
                             : f->type != FIELD_NUMBER ? " [a-z_]+"
                             : f->size == 4            ? " ?[fi]?"
                                                       : scratch_format(" u%u", 8 * f->size));
        if (f->count > 1)
            g_string_append_printf(row, "\\[%u\\]", f->count);
        if (f->type == FIELD_GROUP)
            expect_row(text, "\\|", f->group);
    }
    cr_expect(g_regex_match_simple(g_string_append(row, " \\|\n")->str, text, 0, 0), "no row %s",
              row->str);
}

static void expect_values(const char *text, const char *type, const char *const *names)
{
    g_autoptr(GString) row = g_string_new(scratch_format("| %s |", type));
    for (size_t i = 0; names[i]; i++)
        g_string_append_printf(row, "%s %zu %s", i ? "," : "", i, strchr(names[i], '_') + 1);
    g_string_ascii_down(g_string_append(row, " |\n"));
    cr_expect(strstr(text, row->str), "no row %s", row->str);
}

Test(fields, the_manual_gives_the_same_numbers)
{
    const char *text = manual();
    cr_expect(strstr(text, scratch_format("The format, version %d\n", RTRACE_VERSION)));
    const record_type *type;
    for (uint32_t number = 1; (type = record_type_numbered(number)); number++)
        expect_row(text, scratch_format("\\| %u \\| `%s` \\|", number, type->name), type->table);
#define NAME(value) #value,
#define EXPECT_VALUES(type, LIST) \
    expect_values(text, #type, (const char *const[]){LIST(NAME) NULL});
    CHOICE_TYPES(EXPECT_VALUES)
}

/* A field that a record leaves out is 0 both in the file and in C. */
Test(fields, the_first_value_of_each_choice_is_zero)
{
#define VALUE(value) value,
#define EXPECT_ZERO_FIRST(type, LIST) cr_expect_eq(((const int[]){LIST(VALUE)})[0], 0, #type);
    CHOICE_TYPES(EXPECT_ZERO_FIRST)
}
