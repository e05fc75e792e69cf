/* Parses the registers that statements name, with their swizzles, masks and modifiers. */
#include <string.h>

#include "pipeline/shader/assembler/parser.h"

const char *const file_names[] = {"IN",  "OUT",  "TEMP",  "ADDR", "CONST",
                                  "IMM", "SAMP", "SVIEW", NULL};

/* Whether the index ahead is followed by a second one. */
static bool at_first_of_two_indices(scanner *s)
{
    const char *start = s->next;
    bool found = false;
    if (scan_at_digit(s)) {
        scan_integer(s, "index", 0, INT32_MAX);
        found = scan_accept(s, "]") && scan_accept(s, "[");
    }
    s->next = start;
    return found;
}

tgsi_file parse_file(scanner *s)
{
    if (scan_at_digit(s))
        scan_fail(s, "expected a register, found a number; declare numbers with IMM");
    const tgsi_file file = scan_choice(s, "register file", file_names);
    scan_expect(s, "[");
    if (file == FILE_CONST && at_first_of_two_indices(s)) {
        if (scan_integer(s, "index", 0, INT32_MAX) != 0)
            scan_fail(s, "there is only one constant buffer: write CONST[0][n] or CONST[n]");
        scan_expect(s, "]");
        scan_expect(s, "[");
    }
    return file;
}

uint32_t parse_index(scanner *s, const tgsi_shader *shader, tgsi_file file)
{
    const uint32_t limits[FILE_COUNT] = {
        [FILE_IN] = shader->stage == SHADER_VERTEX ? MAX_VERTEX_ELEMENTS : MAX_SHADER_OUTPUTS,
        [FILE_OUT] = MAX_SHADER_OUTPUTS,
        [FILE_TEMP] = MAX_TEMPORARIES,
        [FILE_ADDR] = MAX_ADDRESSES,
        [FILE_CONST] = MAX_CONSTANTS,
        [FILE_IMM] = MAX_TEMPORARIES,
        [FILE_SAMP] = MAX_TEXTURES,
        [FILE_SVIEW] = MAX_TEXTURES,
    };
    static const char *const kinds[FILE_COUNT] = {
        "IN index",    "OUT index", "TEMP index", "ADDR index",
        "CONST index", "IMM index", "SAMP index", "SVIEW index",
    };
    return (uint32_t)scan_integer(s, kinds[file], 0, limits[file] - 1);
}

static bool is_declared(const tgsi_shader *shader, tgsi_file file, uint32_t index)
{
    return index < shader->files[file].count && shader->files[file].items[index].declared;
}

static uint32_t parse_declared_index(scanner *s, const tgsi_shader *shader, tgsi_file file)
{
    const uint32_t index = parse_index(s, shader, file);
    if (!is_declared(shader, file, index))
        scan_fail(s, "%s[%u] is not declared", file_names[file], index);
    scan_expect(s, "]");
    return index;
}

/* Returns how many there are. */
static size_t parse_components(scanner *s, uint8_t components[4])
{
    static const char letters[] = "XYZW";
    const char *start = s->next;
    char word[WORD_BYTES];
    scan_word(s, "components", word);
    const size_t count = strlen(word);
    if (count > 4 || strspn(word, letters) != count) {
        s->next = start;
        scan_fail_expected(s, "up to four of the components x, y, z and w");
    }
    for (size_t i = 0; i < count; i++)
        components[i] = (uint8_t)(strchr(letters, word[i]) - letters);
    return count;
}

uint8_t parse_mask(scanner *s)
{
    if (!scan_accept(s, "."))
        return ALL_COMPONENTS;
    uint8_t components[4];
    const size_t count = parse_components(s, components);
    uint8_t mask = 0;
    for (size_t i = 0; i < count; i++) {
        if (mask >> components[i])
            scan_fail(s, "a mask names each component at most once, in the order xyzw");
        mask |= 1 << components[i];
    }
    return mask;
}

