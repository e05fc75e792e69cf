/* Parses DCL, IMM and PROPERTY lines. */
#include <string.h>

#include "pipeline/shader/assembler/parser.h"

enum { MAX_SEMANTIC_INDEX = 255 };

texture_target parse_texture_target(scanner *s)
{
    return scan_choice(s, "texture target", texture_target_names);
}

static void parse_view(scanner *s)
{
    static const char *const types[] = {"FLOAT", "UNORM", "SNORM", NULL};
    scan_expect(s, ",");
    parse_texture_target(s);
    while (scan_accept(s, ","))
        scan_choice(s, "sampler return type", types);
}

static uint32_t parse_array_number(scanner *s)
{
    scan_expect(s, "(");
    const uint32_t number = (uint32_t)scan_integer(s, "array number", 1, MAX_TEMPORARIES);
    scan_expect(s, ")");
    return number;
}

static semantic parse_semantic(scanner *s)
{
    semantic parsed = {.name = scan_choice(s, "semantic", semantic_names)};
    if (scan_accept(s, "[")) {
        parsed.index = (uint32_t)scan_integer(s, "semantic index", 0, MAX_SEMANTIC_INDEX);
        scan_expect(s, "]");
    }
    return parsed;
}

/* With one sample a pixel and one way to compute each value, most qualifiers change nothing. */
static void parse_qualifier(scanner *s, tgsi_declaration *declaration)
{
    static const char *const names[] = {"CONSTANT", "LINEAR",    "PERSPECTIVE", "COLOR", "CENTROID",
                                        "LOCAL",    "INVARIANT", "ARRAY",       NULL};
    static const interpolation_mode modes[] = {INTERPOLATION_CONSTANT, INTERPOLATION_LINEAR,
                                               INTERPOLATION_PERSPECTIVE, INTERPOLATION_COLOR};
    const uint32_t qualifier = scan_choice(s, "qualifier", names);
    if (qualifier < sizeof modes / sizeof *modes)
        declaration->interpolation = modes[qualifier];
    else if (strcmp(names[qualifier], "ARRAY") == 0)
        declaration->array = parse_array_number(s);
}

/* Mesa prints ARRAY and LOCAL ahead of the semantic. */
static void parse_linkage(scanner *s, tgsi_declaration *declaration)
{
    for (;;) {
        if (!scan_accept(s, ","))
            scan_fail_expected(s, "a semantic, as in ', GENERIC[0]',");
        if (scan_accept_word(s, "ARRAY"))
            parse_array_number(s);
        else if (!scan_accept_word(s, "LOCAL"))
            break;
    }
    declaration->semantic = parse_semantic(s);
}

static void check_fragment_input(scanner *s, const tgsi_declaration *input)
{
    const semantic_name name = input->semantic.name;
    if (name != SEMANTIC_POSITION && name != SEMANTIC_FACE && !input->interpolation)
        scan_fail(s, "a fragment shader's input needs an interpolation after its semantic: "
                     "PERSPECTIVE, LINEAR, CONSTANT or COLOR");
}

static void check_output(scanner *s, const tgsi_shader *shader, semantic meaning)
{
    if (shader->stage == SHADER_FRAGMENT && meaning.name != SEMANTIC_COLOR &&
        meaning.name != SEMANTIC_POSITION)
        scan_fail(s, "a fragment shader's outputs are COLOR and POSITION, not %s",
                  semantic_names[meaning.name]);
    for (uint32_t i = 0; i < shader->files[FILE_OUT].count; i++) {
        const tgsi_declaration *other = &shader->files[FILE_OUT].items[i];
        if (other->declared && semantic_equals(other->semantic, meaning))
            scan_fail(s, "OUT[%u] already is %s[%u]", i, semantic_names[meaning.name],
                      meaning.index);
    }
}

static void declare(scanner *s, tgsi_shader *shader, tgsi_file file, uint32_t index,
                    const tgsi_declaration *declaration)
{
    LIST_EXTEND(shader->files[file], index + 1);
    if (shader->files[file].items[index].declared)
        scan_fail(s, "%s[%u] is declared twice", file_names[file], index);
    if (file == FILE_OUT)
        check_output(s, shader, declaration->semantic);
    if (file == FILE_IN && shader->stage == SHADER_FRAGMENT)
        check_fragment_input(s, declaration);
    shader->files[file].items[index] = *declaration;
}

