#include "sim/model/import/ply_header.h"

static void element_clear(void *element)
{
    g_array_unref(((ply_element *)element)->properties);
}

void ply_header_clear(ply_header *header)
{
    g_clear_pointer(&header->elements, g_array_unref);
    g_clear_pointer(&header->texture, g_free);
}

static bool read_type(const text_reader *t, span word, ply_type *out)
{
    static const char *const names[] = {"char",   "int8",    "uchar",  "uint8",   "short", "int16",
                                        "ushort", "uint16",  "int",    "int32",   "uint",  "uint32",
                                        "float",  "float32", "double", "float64", NULL};
    static const ply_type types[] = {{1, PLY_SIGNED},   {1, PLY_UNSIGNED}, {2, PLY_SIGNED},
                                     {2, PLY_UNSIGNED}, {4, PLY_SIGNED},   {4, PLY_UNSIGNED},
                                     {4, PLY_FLOAT},    {8, PLY_FLOAT}};
    const int index = text_keyword(t, word, "type", names);
    if (index >= 0)
        *out = types[index / 2];
    return index >= 0;
}

static bool read_property(text_reader *t, GArray *elements)
{
    if (elements->len == 0)
        return TEXT_FAIL(t, "a property comes before any element");
    ply_property property = {0};
    span word = text_word(t);
    if (span_is(word, "list")) {
        if (!read_type(t, text_word(t), &property.count_type))
            return false;
        word = text_word(t);
    }
    if (!read_type(t, word, &property.type))
        return false;
    property.name = text_word(t);
    g_array_append_val(g_array_index(elements, ply_element, elements->len - 1).properties,
                       property);
    return !span_is_empty(property.name) || TEXT_FAIL(t, "the property has no name");
}

static bool read_element(text_reader *t, GArray *elements)
{
    const span name = text_word(t);
    int64_t count = 0;
    if (!span_integer(text_word(t), &count) || count < 0 || count > INT32_MAX)
        return TEXT_FAIL(t, "an element takes a name, and a count from 0 to %d", INT32_MAX);
    const ply_element element = {name, (uint32_t)count,
                                 g_array_new(false, false, sizeof(ply_property))};
    g_array_append_val(elements, element);
    return true;
}

static bool read_format(text_reader *t, ply_header *header)
{
    static const char *const encodings[] = {[PLY_TEXT] = "ascii",
                                            [PLY_LITTLE_ENDIAN] = "binary_little_endian",
                                            [PLY_BIG_ENDIAN] = "binary_big_endian",
                                            NULL};
    const int encoding = text_keyword(t, text_word(t), "format", encodings);
    header->encoding = (ply_encoding)encoding;
    return encoding >= 0;
}

/* MeshLab names textures in comments. */
static bool read_comment(text_reader *t, ply_header *header)
{
    if (!span_is(text_word(t), "TextureFile"))
        return true;
    if (header->texture)
        return TEXT_FAIL(t, "a PLY file with several textures is not read; export it as OBJ");
    header->texture = text_name(t);
    header->texture_line = t->line_number;
    return true;
}

static bool read_line(text_reader *t, span word, ply_header *header)
{
    enum { FORMAT, ELEMENT, PROPERTY, COMMENT };
    /* Old Blenders wrote "Created by" without "comment". */
    static const char *const keywords[] = {"format",   "element", "property",   "comment",
                                           "obj_info", "Created", "end_header", NULL};
    switch (text_keyword(t, word, "header keyword", keywords)) {
    case -1:
        return false;
    case FORMAT:
        return read_format(t, header);
    case ELEMENT:
        return read_element(t, header->elements);
    case PROPERTY:
        return read_property(t, header->elements);
    case COMMENT:
        return read_comment(t, header);
    default:
        return true;
    }
}

bool ply_header_read(text_reader *t, ply_header *header)
{
    *header = (ply_header){.elements = g_array_new(false, false, sizeof(ply_element))};
    g_array_set_clear_func(header->elements, element_clear);
    if (!text_next_line(t) || !span_is(text_word(t), "ply"))
        return TEXT_FAIL(t, "expected 'ply', in ASCII or UTF-8, to begin the file");
    while (text_next_line(t)) {
        const span word = text_word(t);
        if (span_is(word, "end_header"))
            return true;
        if (!read_line(t, word, header))
            return false;
    }
    return TEXT_FAIL(t, "the file is cut short: it ends before 'end_header'");
}

const ply_element *ply_find_element(const ply_header *header, const char *name)
{
    for (guint i = 0; i < header->elements->len; i++) {
        const ply_element *element = &g_array_index(header->elements, ply_element, i);
        if (element->count && span_is(element->name, name))
            return element;
    }
    return NULL;
}

const ply_property *ply_find_property(const ply_element *element, const char *name)
{
    for (guint i = 0; element && i < element->properties->len; i++) {
        const ply_property *property = &g_array_index(element->properties, ply_property, i);
        if (span_is(property->name, name))
            return property;
    }
    return NULL;
}
