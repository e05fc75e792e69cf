/* The limits of docs/limits.md, and the program on a cluster's share of memory. */
#include "tests/cli/harness.h"

CLI_SUITE(limits);

#define refused(arguments, ...) \
    expect_failure(2, CLUSTER_MEMORY "rastrum run " arguments, __VA_ARGS__)

static const char *repeated(const char *format, int count)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, format, i);
    return scratch_keep(g_string_free(text, false), g_free);
}

Test(limits, ordinary_commands_need_no_more)
{
    succeed(CLUSTER_MEMORY "rastrum run small.yaml --wave w.fst && rastrum report out && "
                           "rastrum pixel small.yaml 32,24 && "
                           "rastrum sweep small.yaml --vary shader.cores=1,2 -j 2 -o s 2>&1 && "
                           "rastrum report s && test -s out/report.html -a -s s/report.html");
}

Test(limits, targets_and_images)
{
    refused("small.yaml --size 8193x1", "8192");
    scratch_write_text("a.yaml", "size: [1, 8193]\ndraws: []\n");
    refused("a.yaml", "a.yaml:1:", "8192");
    scratch_write_text("wide.pgm", "P5 8193 1 255 ");
    scratch_write_text("a.yaml", "draws: [{shape: cube, texture: wide.pgm}]\n");
    refused("a.yaml", "a.yaml:1: texture: ./wide.pgm", "8192");
}

/* The files are holes, which take neither time nor disk. */
Test(limits, files_are_refused_by_their_size_alone)
{
    succeed("truncate -s 5G a.glb a.obj a.fbx a.yaml a.png && truncate -s 17M a.tgsi");
    refused("a.glb", "a.glb", "limit of 2 GB");
    refused("a.obj", "a.obj", "limit of 2 GB");
    refused("a.fbx", "a.fbx", "limit of 2 GB");
    refused("a.yaml", "a.yaml", "limit of 2 GB");
    refused("small.yaml -c a.yaml", "a.yaml", "limit of 2 GB");
    refused("small.yaml --set draws.0.texture=a.png", "a.png", "limit of 2 GB");
    refused("small.yaml --set draws.0.vertex_shader=a.tgsi", "a.tgsi", "limit of 16 MB");
}

Test(limits, nesting)
{
    scratch_write_text("a.yaml", repeated("[", 100000));
    refused("a.yaml", "a.yaml:1:", "32 deep");
    scratch_write_text("a.gltf", repeated("[", 100000));
    refused("a.gltf", "a.gltf:1:", "limit of 2048 levels");
}

Test(limits, the_length_and_nesting_of_a_shader)
{
    const char *start = "FRAG\nDCL OUT[0], COLOR\nDCL TEMP[0]\n";
    scratch_write_text(
        "a.tgsi", scratch_format("%s%sEND\n", start, repeated("MOV OUT[0], TEMP[0]\n", 40000)));
    refused("small.yaml --set draws.0.fragment_shader=a.tgsi", "a.tgsi:", "32768");
    scratch_write_text("a.tgsi", scratch_format("%s%sEND\n", start, repeated("BGNLOOP\n", 33)));
    refused("small.yaml --set draws.0.fragment_shader=a.tgsi", "a.tgsi:36:", "32");
}

Test(limits, the_draws_of_all_models_count_together)
{
    scratch_write_text("a.obj", scratch_format("v 0 0 0\n%s", repeated("g %d\np 1\n", 2000)));
    scratch_write_text("a.yaml", scratch_format("draws:\n%s", repeated("- mesh: a.obj\n", 501)));
    refused("a.yaml", "a.yaml:502:", "limit of 1000000 draws");
}

/* With its mipmaps, an image of 8192 x 8192 takes a third of a GB, and a pattern a twelfth. The
 * images have only headers, so decoding even one would give another message. */
Test(limits, textures_are_counted_before_any_is_decoded)
{
    for (int i = 0; i < 12; i++)
        scratch_write_text(scratch_format("%d.pgm", i), "P5 8192 8192 255 ");
    scratch_write_text(
        "a.yaml", scratch_format("draws:\n%s", repeated("- {shape: cube, texture: %d.pgm}\n", 12)));
    refused("a.yaml", "a.yaml:13:", "limit of 4 GB");

    const char *materials = repeated("newmtl %1$d\nmap_Kd %1$d.pgm\n", 12);
    scratch_write_text("a.mtl", materials);
    scratch_write_text(
        "a.obj", scratch_format("mtllib a.mtl\nv 0 0 0\n%s", repeated("usemtl %d\np 1\n", 12)));
    refused("a.obj", "a.obj", "limit of 4 GB");

    const char *patterns = repeated("- {shape: cube, texture: {size: 4096, cells: 1%d}}\n", 99);
    scratch_write_text("a.yaml", scratch_format("draws:\n%s", patterns));
    refused("a.yaml", "a.yaml:49:", "limit of 4 GB");
}

Test(limits, too_little_memory_is_an_error_that_leaves_nothing_behind)
{
    if (!*CLUSTER_MEMORY)
        cr_skip_test("AddressSanitizer cannot run under ulimit -v");
    /* The targets take 512 MB, and then the frame's copy takes 256 MB. */
    scratch_write_text("a.yaml", "size: [8192, 8192]\ndraws: []\n");
    expect_failure(2, "ulimit -v 300000; rastrum run a.yaml", "out of memory");
    expect_failure(2, "ulimit -v 716800; rastrum run a.yaml", "`ulimit -v` allows 700 MB");
    cr_expect_str_empty(succeed("find . -name '.rastrum-*'"));
}
