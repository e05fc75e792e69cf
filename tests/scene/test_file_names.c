/* Scenes and models that were made on Windows or macOS. */
#include "tests/scene/harness.h"

SCENE_SUITE(file_names);

/* "Tree" in Korean, as Windows and as macOS store it. */
#define COMPOSED "\uB098\uBB34"
#define IN_PARTS "\u1102\u1161\u1106\u116E"

static void write_grey(const char *path, char level)
{
    scratch_write_text(path, scratch_format("P5 1 1 255 %c", level));
}

static uint8_t level_in_scene(const char *name)
{
    return pixel(render(SMALL "draws: [{" UNLIT_SQUARE ", texture: '%s'}]", name), 8, 8)[0];
}

static uint8_t level_in_model(const char *name)
{
    scratch_write_text("m/a.mtl", scratch_format("newmtl a\nmap_Kd %s\n", name));
    scratch_write_text("m/a.obj",
                       "mtllib a.mtl\nusemtl a\nv -1 -1 0\nv 3 -1 0\nv -1 3 0\nf 1 2 3\n");
    return pixel(render(SMALL "draws: [{mesh: m/a.obj, shading: unlit}]"), 8, 8)[0];
}

Test(file_names, every_step_may_differ_in_case_and_composition)
{
    write_grey("m/Maps/" IN_PARTS ".PGM", 10);
    write_grey("m/" COMPOSED "/\u00C9t\u00E9.pgm", 20);
    cr_expect_eq(level_in_scene("M\\maps\\" COMPOSED ".pgm"), 10);
    cr_expect_eq(level_in_model(".\\MAPS\\" COMPOSED ".pgm"), 10);
    cr_expect_eq(level_in_scene("m/" IN_PARTS "/e\u0301te\u0301.pgm"), 20);
    cr_expect_eq(level_in_model("../M/" IN_PARTS "/e\u0301te\u0301.pgm"), 20);
}

Test(file_names, the_exact_name_wins_and_need_not_be_utf8)
{
    write_grey("m/A.pgm", 10);
    write_grey("m/a.pgm", 20);
    write_grey("m/\xB3\xAA\xB9\xAB.PGM", 30);
    cr_expect(level_in_model("A.pgm") == 10 && level_in_model("a.pgm") == 20);
    cr_expect_eq(level_in_model("\xB3\xAA\xB9\xAB.pgm"), 30);
}

Test(file_names, a_model_keeps_as_much_of_its_authors_path_as_exists)
{
    write_grey("m/maps/a.pgm", 10);
    write_grey("m/a.pgm", 20);
    write_grey("b.pgm", 30);
    cr_expect_eq(level_in_model("C:\\Users\\art\\maps\\a.pgm"), 10);
    cr_expect_eq(level_in_model("C:\\Users\\art\\a.pgm"), 20);
    cr_expect_eq(level_in_model("//maps/a.pgm"), 10); /* Blender's way to say "beside the model" */
    cr_expect_eq(level_in_model("//../b.pgm"), 30);
    expect_refusal("draws: [{shape: cube, texture: maps/b.pgm}]", "./maps/b.pgm: No such file");
}

Test(file_names, yaml_errors_name_causes_that_cannot_be_seen)
{
    expect_refusal("draws: [{mesh: \"maps\\wood.obj\"}]", "backslashes in single quotes");
    expect_refusal("draws: [{mesh: \"C:\\Users\\a.obj\"}]", "backslashes in single quotes");
    expect_refusal("frames: 1\nsrgb:\u00A0true\ndraws: []\n", "line 2 has a no-break space");
}
