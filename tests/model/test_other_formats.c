#include <signal.h>

#include "sim/model/import/importer.h"
#include "tests/model/harness.h"

MODEL_SUITE(other_formats);

static const char OFF_SQUARE[] = "OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n";

/* A triangle in a group, each with its own offset. */
static const char AC3D_TREE[] =
    "AC3Db\nMATERIAL \"red\" rgb 1 0 0 amb 0 0 0 emis 0 0 0 spec 0 0 0 "
    "shi 0 trans 0.25\n"
    "OBJECT world\nkids 1\nOBJECT group\nloc 0 5 0\nkids 1\n"
    "OBJECT poly\nname \"leaf\"\nloc 2 0 0\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\n"
    "numsurf 1\nSURF 0x0\nmat 0\nrefs 3\n0 0 0\n1 1 0\n2 0 1\nkids 0\n";

Test(other_formats, a_mesh_without_a_material_is_white)
{
    const mesh *m = load_mesh(scratch_write_text("a.off", OFF_SQUARE));
    cr_expect(m->vertex_count == 4 && m->index_count == 6);
    expect_floats(m->material.color, 1, 1, 1, 1);
}

Test(other_formats, nodes_materials_and_textures_come_through)
{
    const model_pose pose = load_pose(scratch_write_text("a.ac", AC3D_TREE));
    cr_assert_eq(pose.instance_count, 1);
    expect_floats((const float *)pose.instances[0].bounds, 2, 5, 0, 3, 6, 0);
    expect_floats(pose.instances[0].mesh->material.color, 1, 0, 0, 0.75f);
    cr_expect_eq(pose.instances[0].mesh->material.alpha_mode, ALPHA_BLEND);

    scratch_write_text("a.ac", replaced(AC3D_TREE, "numvert", "texture \"bark.png\"\nnumvert"));
    expect_refusal("a.ac", "a.ac: texture: ./bark.png: No such file");
    write_png("bark.png", 4);
    cr_expect_eq(load_mesh("a.ac")->material.texture->pixels[0], 4);
}

Test(other_formats, faults_name_the_file)
{
    expect_refusal(scratch_write_text("a.fbx", "not a model at all"),
                   "a.fbx: assimp cannot read it");
    expect_refusal(scratch_write_text("a.off", "OFF\n2000000000 1 0\n"), "a.off: assimp");
    expect_refusal(scratch_write_text("a.objj", "v 0 0 0\n"), "format 'objj'; did you mean 'obj'?");
    expect_refusal(scratch_write_text("a.wrl", "#VRML\n"), "The choices are gltf, glb, obj");
    expect_refusal(scratch_write_text("model", "v 0 0 0\n"), "needs an extension");
}

/* As assimp hands them over from some files. */
Test(other_formats, vertex_colours_may_be_signed_bytes_or_all_zero)
{
    struct aiVector3D corners[3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    struct aiColor4D colors[3] = {{-1, -1, -1, -1}, {51, -52, 0, -1}, {0, 0, 0, -1}};
    const struct aiMesh from = {.mNumVertices = 3, .mVertices = corners, .mColors = {colors}};
    model *m = load(scratch_write_text("a.off", OFF_SQUARE));
    importer im = {.model = m, .path = "a.blend"};
    cr_assert(import_mesh(&im, &from, &(mesh_recipe){.signed_colors = true}));
    memset(colors, 0, sizeof colors);
    cr_assert(import_mesh(&im, &from, &(mesh_recipe){0}));
    const model_mesh *meshes = (const model_mesh *)m->meshes->data;
    expect_floats(drawn(&meshes[1].mesh, ATTRIBUTE_COLOR, 0), 1, 1, 1, 1);
    expect_floats(drawn(&meshes[1].mesh, ATTRIBUTE_COLOR, 1), 0.2f, 0.8f, 0, 1);
    cr_expect_null(meshes[2].mesh.streams[ATTRIBUTE_COLOR].buffer);
}

Test(other_formats, a_colour_of_four_zeros_is_no_material_but_black_is)
{
    const char *effect =
        "<COLLADA version='1.4.1'><library_effects><effect "
        "id='e'><profile_COMMON><technique><phong>"
        "<diffuse><color>0 0 0 0</color></diffuse></phong></technique></profile_COMMON></effect>"
        "</library_effects><library_materials><material id='m'><instance_effect url='#e'/>"
        "</material></library_materials><library_geometries><geometry id='g'><mesh><source id='s'>"
        "<float_array id='f' count='9'>0 0 0 1 0 0 0 1 0</float_array><technique_common>"
        "<accessor source='#f' count='3' stride='3'><param name='X' type='float'/>"
        "<param name='Y' type='float'/><param name='Z' type='float'/></accessor></technique_common>"
        "</source><vertices id='v'><input semantic='POSITION' source='#s'/></vertices>"
        "<triangles count='1' material='m'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<p>0 1 2</p></triangles></mesh></geometry></library_geometries><library_visual_scenes>"
        "<visual_scene id='w'><node><instance_geometry url='#g'/></node></visual_scene>"
        "</library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>";
    expect_floats(load_mesh(scratch_write_text("a.dae", effect))->material.color, 1, 1, 1, 1);
    scratch_write_text("a.dae", replaced(effect, "0 0 0 0<", "0 0 0 1<"));
    expect_floats(load_mesh("a.dae")->material.color, 0, 0, 0, 1);
}

static bool crash(G_GNUC_UNUSED importer *im)
{
    return raise(SIGKILL) == 0;
}

Test(other_formats, a_crash_in_the_trial_is_an_input_error)
{
    g_autoptr(GError) error = NULL;
    importer im = {.path = "a.x", .error = &error};
    cr_assert_not(import_trial(&im, 0, crash));
    cr_expect_str_eq(error->message, "a.x: assimp crashed on this file, which may be damaged");
}
