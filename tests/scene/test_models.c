/* Models in scenes and on their own: materials, nodes, cameras, animation and skinning. */
#include <math.h>
#include <string.h>

#include "tests/scene/harness.h"

SCENE_SUITE(models);

/* A square from -1 to 1, whose lower edge follows joint 0, and whose upper edge follows joints 0
 * and 1 equally; and two keyframes, a second apart. */
static const struct {
    float positions[4][3], uvs[4][2], weights[4][4];
    uint8_t joints[4][4];
    float times[2], moves[2][3], turns[2][4];
} data = {
    {{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {1, 1, 0}},
    {{0, 1}, {1, 1}, {0, 0}, {1, 0}},
    {{1}, {1}, {0.5f, 0, 0, 0.5f}, {0.5f, 0, 0, 0.5f}},
    {{0}, {0}, {0, 0, 0, 1}, {0, 0, 0, 1}},
    {0, 1},
    {{0, 0, 0}, {0, 8, 0}},
    {{0, 0, 0, 1}, {0, 0.8660254f, 0, 0.5f}}, /* 120 degrees about y */
};

#define ACCESSOR(offset, type, count, more) \
    "{'bufferView':0,'byteOffset':" #offset ",'type':'" #type "','count':" #count more "}"
#define FLOATS ",'componentType':5126"
#define PRIMITIVE(more) \
    "{'primitives':[{'mode':5,'attributes':{'POSITION':0,'TEXCOORD_0':1" more "}]}"
#define SKINNED_MESH PRIMITIVE(",'WEIGHTS_0':2,'JOINTS_0':3}")
#define MESH_OF(material) PRIMITIVE("},'material':" #material)
#define UNLIT "'extensions':{'KHR_materials_unlit':{}}"
#define ANIMATION(name, node, path, output)                             \
    "{'name':'" name "','samplers':[{'input':4,'output':" #output "}]," \
    "'channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path "'}}]}"

/* Two world units are four pixels. */
#define FRONT_VIEW                                                                    \
    "size: [16, 16]\ncamera: {eye: [0, 0, 9], projection: orthographic, height: 8}\n" \
    "light: {direction: [0, 0, 1]}\n"

/* In the members, ' stands for ". */
static void write_model(const char *path, const char *members)
{
    static const char *const accessors[] = {
        ACCESSOR(0, VEC3, 4, FLOATS),     ACCESSOR(48, VEC2, 4, FLOATS),
        ACCESSOR(80, VEC4, 4, FLOATS),    ACCESSOR(144, VEC4, 4, ",'componentType':5121"),
        ACCESSOR(160, SCALAR, 2, FLOATS), ACCESSOR(168, VEC3, 2, FLOATS),
        ACCESSOR(192, VEC4, 2, FLOATS),   NULL};
    g_autofree char *list = g_strjoinv(",", (char **)accessors);
    g_autofree char *json =
        g_strdup_printf("{'asset':{'version':'2.0'},'buffers':[{'uri':'m.bin','byteLength':%zu}],"
                        "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[%s],%s}",
                        sizeof data, sizeof data, list, members);
    scratch_write("m.bin", &data, sizeof data);
    scratch_write_text(path, g_strdelimit(json, "'", '"'));
}

static void write_skinned_model(const char *path)
{
    write_model(path, "'meshes':[" SKINNED_MESH "],'skins':[{'joints':[1,2]}],"
                      "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{}],"
                      "'scenes':[{'nodes':[0,1]}],'animations':[" ANIMATION(
                          "turn", 1, "rotation", 6) "," ANIMATION("WALK", 2, "translation", 5) "]");
}

/* Half a second in, joint 1 has risen by 4, and so the upper edge by 2. */
Test(models, skinning_follows_the_chosen_animation)
{
    write_skinned_model("m.gltf");
    expect_area(render(FRONT_VIEW "draws: [{mesh: m.gltf, animation: WALK}]"), 6, 6, 10, 10);
    expect_area(render(FRONT_VIEW "frames: 16\ndraws: [{mesh: m.gltf, animation: WALK}]"), 6, 2, 10,
                10);
    expect_area(render(FRONT_VIEW "frames: 2\nfps: 2\ndraws: [{mesh: m.gltf, animation: 1, "
                                  "translate: [1, 0, 0], constants: [[9], [9]]}]"),
                8, 2, 12, 10);
    expect_area(render(FRONT_VIEW "frames: 16\ndraws: [{mesh: m.gltf, animation: none}]"), 6, 6, 10,
                10);
    expect_refusal("draws: [{mesh: m.gltf, animation: tunr}]",
                   "scene.yaml:1: unknown animation 'tunr'; did you mean 'turn'?");
    expect_refusal("draws: [{mesh: m.gltf, animation: 2}]", "from 0 to 1");
}

/* The command processor is charged for each constant that a shader declares. */
Test(models, a_skinned_draw_loads_only_its_own_joints)
{
    write_skinned_model("m.gltf");
    const shot s = render(FRONT_VIEW "draws: [{mesh: m.gltf, constants: [[9]]}]");
    cr_expect_eq(s.programs[SHADER_VERTEX]->constant_count, 32 + 1 + 2 * 3);
}

Test(models, skinning_turns_normals)
{
    write_skinned_model("m.gltf");
    const shot s = render(FRONT_VIEW "frames: 2\nfps: 2\ndraws: [{mesh: m.gltf}]");
    expect_area(s, 7, 6, 9, 10);
    expect_grey(s, 8, 8, 0.15 + 0.85 * 0.5); /* 60 degrees from the light */
}

Test(models, a_model_on_its_own_walks_within_the_picture)
{
    write_skinned_model("m.GLTF");
    const rectangle first = drawn_area(render_path("m.GLTF", (scene_extent){64, 64, 1}));
    const shot s = render_path("m.GLTF", (scene_extent){64, 64, 30});
    const rectangle last = drawn_area(s);
    cr_expect(first.x0 > 0 && first.x1 < 64 && first.y1 - first.y0 > 40);
    cr_expect(last.y0 > 0 && last.y1 < 64 && last.y1 - last.y0 > 2 * (last.x1 - last.x0));
    cr_expect_eq(counter(s, "clipper", "accepted"), 2 * 30);
    cr_expect_str_eq(s.labels[0], "m.GLTF");
}

Test(models, a_white_model_on_its_own_is_not_washed_out)
{
    write_model("m.gltf",
                "'meshes':[" PRIMITIVE(
                    "}") "],'scenes':[{'nodes':[0,1]}],"
                         "'nodes':[{'mesh':0},{'camera':0,'translation':[0,0,8]}],"
                         "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}]");
    const double cosine = 1 / sqrt(0.25 * 0.25 + 0.5 * 0.5 + 1);
    expect_grey(render_path("m.gltf", (scene_extent){17, 17, 1}), 8, 8,
                0.75 * (0.35 + 0.85 * cosine + 0.3 * pow(cosine, 32)));
}

Test(models, a_model_on_its_own_is_seen_by_its_moving_camera)
{
    write_model(
        "m.gltf",
        "'meshes':[" PRIMITIVE(
            "}") "],'scenes':[{'nodes':[0,1]}],"
                 "'nodes':[{'mesh':0},{'children':[2]},{'camera':0,'translation':[0,0,8]}],"
                 "'cameras':[{'type':'perspective','perspective':{'yfov':1.5707963,'znear':1}}],"
                 "'animations':[" ANIMATION("rise", 1, "translation", 5) "]");
    expect_area(render_path("m.gltf", (scene_extent){32, 16, 1}), 15, 7, 17, 9);
    expect_area(render_path("m.gltf", (scene_extent){32, 16, 16}), 15, 11, 17, 13);
}

Test(models, a_mirrored_node_keeps_its_front_but_a_mirrored_draw_does_not)
{
    write_model("m.gltf", "'meshes':[" PRIMITIVE("}") "],'nodes':[{'mesh':0,'scale':[-1,1,1]}],"
                                                      "'scenes':[{'nodes':[0]}]");
    expect_grey(render(FRONT_VIEW "draws: [{mesh: m.gltf}]"), 8, 8, 1);
    expect_grey(render(FRONT_VIEW "draws: [{mesh: m.gltf, shading: flat}]"), 8, 8, 1);
    cr_expect_eq(count_drawn(render(FRONT_VIEW "draws: [{mesh: m.gltf, scale: [-1, 1, 1]}]")), 0);
}

static shot render_material(const char *material, const char *keys)
{
    write_quarters_png("q.png");
    write_model("m.gltf", scratch_format(
                              "'meshes':[" MESH_OF(
                                  0) "],'nodes':[{'mesh':0}],"
                                     "'scenes':[{'nodes':[0]}],'images':[{'uri':'q.png'}],"
                                     "'samplers':[{'magFilter':9728}],"
                                     "'textures':[{'source':0,'sampler':0}],'materials':[{"
                                     "'pbrMetallicRoughness':{'baseColorTexture':{'index':0}},%s}]",
                              material));
    return render(FRONT_VIEW "draws: [{mesh: m.gltf, specular: 0, %s}]", keys);
}

/* The texture's bottom right quarter, at pixel (9, 9), is white with an alpha of 0. */
Test(models, materials_apply_unless_keys_override_them)
{
    const shot opaque = render_material(UNLIT, "");
    expect_color(opaque, 7, 7, 1, 0, 0);
    cr_expect_arr_eq(pixel(opaque, 9, 9), ((uint8_t[]){255, 255, 255, 255}), 4);
    expect_grey(render_material(UNLIT, "blend: alpha"), 9, 9, 0);

    const shot masked = render_material("'alphaMode':'MASK'", "");
    cr_expect(count_drawn(masked) == 12 && depth_at(masked, 9, 9) == 1);
    cr_expect_eq(count_drawn(render_material("'alphaMode':'MASK'", "alpha_cutoff: 0")), 16);
    cr_expect_eq(count_drawn(render_material("'alphaMode':'BLEND'", "")), 12);
    cr_expect_eq(count_drawn(render_material("'alphaMode':'BLEND'", "blend: none")), 16);

    const char *behind = "rotate: {roll: 0, yaw: 180}";
    cr_expect_eq(count_drawn(render_material("'doubleSided':false", behind)), 0);
    expect_grey(render_material("'doubleSided':true", behind), 6, 9, 1);
    cr_expect_eq(count_drawn(render_material("'doubleSided':true", "cull: front")), 0);

    expect_grey(render_material(UNLIT, "rotate: {yaw: 60}"), 8, 9, 1);
    expect_grey(render_material(UNLIT, "rotate: {yaw: 60}, shading: phong"), 8, 9, 0.575);
}

Test(models, translucent_materials_come_last_from_back_to_front)
{
#define GLASS(color) \
    "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':" color "}," UNLIT "}"
    write_model("m.gltf", "'meshes':[" MESH_OF(0) "," MESH_OF(
                              1) "],'scenes':[{'nodes':[0,1]}],"
                                 "'nodes':[{'mesh':0,'translation':[0,0,2]},{'mesh':1}],"
                                 "'materials':[" GLASS("[1,0,0,0.5]") "," GLASS("[0,1,0,0.5]") "]");
    const shot s = render(FRONT_VIEW "draws: [{mesh: m.gltf}, {" UNLIT_SQUARE
                                     ", color: [0, 0, 1], translate: [0, 0, -2]}]");
    expect_color(s, 8, 8, 0.5, 0.25, 0.25);
    cr_expect_eq(pixel(s, 8, 8)[3], 255);
    cr_expect_float_eq(depth_at(s, 8, 8), (11 - 0.1) / (100 - 0.1), 1e-6);
}
