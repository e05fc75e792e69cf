/* rastrum shaders */
#include "tests/cli/harness.h"

CLI_SUITE(shaders);

#define TRIANGLE "positions: [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]"

/* Each shader has one live value at a time, so it needs only the first register. */
#define OWN_SHADERS                                            \
    "camera: none\n"                                           \
    "draws:\n"                                                 \
    "  - {" TRIANGLE ", name: plain}\n"                        \
    "  - {" TRIANGLE ", name: unseen, translate: [9, 0, 0]}\n" \
    "  - {" TRIANGLE ", name: \"own\\e\", vertex_shader: v.tgsi, fragment_shader: f.tgsi}\n"

static void write_own_shaders(void)
{
    scratch_write_text("own.yaml", OWN_SHADERS);
    scratch_write_text("v.tgsi", "VERT\nDCL IN[1]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[2]\n"
                                 "MOV OUT[0].w, IN[1].z\nMOV OUT[1].y, IN[1].z\nEND\n");
    scratch_write_text("f.tgsi",
                       "FRAG\r\nDCL IN[0], GENERIC[2], PERSPECTIVE\r\nDCL OUT[0], COLOR\r\n"
                       "\r\nSQRT_SAT\tOUT[0].xw, -IN[0].y # \033[2J\r\nEND\r\n");
}

Test(shaders, a_draw_lists_its_two_programs_in_full)
{
    write_own_shaders();
    cr_expect_str_eq(
        succeed("rastrum shaders own.yaml --draw 1 | sed 's/^Program [0-9]*/Program/'"),
        "Frame 0: 2 draws (and 1 culled, out of view)\n"
        "\n"
        "Program: vertex shader, 1 instruction, 1 register\n"
        "Draws      1 (own\\x1b)\n"
        "Inputs     IN[1] {_ _ r2 _}\n"
        "Outputs    POSITION[0] {0 0 0 r2}\n"
        "           GENERIC[2] {0 r2 0 0}\n"
        "\n"
        "Source\n"
        "  VERT\n"
        "  DCL IN[1]\n"
        "  DCL OUT[0], POSITION\n"
        "  DCL OUT[1], GENERIC[2]\n"
        "  MOV OUT[0].w, IN[1].z\n"
        "  MOV OUT[1].y, IN[1].z\n"
        "  END\n"
        "\n"
        "   PC  Instruction\n"
        "    0  end\n"
        "\n"
        "Program: fragment shader, 3 instructions, 1 register\n"
        "Draws      1 (own\\x1b)\n"
        "Varyings   GENERIC[2].y\n"
        "Outputs    COLOR[0] {r2 0 0 r2}\n"
        "\n"
        "Source\n"
        "  FRAG\n"
        "  DCL IN[0], GENERIC[2], PERSPECTIVE\n"
        "  DCL OUT[0], COLOR\n"
        "\n"
        "  SQRT_SAT OUT[0].xw, -IN[0].y # \\x1b[2J\n"
        "  END\n"
        "\n"
        "   PC  Instruction\n"
        "    0  interpolate r2, GENERIC[2].y\n"
        "    1  sqrt.sat r2, -r2\n"
        "    2  end\n");
}

Test(shaders, a_program_keeps_its_number_whichever_draws_are_listed)
{
    write_own_shaders();
    cr_expect_str_eq(succeed("rastrum shaders own.yaml | grep -c ^Program"), "4\n");
    cr_expect_str_eq(succeed("rastrum shaders own.yaml | grep ^Program"),
                     succeed("for draw in 0 1; do rastrum shaders own.yaml --draw $draw; done | "
                             "grep ^Program"));
}

Test(shaders, many_draws_take_one_short_line)
{
    succeed("{ echo 'draws:'; for i in {0..1499}; do echo \"- {" TRIANGLE ", name: d$i}\"; done; } "
            "> many.yaml");
    expect_text(succeed("rastrum shaders many.yaml"),
                "\nDraws      0 (d0), 1 (d1), 2 (d2), 3 (d3), 4 (d4), 5 (d5) and 1,494 more\n");
}

Test(shaders, the_built_in_scene_lists_and_nothing_is_written)
{
    expect_text(succeed("rastrum shaders --frames 3 --frame 2"), "Frame 2: ");
    cr_expect_str_eq(succeed("ls -A"), "small.yaml\n");
}

Test(shaders, a_missing_frame_or_draw_is_an_error)
{
    expect_failure(2, "rastrum shaders small.yaml --frame 1", "--frame", "1 frame");
    expect_failure(2, "rastrum shaders small.yaml --draw 2", "no draw 2", "2 draws (and 1 culled");
    expect_failure(2, "rastrum shaders smal.yaml", "did you mean 'small.yaml'");
}
