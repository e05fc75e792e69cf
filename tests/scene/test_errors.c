/* Bad scene files: each is refused with its file, line and cause. */
#include "tests/scene/harness.h"

SCENE_SUITE(errors);

#define TRIANGLE "positions: [[0, 0, 0], [1, 0, 0], [0, 1, 0]]"
#define FRAGMENT_HEAD "  fragment_shader: |\n    FRAG\n    DCL OUT[0], COLOR\n"
#define VERTEX_SHADER                                                         \
    "  vertex_shader: |\n    VERT\n    DCL IN[0]\n    DCL OUT[0], POSITION\n" \
    "    MOV OUT[0], IN[0]\n    END\n"

typedef struct {
    const char *text, *message;
} fault;

static void expect_faults(const char *before, const fault *faults, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_refusal(scratch_format("%s%s\n", before, faults[i].text), faults[i].message);
}

Test(errors, yaml)
{
    static const fault faults[] = {
        {"", "scene.yaml:1: the scene has no 'draws'"},
        {"- 1", "scene.yaml:1: expected a mapping"},
        {"draws: []\nframes: 1\nframes: 2", "scene.yaml:3: the key 'frames' appears twice"},
        {"draws: []\n---\ndraws: []", "scene.yaml:2: a second document"},
        {"draws: &a [*a]", "scene.yaml:1: draws: the alias *a needs an anchor"},
        {"draws: [{<<: 3}]", "scene.yaml:1: <<: expected a mapping to merge, found '3'"},
        {"draws:\n\t- 1", "indent with spaces, not tabs"},
        {"size: [1, 1]\ndraws: [{shape: cube", "while parsing a flow mapping from line 2"},
        {"draws: []\n# caf\xe9 au lait", "scene.yaml:2: not UTF-8 text"},
        {"draws: !include more.yaml", "the tag '!include' is not supported"},
        {"draws: [{name: \"a\\0b\"}]", "cannot hold a NUL"},
        {"[1]: 2", "expected a word as a key"},
    };
    expect_faults("", faults, G_N_ELEMENTS(faults));
    expect_refusal(scratch_keep(g_strnfill(1000000, '['), g_free), "nested more than 32 deep");
}

Test(errors, scene_keys)
{
    static const fault faults[] = {
        {"camra: none", "scene.yaml:2: unknown key 'camra'; did you mean 'camera'?"},
        {"convention: directx", "unknown convention 'directx'; did you mean 'direct3d'?"},
        {"size: 640x480", "scene.yaml:2: size: expected a list of 2, found '640x480'"},
        {"size: [0, 5]", "expected a whole number from 1 to 8192, found '0'"},
        {"size: [5, 8193]", "found '8193'"},
        {"frames: 1.5", "frames: expected a whole number"},
        {"frames:", "found nothing"},
        {"fps: 30fps", "fps: expected a number, found '30fps'"},
        {"frustum_culling: flase", "expected true or false, found 'flase'"},
        {"clear: {depth: 2}", "depth: expected a number from 0 to 1, found '2'"},
        {"clear: {color: [0,5, 0,5, 1]}", "expected a list of 3 to 4, found a list of 5"},
        {"camera: non", "expected none, or a mapping"},
        {"camera: {eye: [0, 0, 0]}", "eye: is the same point as 'at'"},
        {"camera: {eye: [0, 0, .nan]}", "expected a finite number"},
        {"camera: {eye: [0, 0, 1e39]}", "expected a finite number"},
        {"camera: {eye: [0, 0, 1], near: 200}", "near (200) must be less than far (100)"},
        {"camera: {near: 0}", "near: expected a finite number above 0"},
        {"camera: {fovy: 180}", "fovy: expected a number from"},
        {"camera: {up: [0, 0, 0]}", "up: [0, 0, 0] has no direction"},
        {"camera: {height: 2}", "needs `projection: orthographic`"},
        {"viewport: [0, 0, 0, 4]", "needs a size of at least 1"},
        {"viewport: [0, 0, 20000, 4]", "reaches past 16000 pixels"},
        {"light: {direction: [1, 0, 0], position: [0, 0, 0]}", "cannot be used with 'direction'"},
        {"light: {attenuation: 1}", "needs a light with a 'position'"},
        {"lights: [{}, {}, {}, {}, {}, {}, {}, {}, {}]", "expected a list of 0 to 8"},
    };
    expect_faults("draws: []\n", faults, G_N_ELEMENTS(faults));
}

