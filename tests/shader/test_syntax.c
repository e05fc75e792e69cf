/* The text: the ways to write the same shader, and what a wrong one is told. */
#include "tests/shader/bench.h"

TestSuite(syntax, .init = seed_random);

static void expect_scaled_input(const char *text)
{
    static const float constants[] = {0, 0, 0, 0, 10, 20, 30, 40};
    AUTO_BENCH b;
    bench_open(&b, text, 8);
    b.binding.constants = constants;
    bench_set_input(&b, 0, 1, 0, (word){-3});
    bench_run(&b);
    cr_assert_eq(b.program->constant_count, 2);
    cr_assert_eq(bench_output(&b, 0, 0, 0).f, -3 * 0.5f + 10, "%s", text);
    cr_assert_eq(bench_output(&b, 0, 3, 0).f, -3 * -2.0f + 40, "%s", text);
}

Test(syntax, as_mesa_prints_it)
{
    expect_scaled_input("VERT\n"
                        "PROPERTY NEXT_SHADER FRAG\n"
                        "PROPERTY SEPARABLE_PROGRAM 1\n"
                        "DCL IN[0]\n"
                        "DCL OUT[0], POSITION, INVARIANT\n"
                        "DCL OUT[1..2].xy, ARRAY(1), GENERIC[9]\n"
                        "DCL SAMP[0]\n"
                        "DCL SVIEW[0], 2D, FLOAT\n"
                        "DCL CONST[0][0..1]\n"
                        "DCL TEMP[0], LOCAL\n"
                        "DCL TEMP[1..2], ARRAY(1), LOCAL\n"
                        "DCL ADDR[0]\n"
                        "IMM[0] FLT32 {0x3f000000, 0x00000000, 0x00000000, 0xc0000000}\n"
                        "IMM[1] UINT32 {4294967295, 0, 0, 0}\n"
                        "IMM[2] INT32 {4, -2147483648, 0, 0}\n"
                        "  0: UARL ADDR[0].y, IMM[2].xxxx\n"
                        "  1: UIF IMM[1].xxxx :3\n"
                        "  2:   MUL_PRECISE TEMP[ADDR[0].y-2](1), -|IN[0].yyyy|, IMM[0]\n"
                        "  3: ELSE :5\n"
                        "  4:   MOV_SAT_PRECISE TEMP[2], IN[0].yyyy\n"
                        "  5: ENDIF\n"
                        "  6: ADD OUT[0], TEMP[2], CONST[0][ADDR[0].y-3]\n"
                        "  7: END\n");
}

Test(syntax, as_people_type_it)
{
    static const char *const line_ends[] = {"\n",     "\r\n",     "\r", " \t\n\n",
                                            " # é\n", "// x\r\n", ";\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(line_ends); i++) {
        g_autofree char *text = g_strjoin(
            line_ends[i], "\xEF\xBB\xBF# scales its input", "vert", "\tdcl in[0]",
            "Dcl Out [ 0 ] , position", "DCL\xC2\xA0 CONST[0 .. 1]", "imm flt32 { .5,0,+0., -2e0 }",
            "mad out[0].XW,in[0].y,imm[0],const[1]", "end", "# no line end here", NULL);
        expect_scaled_input(text);
    }
}

static assembly_error error_of(const char *text)
{
    assembly_error error;
    cr_assert_null(program_assemble(text, &error), "%s", text);
    return error;
}

static void expect_error(const char *text, uint32_t line, const char *cause)
{
    const assembly_error error = error_of(text);
    cr_expect(error.line == line && strstr(error.message, cause) && !error.valid_words,
              "line %u: %s\nwanted line %u: %s", error.line, error.message, line, cause);
}

#define PREAMBLE \
    "VERT\r\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL TEMP[0..1]\n\nDCL ADDR[0]\nDCL SAMP[0]\n"
enum { AFTER_PREAMBLE = 8 };

