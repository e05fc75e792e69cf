/* Faulty scenes and models, end to end. Each test also checks that earlier results stay. */
#include "tests/cli/harness.h"

CLI_SUITE(bad_input);

#define TRIANGLE "draws:\n  - positions: [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]\n"

#define expect_harmless_failure(status, arguments, ...)                 \
    do {                                                                \
        succeed("rastrum run small.yaml --frames 2 && cp -rT out old"); \
        expect_failure(status, "rastrum run " arguments, __VA_ARGS__);  \
        succeed("diff -r -x partial old out");                          \
    } while (0)

Test(bad_input, a_missing_file)
{
    expect_harmless_failure(2, "absent.yaml", "absent.yaml", "No such file");
    expect_harmless_failure(2, "smal.yaml", "smal.yaml", "did you mean 'small.yaml'?");
    expect_harmless_failure(2, "small", "did you mean 'small.yaml'?");
    expect_harmless_failure(2, "out", "out: a folder");
    expect_harmless_failure(2, "absent.gltf", "absent.gltf", "No such file");
    scratch_write_text("bad.yaml", "draws:\n  - mesh: absent.obj\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:2:", "absent.obj");
    scratch_write_text("bad.yaml",
                       TRIANGLE "    uvs: [[0, 0], [1, 0], [0, 1]]\n    texture: absent.png\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:4:", "absent.png");
}

Test(bad_input, a_model_whose_materials_did_not_come_with_it)
{
    scratch_write_text("lone.obj",
                       "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    scratch_write_text("lone.ply", "ply\nformat ascii 1.0\ncomment TextureFile gone.png\n"
                                   "element vertex 3\nproperty float x\nproperty float y\n"
                                   "property float z\nelement face 1\n"
                                   "property list uchar int vertex_indices\nend_header\n"
                                   "0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    expect_harmless_failure(2, "lone.obj", "lone.obj:1:", "gone.mtl", "--no-materials");
    expect_harmless_failure(2, "lone.ply", "lone.ply:3:", "gone.png", "--no-materials");
    succeed("grep -v mtl lone.obj > white.obj && rastrum run white.obj --size 32x32 -o white");
    succeed("for model in lone.obj lone.ply; do rastrum run $model --size 32x32 --no-materials &&"
            "  cmp {white,out}/frame_0000.png || exit; done");
}

Test(bad_input, a_cut_file)
{
    scratch_write_text("cut.yaml", "draws:\n  - positions: [[-1, -1, 0], [1, -1");
    expect_harmless_failure(2, "cut.yaml", "cut.yaml:", "line 2");
    scratch_write_text("cut.gltf", "{\n\"asset\": {\"version\": \"2.0\"},\n\"meshes\": [{");
    expect_harmless_failure(2, "cut.gltf", "cut.gltf:3:");
    succeed("head -c 100 out/frame_0000.png > cut.png");
    scratch_write_text("bad.yaml",
                       TRIANGLE "    uvs: [[0, 0], [1, 0], [0, 1]]\n    texture: cut.png\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:4:", "cut.png");
}

Test(bad_input, an_unknown_key_or_word)
{
    scratch_write_text("bad.yaml", TRIANGLE "    transalte: [0, 0, 1]\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:3:", "did you mean 'translate'");
    scratch_write_text("bad.yaml", TRIANGLE "    shading: gourad\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:3:", "did you mean 'gouraud'");
}

Test(bad_input, an_index_out_of_range)
{
    scratch_write_text("bad.yaml", TRIANGLE "    indices: [0, 1, 37]\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:3:", "37");
    scratch_write_text("bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 37\n");
    expect_harmless_failure(2, "bad.obj", "bad.obj", "index");
}

Test(bad_input, a_parameter_out_of_range)
{
    scratch_write_text("gpu.yaml", "vertex_fetch:\n  cache_entries: 1025\n");
    expect_harmless_failure(2, "small.yaml -c gpu.yaml", "gpu.yaml:2:", "0 to 1024");
}

Test(bad_input, a_shader_that_does_not_assemble)
{
    scratch_write_text("bad.yaml", TRIANGLE "    fragment_shader: |\n"
                                            "      FRAG\n"
                                            "      DCL OUT[0], COLOR\n"
                                            "      MVO OUT[0], OUT[0]\n"
                                            "      END\n");
    expect_harmless_failure(2, "bad.yaml", "bad.yaml:6:", "MVO", "did you mean");
}

Test(bad_input, a_shader_that_loops_forever)
{
    scratch_write_text("bad.yaml", TRIANGLE "    name: \"whirl\\epool\"\n"
                                            "    fragment_shader: |\n"
                                            "      FRAG\n"
                                            "      DCL OUT[0], COLOR\n"
                                            "      BGNLOOP\n"
                                            "      ENDLOOP\n"
                                            "      END\n");
    expect_harmless_failure(3, "bad.yaml", "bad.yaml", "whirl\\x1bpool");
}

Test(bad_input, a_texture_instruction_counts_as_100_towards_the_limit)
{
    scratch_write_text("one.yaml",
                       "size: [8, 8]\n" TRIANGLE "    texture: {size: 8}\n    shading: unlit\n");
    succeed("rastrum run one.yaml --set shader.max_instructions=150");
    scratch_write_text(
        "loop.yaml",
        "size: [8, 8]\n" TRIANGLE "    texture: {size: 8}\n"
        "    fragment_shader: |\n      FRAG\n      DCL OUT[0], COLOR\n      DCL SAMP[0]\n      "
        "BGNLOOP\n      TEX OUT[0], OUT[0], SAMP[0], 2D\n      ENDLOOP\n      END\n");
    /* Ten samples fit in these cycles, and the 200 or more of an unweighted count do not. */
    expect_failure(3, "rastrum run loop.yaml --set shader.max_instructions=1000 --max-cycles 3000",
                   "loop forever");
}

Test(bad_input, the_cycle_limit)
{
    succeed("rastrum run small.yaml --frames 3 -o whole");
    const json_int_t cycles = number(read_json("whole/stats.json"), "cycles");
    cr_expect_eq(shell("rastrum run small.yaml --frames 3 --max-cycles %lld", cycles).status, 0);
    succeed("diff -r whole out");
    g_autofree char *limit = g_strdup_printf("%lld", cycles - 1);
    g_setenv("LIMIT", limit, true);
    expect_harmless_failure(3, "small.yaml --frames 3 --max-cycles $LIMIT", "frame 2", limit);
}