Test(errors, draw_keys)
{
    static const fault faults[] = {
        {"  colour: [1, 0, 0]", "scene.yaml:3: unknown key 'colour'; did you mean 'color'?"},
        {"  rotate:\n    jaw: 3", "scene.yaml:4: unknown key 'jaw'; did you mean 'yaw'?"},
        {"  shading: gourad", "did you mean 'gouraud'?"},
        {"  depth_test: nome", "did you mean 'none'?"},
        {"  indices: [0, 1,\n    3]", "scene.yaml:4: indices: index 3 is out of range"},
        {"  indices: [0, 1, -1]", "expected a whole number from 0 to 2, found '-1'"},
        {"  indices: [[0, 1, 2, 0]]", "expected a list of 3, found a list of 4"},
        {"  colors: [[1, 0, 0]]", "scene.yaml:3: colors: has 1 entries for 3 positions"},
        {"  uvs: [0, 0, 1]", "uvs: expected a list of 2, found '0'"},
        {"  normals: [[0, 0, 1], [0, 0, 1], [0, 0, z]]", "expected a number, found 'z'"},
        {"  shape: cube", "'positions' cannot be used with 'shape'"},
        {"  animation: walk", "'animation' cannot be used with 'positions'"},
        {"  texture: lost.png", "scene.yaml:3: texture: ./lost.png: No such file"},
        {"  color_mask: rgx", "some of the letters rgba"},
        {"  stencil: {reference: 256}", "from 0 to 255"},
        {"  camera: {fovy: 30}", "needs an 'eye'"},
        {"- color: [1, 1, 1]", "scene.yaml:3: draws: a draw needs 'mesh', 'shape' or 'positions'"},
        {"- mesh: lost.obj", "scene.yaml:3: mesh: ./lost.obj: No such file"},
        {"- positions: []", "expected a list of 1 or more"},
    };
    expect_faults("draws:\n- " TRIANGLE "\n", faults, G_N_ELEMENTS(faults));
}

Test(errors, shaders)
{
    static const fault faults[] = {
        {FRAGMENT_HEAD "    MOVE OUT[0], OUT[0]\n    END", "scene.yaml:6: unknown"},
        {FRAGMENT_HEAD "    MOVE OUT[0], OUT[0]\n    END", "'MOVE'; did you mean 'MOV'?"},
        {"  fragment_shader: bad.tgsi", "scene.yaml:3: fragment_shader: ./bad.tgsi:3: unknown"},
        {"  vertex_shader: lost.tgsi", "lost.tgsi: No such file"},
        {"  vertex_shader: |\n    FRAG\n    END", "vertex_shader: must start with VERT"},
        {"  vertex_shader: |\n    VERT\n    END", "POSITION"},
        {FRAGMENT_HEAD "    DCL IN[0], GENERIC[7], LINEAR\n    MOV OUT[0], IN[0]\n    END",
         "scene.yaml:2: the draw's fragment shader reads GENERIC[7], which the built-in vertex"},
        {FRAGMENT_HEAD "    DCL SAMP[0]\n    DCL CONST[0]\n"
                       "    TEX OUT[0], CONST[0], SAMP[0], 2D\n    END",
         "samples SAMP[0], but the draw has no texture"},
        {VERTEX_SHADER "  shading: phong", "the built-in fragment shader reads GENERIC[1]"},
        {VERTEX_SHADER "  shading: gouraud", "needs the built-in vertex shader"},
        {"  constants: [1, 2]", "constants: expected a list of 1 to 4"},
    };
    scratch_write_text("bad.tgsi", "\xEF\xBB\xBF# a comment\r\nFRAG\r\nFOO\r\nEND\r\n");
    expect_faults("draws:\n- " TRIANGLE "\n", faults, G_N_ELEMENTS(faults));
}

/* Expanded, the last list would hold 10^30 numbers. */
Test(errors, aliases_do_not_expand)
{
    g_autoptr(GString) text = g_string_new("define:\n- &a0 1\n");
    for (int level = 1; level <= 30; level++) {
        g_string_append_printf(text, "- &a%d [", level);
        for (int i = 0; i < 10; i++)
            g_string_append_printf(text, "*a%d, ", level - 1);
        g_string_append(text, "]\n");
    }
    g_string_append(text, "draws: [{positions: *a30}]\n");
    expect_refusal(text->str, "expected a list of 2 to 4, found a list of 10");
}

Test(errors, merges_that_grow_with_the_square_of_the_file)
{
    g_autoptr(GString) text = g_string_new("draws: []\ndefine:\n- &m0 {}\n");
    for (int i = 1; i < 2000; i++)
        g_string_append_printf(text, "- &m%d {<<: *m%d, k%d: 1}\n", i, i - 1, i);
    expect_refusal(text->str, "merges copy more than 16 keys for each byte of the file");
}

Test(errors, a_file_cut_anywhere_is_a_scene_or_an_error)
{
    g_autofree char *text = NULL;
    gsize length;
    cr_assert(g_file_get_contents(SOURCE_DIR "/traces/wireframe_cube.yaml", &text, &length, NULL));
    for (gsize cut = 0; cut < length; cut += 3) {
        g_autoptr(GError) error = NULL;
        g_autoptr(scene) s =
            scene_load(scratch_write("cut.yaml", text, cut), (scene_extent){0}, true, &error);
        cr_assert(s ? !error : g_regex_match_simple("^cut.yaml:\\d+: ", error->message, 0, 0));
    }
}

Test(errors, a_guess_at_a_word_gets_its_completion_or_the_choices)
{
    expect_refusal("draws: [{shape: cube, fill: wire}]", "did you mean 'wireframe'?");
    expect_refusal("draws: [{shape: cube, blend: true}]", "are none, alpha, add, multiply");
    expect_refusal("draws: [{shape: cube, rotate: {x: 9}}]", "are yaw, pitch, roll");
    expect_refusal("draws: [{shape: cube, rotate: [0, 9, 0]}]", "such as {yaw: ...}");
    expect_refusal("draws: [{shape: cube, color: [255, 128, 0]}]", "full is 1, not 255");
}