Test(syntax, a_wrong_line_is_named_with_its_cause)
{
    static const char *const cases[][2] = {
        {"MOV OUT[0], TEMP[2]", "TEMP[2] is not declared"},
        {"MOV IN[0], TEMP[0]", "IN cannot be written"},
        {"MOV OUT[0], SAMP[0]", "SAMP holds no value"},
        {"MOV OUT[0], 1.0", "declare numbers with IMM"},
        {"ADD OUT[0], IN[0]", "ADD takes a destination and 2 sources"},
        {"MOV OUT[0], IN[0], IN[0]", "MOV takes a destination and 1 source"},
        {"MOV OUT[0] IN[0]", "expected ',', found 'IN'"},
        {"MOV OUT[0], IN[0] MOV", "expected the end of the line"},
        {"MOV OUT[0], |IN[0]", "expected '|' before the end of the line"},
        {"MOV OUT[0].yx, IN[0]", "in the order xyzw"},
        {"MOV OUT[0], IN[0].xy", "one component or four"},
        {"MOV OUT[0], IN[0].rgba", "found 'rgba'"},
        {"MOV OUT[0], \xE2\x88\x92IN[0]", "plain ASCII"},
        {"MOV OUT[0], TEMP[ADDR[0].x]", "needs an array"},
        {"MOV OUT[0], IN[ADDR[0].x]", "only CONST and TEMP"},
        {"MOV OUT[0], CONST[ADDR[0].x]", "no CONST is declared"},
        {"UADD_SAT OUT[0], IN[0], IN[0]", "no float for _SAT"},
        {"DDX OUT[0], IN[0]", "only for fragment shaders"},
        {"TXD OUT[0], IN[0], IN[0], IN[0]", "two gradients, a sampler"},
        {"TEX OUT[0], IN[0], SAMP[0]", "a sampler and a target"},
        {"TEX OUT[0], IN[0], SAMP[1], 2D", "SAMP[1] is not declared"},
        {"ELSE", "ELSE without IF"},
        {"ENDLOOP", "ENDLOOP without BGNLOOP"},
        {"BRK", "BRK outside a loop"},
        {"DCL TEMP[1..3]", "TEMP[1] is declared twice"},
        {"DCL TEMP[5..3]", "is empty"},
        {"DCL TEMP[2..99999999999999999999]", "from 0 to 32767"},
        {"DCL IN[16]", "from 0 to 15"},
        {"DCL IN[1], COLOR", "takes no semantic"},
        {"DCL CONST[0..4096]", "from 0 to 4095"},
        {"DCL CONST[1][0]", "only one constant buffer"},
        {"DCL OUT[1]", "expected a semantic"},
        {"DCL OUT[1], POSITION", "OUT[0] already is POSITION[0]"},
        {"IMM[0] FLT32 {1, 2, 3}", "exactly four values"},
        {"IMM[0] FLT32 {0,5, 1, 2, 3}", "exactly four values"},
        {"IMM[0] FLT32 {1e40, 0, 0, 0}", "fits a 32-bit float"},
        {"IMM[0] FLT32 {0x10, 0, 0, 0}", "eight digits"},
        {"IMM[0] UINT32 {1.5, 0, 0, 0}", "a whole number"},
        {"IMM[0] UINT32 {-1, 0, 0, 0}", "out of range"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(PREAMBLE, cases[i][0], "\nEND\n", NULL);
        expect_error(text, AFTER_PREAMBLE, cases[i][1]);
    }
}

Test(syntax, a_wrong_structure_is_named_with_its_cause)
{
    expect_error("", 1, "empty");
    expect_error("\xFF\xFEV", 1, "UTF-16");
    expect_error("DCL IN[0]\nEND", 1, "VERT or FRAG");
    expect_error("FRAG\nDCL IN[0], COLOR\nEND", 2, "needs an interpolation");
    expect_error("FRAG\nDCL OUT[0], GENERIC[0]\nEND", 2, "not GENERIC");
    expect_error(PREAMBLE "NOP\n", 8, "no END");
    expect_error(PREAMBLE "END\nNOP", 9, "nothing after END");
    expect_error(PREAMBLE "IF IN[0]\nEND", 9, "the IF on line 8 needs its ENDIF");
    expect_error(PREAMBLE "BGNLOOP\nENDIF", 9, "the BGNLOOP on line 8 needs its ENDLOOP");
    expect_error(PREAMBLE "IF IN[0]\nELSE\nELSE", 10, "before another ELSE");
}

Test(syntax, an_unknown_word_comes_with_the_valid_ones)
{
    static const char *const cases[][4] = {
        {"VERTEX", "shader stage", "VERTEX", "VERT"},
        {PREAMBLE "MUX_SAT OUT[0], IN[0], IN[0]", "opcode", "MUX", "MUL"},
        {PREAMBLE "DLC TEMP[2]", "opcode", "DLC", "DCL"},
        {PREAMBLE "MOV OUT[0], TMP[0]", "register file", "TMP", "TEMP"},
        {PREAMBLE "DCL OUT[1], COLOUR", "semantic", "COLOUR", "COLOR"},
        {"FRAG\nDCL IN[0], COLOR, PERSPECTIV", "qualifier", "PERSPECTIV", "PERSPECTIVE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const assembly_error error = error_of(cases[i][0]);
        cr_assert_str_eq(error.message, cases[i][1]);
        cr_assert_str_eq(error.word, cases[i][2]);
        cr_assert(g_strv_contains(error.valid_words, cases[i][3]));
    }
}

Test(syntax, a_shader_cut_anywhere_is_refused)
{
    static const char text[] =
        PREAMBLE "DCL CONST[0][0..3]\nIMM[0] FLT32 {0x3f000000, -1.5e3, 0, 0}\n"
                 "1: IF -|CONST[0][ADDR[0].x+1].xyzw| :3\r\n"
                 "TEX_SAT OUT[0].xy, IN[0], SAMP[0], 2D\nENDIF\nEND";
    program_free(assemble(text));
    for (size_t length = 0; length < strlen(text); length++) {
        g_autofree char *cut = g_strndup(text, length);
        cr_assert(error_of(cut).message[0]);
    }
}

static char *repeated(const char *opening, const char *closing, int count)
{
    GString *text = g_string_new(PREAMBLE);
    for (int i = 0; i < 2 * count; i++)
        g_string_append(text, i < count ? opening : closing);
    return g_string_free(g_string_append(text, "END"), FALSE);
}

static void expect_limit(const char *opening, const char *closing, int most, const char *cause)
{
    g_autofree char *at_limit = repeated(opening, closing, most);
    g_autofree char *past_limit = repeated(opening, closing, most + 1);
    program_free(assemble(at_limit));
    cr_assert(strstr(error_of(past_limit).message, cause));
}

Test(syntax, limits_hold_exactly)
{
    expect_limit("BGNLOOP\nADD OUT[0], OUT[0], IN[0]\n", "ENDLOOP\n", 32, "at most 32 deep");
    expect_limit("TEX OUT[0].x, OUT[0], SAMP[0], 2D\n", "", 32767, "at most 32768 instructions");
    expect_error(PREAMBLE "DCL TEMP[2..2050], ARRAY(1)\nMOV OUT[0], TEMP[ADDR[0].x+2]\nEND", 10,
                 "the limit is 8192");

    g_autoptr(GString) text = g_string_new("FRAG\nDCL IN[0..32], GENERIC[0], PERSPECTIVE\n");
    for (int i = 0; i <= 32; i++)
        g_string_append_printf(text, "KILL_IF IN[%d]\n", i);
    expect_error(g_string_append(text, "END")->str, 36, "more than 128 components");
}