static void parse_swizzle(scanner *s, uint8_t swizzle[4])
{
    memcpy(swizzle, (uint8_t[]){0, 1, 2, 3}, 4);
    if (!scan_accept(s, "."))
        return;
    const size_t count = parse_components(s, swizzle);
    if (count == 1)
        memset(swizzle, swizzle[0], 4);
    else if (count != 4)
        scan_fail(s, "a swizzle has one component or four, as in .x or .xyxy");
}

static uint32_t array_holding(const tgsi_shader *shader, const tgsi_register *reg)
{
    if (reg->file != FILE_TEMP || !is_declared(shader, FILE_TEMP, (uint32_t)reg->index))
        return 0;
    return shader->files[FILE_TEMP].items[reg->index].array;
}

/* ADDR[n].x, an optional offset, and the closing bracket. */
static void parse_address(scanner *s, const tgsi_shader *shader, tgsi_register *reg)
{
    if (!scan_accept_word(s, "ADDR"))
        scan_fail_expected(s, "an index, or an address such as ADDR[0].x");
    scan_expect(s, "[");
    const uint32_t index = parse_declared_index(s, shader, FILE_ADDR);
    uint8_t components[4];
    scan_expect(s, ".");
    if (parse_components(s, components) != 1)
        scan_fail(s, "an address has one component, as in ADDR[0].x");
    reg->indirect = true;
    reg->address = (uint8_t)(4 * index + components[0]);
    const bool subtracts = scan_accept(s, "-");
    if (subtracts || scan_accept(s, "+"))
        reg->index = (int32_t)scan_integer(s, "offset", 0, MAX_TEMPORARIES) * (subtracts ? -1 : 1);
    scan_expect(s, "]");
}

static void parse_indirect(scanner *s, tgsi_shader *shader, tgsi_register *reg)
{
    parse_address(s, shader, reg);
    uint32_t array = array_holding(shader, reg);
    if (scan_accept(s, "(")) {
        array = (uint32_t)scan_integer(s, "array number", 0, MAX_TEMPORARIES);
        scan_expect(s, ")");
    }
    if (reg->file == FILE_CONST) {
        if (!shader->files[FILE_CONST].count)
            scan_fail(s, "no CONST is declared");
        return;
    }
    if (reg->file != FILE_TEMP)
        scan_fail(s, "only CONST and TEMP can be addressed indirectly");
    if (array >= shader->arrays.count || !shader->arrays.items[array].length)
        scan_fail(s, "indirect addressing of TEMP needs an array, as in DCL TEMP[0..7], ARRAY(1)");
    shader->arrays.items[array].indexed = true;
    reg->array = array;
}

static tgsi_register parse_register(scanner *s, tgsi_shader *shader)
{
    tgsi_register reg = {.file = parse_file(s)};
    if (scan_at_digit(s)) {
        reg.index = (int32_t)parse_declared_index(s, shader, reg.file);
        reg.array = array_holding(shader, &reg);
    } else {
        parse_indirect(s, shader, &reg);
    }
    return reg;
}

tgsi_register parse_destination(scanner *s, tgsi_shader *shader)
{
    tgsi_register reg = parse_register(s, shader);
    if (reg.file != FILE_OUT && reg.file != FILE_TEMP && reg.file != FILE_ADDR)
        scan_fail(s, "%s cannot be written", file_names[reg.file]);
    reg.mask = parse_mask(s);
    return reg;
}

tgsi_register parse_source(scanner *s, tgsi_shader *shader)
{
    const bool negate = scan_accept(s, "-");
    const bool absolute = scan_accept(s, "|");
    tgsi_register reg = parse_register(s, shader);
    if (reg.file == FILE_SAMP || reg.file == FILE_SVIEW)
        scan_fail(s, "%s holds no value to read", file_names[reg.file]);
    parse_swizzle(s, reg.swizzle);
    if (absolute)
        scan_expect(s, "|");
    reg.negate = negate;
    reg.absolute = absolute;
    return reg;
}

uint32_t parse_sampler(scanner *s, tgsi_shader *shader)
{
    if (!scan_accept_word(s, "SAMP"))
        scan_fail_expected(s, "a sampler such as SAMP[0]");
    scan_expect(s, "[");
    return parse_declared_index(s, shader, FILE_SAMP);
}