static void declare_array(scanner *s, tgsi_shader *shader, uint32_t number, tgsi_array array)
{
    LIST_EXTEND(shader->arrays, number + 1);
    if (shader->arrays.items[number].length)
        scan_fail(s, "ARRAY(%u) is declared twice", number);
    shader->arrays.items[number] = array;
}

void parse_declaration(scanner *s, tgsi_shader *shader)
{
    const tgsi_file file = parse_file(s);
    if (file == FILE_IMM)
        scan_fail(s, "an immediate takes no DCL: write IMM[0] FLT32 {x, y, z, w}");
    const uint32_t first = parse_index(s, shader, file);
    const uint32_t last = scan_accept(s, "..") ? parse_index(s, shader, file) : first;
    if (last < first)
        scan_fail(s, "the range %u..%u is empty", first, last);
    scan_expect(s, "]");
    parse_mask(s);

    tgsi_declaration declaration = {.declared = true};
    if (file == FILE_SVIEW)
        parse_view(s);
    if (file == FILE_OUT || (file == FILE_IN && shader->stage == SHADER_FRAGMENT))
        parse_linkage(s, &declaration);
    else if (file == FILE_IN && scan_accept(s, ","))
        scan_fail(s, "a vertex shader's input takes no semantic: IN[i] is vertex element i");
    while (scan_accept(s, ","))
        parse_qualifier(s, &declaration);

    if (file == FILE_TEMP && declaration.array)
        declare_array(s, shader, declaration.array, (tgsi_array){first, last - first + 1, false});
    for (uint32_t index = first; index <= last; index++, declaration.semantic.index++)
        declare(s, shader, file, index, &declaration);
}

void parse_immediate(scanner *s, tgsi_shader *shader)
{
    enum { FLT32, UINT32, INT32 };
    static const char *const types[] = {"FLT32", "UINT32", "INT32", NULL};
    uint32_t index = shader->files[FILE_IMM].count;
    if (scan_accept(s, "[")) {
        index = parse_index(s, shader, FILE_IMM);
        scan_expect(s, "]");
    } else if (index == MAX_TEMPORARIES) {
        scan_fail(s, "a shader has at most %d immediates", MAX_TEMPORARIES);
    }
    const uint32_t type = scan_choice(s, "immediate type", types);
    tgsi_declaration immediate = {.declared = true};
    scan_expect(s, "{");
    for (int c = 0; c < 4; c++) {
        if (type == FLT32)
            immediate.words[c] = scan_float(s);
        else if (type == UINT32)
            immediate.words[c] = (uint32_t)scan_integer(s, "UINT32", 0, UINT32_MAX);
        else
            immediate.words[c] = (uint32_t)scan_integer(s, "INT32", INT32_MIN, INT32_MAX);
        if (scan_accept(s, c < 3 ? "}" : ","))
            scan_fail(s, "an immediate has exactly four values");
        scan_expect(s, c < 3 ? "," : "}");
    }
    declare(s, shader, FILE_IMM, index, &immediate);
}

void parse_property(scanner *s, tgsi_shader *shader)
{
    enum { COORD_ORIGIN, COORD_PIXEL_CENTER };
    static const char *const names[] = {"FS_COORD_ORIGIN",
                                        "FS_COORD_PIXEL_CENTER",
                                        "FS_COLOR0_WRITES_ALL_CBUFS",
                                        "FS_DEPTH_LAYOUT",
                                        "NEXT_SHADER",
                                        "SEPARABLE_PROGRAM",
                                        NULL};
    static const char *const origins[] = {"UPPER_LEFT", "LOWER_LEFT", NULL};
    static const char *const centers[] = {"HALF_INTEGER", "INTEGER", NULL};
    char hint[WORD_BYTES];
    switch (scan_choice(s, "property", names)) {
    case COORD_ORIGIN:
        shader->origin_lower_left = scan_choice(s, "coordinate origin", origins);
        break;
    case COORD_PIXEL_CENTER:
        shader->integer_centers = scan_choice(s, "pixel center", centers);
        break;
    default:
        scan_word(s, "property's value", hint);
    }
}
