/* Instructions as text. The expected lines follow the table in docs/shaders.md. */
#include "pipeline/shader/instruction.h"
#include "pipeline/shader/listing.h"
#include "tests/shader/bench.h"
#include "tests/shader/generator.h"

TestSuite(listing, .init = seed_random);

#define R(number)                                   \
    {                                               \
        .file = OPERAND_REGISTER, .index = (number) \
    }
#define BITS(bits)                                \
    {                                             \
        .file = OPERAND_IMMEDIATE, .flip = (bits) \
    }
#define OP(name, to, ...) .opcode = OP_##name, .result = (to), .sources = {__VA_ARGS__}

static void describe(instruction in, char text[MAX_INSTRUCTION_TEXT])
{
    const shader_program program = {
        .instructions = &in,
        .varyings = {{{SEMANTIC_GENERIC, 3}, 1, false}, {{SEMANTIC_POSITION, 0}, 3, false}},
    };
    program_describe_instruction(&program, 0, text);
}

Test(listing, every_form_of_operand)
{
    static const struct {
        instruction in;
        const char *text;
    } cases[] = {
        {{OP(MAD, 4, R(2), {0, 13, OPERAND_CONSTANT, false},
             {SIGN_BIT, 5, OPERAND_REGISTER, false})},
         "mad r4, r2, c3.y, -r5"},
        {{OP(MAX, 2, {0, 7, OPERAND_REGISTER, true}, {SIGN_BIT, 3, OPERAND_CONSTANT, true})},
         "max r2, |r7|, -|c0.w|"},
        {{OP(RSQ, SINK_REGISTER, R(ZERO_REGISTER))}, "rsq _, 0.0"},
        {{OP(MOV, 2, R(3)), .finish = FINISH_SATURATE | FINISH_MASKED}, "mov.sat.masked r2, r3"},
        {{OP(ADD, 2, BITS(0x3dcccccd), BITS(0xc2c80000))}, "add r2, 0.1, -100.0"},
        {{OP(ADD, 2, BITS(0x3f800001), BITS(0xff800000))}, "add r2, 1.0000001, -inf"},
        {{OP(UCMP, 2, R(2), BITS(7), BITS(0x7fc00000))}, "ucmp r2, r2, 7, 0x7fc00000"},
        {{OP(UMAD, 2, BITS(0x3f800000), BITS(UINT32_MAX), R(ZERO_REGISTER))},
         "umad r2, 0x3f800000, -1, 0"},
        {{OP(DISCARD, SINK_REGISTER, R(6))}, "discard r6"},
        {{OP(FACE, 2, R(0))}, "face r2"},
        {{OP(INTERPOLATE, 2, R(0))}, "interpolate r2, GENERIC[3].y"},
        {{OP(INTERPOLATE_LINEAR, 2, R(3), R(4))}, "interpolate_linear r2, GENERIC[3].y, r3, r4"},
        {{OP(LINEAR_WEIGHT, 2, R(3)), .detail.varying = {1, 2}},
         "linear_weight r2, POSITION[0].w, vertex 2, r3"},
        {{OP(LOAD_CONSTANT, 4, R(2)), .detail.indexed = {-3, 9, 0, {4, 1, 1, 5}}},
         "load_constant {r4 _ _ r5}, c[r2-3]"},
        {{OP(NOP, 5, R(0))}, "nop r5"},
        {{OP(LOAD_ELEMENT, 3, R(2)), .detail.indexed = {1, 4, 8, {0}}},
         "load_element r3, r8..r11[r2+1]"},
        {{OP(STORE_ELEMENT, 1, R(ZERO_REGISTER), R(3)), .detail.indexed = {2, 4, 8, {0}}},
         "store_element r8..r11[2], r3"},
        {{OP(TEX, 1, R(2), R(3)), .detail.texture = {5, LOD_IMPLICIT, .results = {4, 5, 6, 1}}},
         "tex {r4 r5 r6 _}, r2, r3, s5"},
        {{OP(TEX, 1, R(2), R(3), R(7)), .detail.texture = {0, LOD_BIASED, .results = {1, 1, 1, 4}}},
         "tex {_ _ _ r4}, r2, r3, s0, bias r7"},
        {{OP(TEX, 1, R(2), R(3), R(0)),
          .detail.texture = {0, LOD_EXPLICIT, .results = {4, 1, 1, 1}}},
         "tex {r4 _ _ _}, r2, r3, s0, lod 0.0"},
        {{OP(TEX, 1, R(2), R(3)),
          .detail.texture = {1, .target = TARGET_CUBE, .w = 9, .results = {4, 1, 1, 1}}},
         "tex {r4 _ _ _}, r2, r3, r9, s1 CUBE"},
        {{OP(TEX, 1, R(2)),
          .detail.texture = {1, .target = TARGET_SHADOW1D, .w = 9, .results = {4, 1, 1, 1}}},
         "tex {r4 _ _ _}, r2, r9, s1 SHADOW1D"},
        {{OP(TEX, 1, R(0)),
          .detail.texture = {2, LOD_EXPLICIT, .asks_size = true, .results = {4, 5, 1, 1}}},
         "tex {r4 r5 _ _}, size of s2"},
        {{OP(WAIT, 1, R(0)), .detail.branch.target = 9}, "wait"},
        {{OP(CONT, 1, BITS(UINT32_MAX)), .detail.branch.target = 9}, "cont -1 -> 9"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char text[MAX_INSTRUCTION_TEXT];
        describe(cases[i].in, text);
        cr_expect_str_eq(text, cases[i].text);
    }
}

Test(listing, branches_name_where_a_warp_goes_on)
{
    shader_program *program = assemble("FRAG\nDCL CONST[0]\n"
                                       "BGNLOOP\n"
                                       "UIF CONST[0].x\nKILL\nELSE\nBRK\nENDIF\n"
                                       "ENDLOOP\nEND");
    static const char *const lines[] = {
        "bgnloop -> 6", "uif c0.x -> 3", "discard -1.0", "else -> 5",
        "brk -1 -> 5",  "endif -> 6",    "endloop -> 1", "end"};
    cr_assert_eq(program->instruction_count, G_N_ELEMENTS(lines));
    for (uint32_t pc = 0; pc < program->instruction_count; pc++) {
        char text[MAX_INSTRUCTION_TEXT];
        program_describe_instruction(program, pc, text);
        cr_expect_str_eq(text, lines[pc]);
    }
    program_free(program);
}

Test(listing, every_opcode_has_its_name_and_fits_with_the_longest_operands)
{
#define OPCODE_NAME(name, ...) #name,
    static const char *const names[] = {ALL_OPCODES(OPCODE_NAME)};
    const operand longest = BITS(0x80800001); /* -1.1754945e-38 */
    for (size_t op = 0; op < G_N_ELEMENTS(names); op++) {
        instruction in = {.opcode = op,
                          .finish = UINT8_MAX,
                          .result = UINT16_MAX,
                          .sources = {longest, longest, longest}};
        memset(&in.detail, 0x7f, sizeof in.detail);
        if (op >= OP_INTERPOLATE && op <= OP_LINEAR_WEIGHT)
            in.detail.varying.index = 1;
        if (op == OP_TEX)
            in.detail.texture = (texture_operands){15, LOD_BIASED, TARGET_SHADOWRECT, .w = 9999,
                                                   .results = {9999, 9999, 9999, 9999}};
        char text[MAX_INSTRUCTION_TEXT];
        describe(in, text);
        g_autofree char *name = g_ascii_strdown(names[op], -1);
        cr_expect(g_str_has_prefix(text, name) && text[strlen(name)] == '.', "%s", text);
        cr_expect_lt(strlen(text), MAX_INSTRUCTION_TEXT - 1, "%s", text);
    }
}

Test(listing, an_immediate_reads_back_as_its_bits)
{
    for (int i = 0; i < 20000; i++) {
        const word value = i % 2 ? random_word() : (word){.u = (uint32_t)i * 0x9E3779B1U};
        char text[MAX_INSTRUCTION_TEXT];
        describe((instruction){OP(MOV, 2, BITS(value.u))}, text);
        const char *number = text + strlen("mov r2, ");
        const bool is_float = !strchr(number, 'x') && strpbrk(number, ".ei");
        const word read = is_float ? (word){.f = strtof(number, NULL)}
                                   : (word){.u = (uint32_t)strtoll(number, NULL, 0)};
        cr_assert_eq(read.u, value.u, "%s is not 0x%08x", text, value.u);
    }
}

static bool names_register(const char *text, register_id id)
{
    g_autofree char *pattern = g_strdup_printf("\\br%d\\b", id);
    return id < FIRST_REGISTER || g_regex_match_simple(pattern, text, 0, 0);
}

Test(listing, a_line_names_every_register_that_the_scoreboard_tracks)
{
    for (int round = 0; round < 40; round++) {
        static test_program generated;
        generate_program(&generated, round % 2 ? SHADER_FRAGMENT : SHADER_VERTEX, round % 2);
        g_autofree char *source = program_text(&generated);
        shader_program *program = assemble(source);
        for (uint32_t pc = 0; pc < program->instruction_count; pc++) {
            char text[MAX_INSTRUCTION_TEXT];
            program_describe_instruction(program, pc, text);
            const issue_info *issue = &program->issue[pc];
            cr_assert(names_register(text, issue->writes), "%s", text);
            for (size_t i = 0; i < G_N_ELEMENTS(issue->reads); i++)
                cr_assert(names_register(text, issue->reads[i]), "%s", text);
        }
        program_free(program);
    }
}
