/* Containers, accessors and materials. */
#include "tests/model/harness.h"

MODEL_SUITE(gltf);

static const float TRIANGLE[] = {0, 0, 0, 1, 0, 0, 0, 2, 0};

static const char *triangle(void)
{
    add_accessor("VEC3", 5126, 3, TRIANGLE, sizeof TRIANGLE);
    add_accessor("SCALAR", 5123, 3, (uint16_t[]){2, 0, 1}, 6);
    return gltf_with(
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],\n"
        "'nodes': [{'mesh': 0}]");
}

static const char *textured_triangle(void)
{
    write_png("a b.png", 7);
    add_accessor("VEC3", 5126, 3, TRIANGLE, sizeof TRIANGLE);
    add_floats("VEC2", 2, 0, 0, 1, 0, 0, 1);
    add_floats("VEC2", 2, 5, 6, 0, 0, 0, 0);
    return gltf_with(
        "'meshes': [{'primitives': [{'material': 0,"
        "  'attributes': {'POSITION': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 2}}]}],"
        "'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true,"
        "  'normalTexture': {'index': 1}, 'pbrMetallicRoughness':"
        "  {'baseColorFactor': [0.1, 0.2, 0.3, 0.4], 'baseColorTexture': {'index': 0}}}],"
        "'textures': [{'source': 0, 'sampler': 0}, {'source': 1}], 'samplers': [{}],"
        "'images': [{'uri': 'a%20b.png'}, {'uri': 'never opened.png'}], 'nodes': [{'mesh': 0}]");
}

Test(gltf, every_container_gives_the_same_mesh)
{
    const char *json = triangle();
    const mesh *plain = load_mesh(write_gltf(json));
    expect_floats(drawn(plain, ATTRIBUTE_POSITION, 0), 0, 2, 0);
    expect_floats(plain->material.color, 1, 1, 1, 1);

    g_autofree char *data = NULL;
    size_t size = 0;
    cr_assert(g_file_get_contents("data.bin", &data, &size, NULL));
    scratch_write("sub dir/50%.bin", data, size);
    g_autofree char *digits = g_base64_encode((guchar *)data, size);
    const char *data_uri = scratch_format("data:application/octet-stream;base64,%s", digits);
    g_autofree char *absolute = g_canonicalize_filename("sub dir/50%.bin", NULL);
    g_autofree char *file_uri = g_filename_to_uri(absolute, NULL, NULL);
    const char *uris[] = {data_uri,          replaced(data_uri, "=", ""), "sub%20dir/50%25.bin",
                          "sub dir/50%.bin", "sub dir\\\\50%.BIN",        file_uri};
    for (size_t i = 0; i < G_N_ELEMENTS(uris); i++)
        expect_same_drawing(plain, load_mesh(write_gltf(replaced(json, "data.bin", uris[i]))),
                            uris[i]);
    expect_same_drawing(plain, load_mesh(write_gltf(scratch_format("\xEF\xBB\xBF%s", json))),
                        "BOM");
    expect_same_drawing(plain, load_mesh(write_gltf(replaced(json, ": 3}", ": 3.0}"))), "3.0");
    expect_same_drawing(plain, load_mesh(write_glb(json)), "GLB");
}

Test(gltf, streams_keep_the_layout_of_the_file)
{
    const struct {
        int16_t position[4];
        uint8_t color[4];
    } vertices[] = {{{-32768, 0, 0}, {255, 0, 51}}, {{0, 32767, 0}, {0}}, {{0}, {0}}};
    add_accessor("SCALAR", 5121, 3, "\0\1\2", 3);
    add_accessor("VEC3", 5122, 3, vertices, sizeof vertices);
    const char *json = gltf_with("'extensionsRequired': ['KHR_mesh_quantization'],"
                                 "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'indices': 0,"
                                 "'attributes': {'POSITION': 1, 'COLOR_0': 2}}]}]");
    json = replaced(json, "'byteLength': 36", "'byteLength': 36, 'byteStride': 12");
    json = replaced(json, "5122, 'count': 3}",
                    "5122, 'count': 3, 'normalized': true}, {'bufferView': 1, 'byteOffset': 8,"
                    "'type': 'VEC4', 'componentType': 5121, 'count': 3, 'normalized': true}");
    const mesh *m = load_mesh(write_gltf(json));
    const vertex_stream position = m->streams[ATTRIBUTE_POSITION];
    const vertex_stream color = m->streams[ATTRIBUTE_COLOR];
    cr_expect(position.buffer == color.buffer && position.buffer == m->indices);
    cr_expect(position.offset == 4 && position.stride == 12 && color.offset == 12);
    cr_expect(position.format.type == COMPONENT_I16 && m->index_bytes == 1);
    expect_floats(drawn(m, ATTRIBUTE_COLOR, 0), 1, 0, 0.2f, 0);
    expect_floats((const float *)m->bounds, -1, 0, 0, 0, 1, 0);
}

Test(gltf, modes_have_their_opengl_numbers)
{
    static const topology expected[] = {
        TOPOLOGY_POINTS,    TOPOLOGY_LINES,          TOPOLOGY_LINE_LOOP,   TOPOLOGY_LINE_STRIP,
        TOPOLOGY_TRIANGLES, TOPOLOGY_TRIANGLE_STRIP, TOPOLOGY_TRIANGLE_FAN};
    add_accessor("VEC3", 5126, 3, TRIANGLE, sizeof TRIANGLE);
    add_accessor("SCALAR", 5125, 6, (uint32_t[]){0, 1, 2, 2, 1, 0}, 24);
    for (size_t mode = 0; mode < G_N_ELEMENTS(expected); mode++) {
        const mesh *m = load_mesh(write_gltf(gltf_with(
            scratch_format("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {}},"
                           "{'attributes': {'POSITION': 0}, 'indices': 1, 'mode': %zu}]}]",
                           mode))));
        cr_expect(m->topology == expected[mode] && m->index_bytes == 4);
    }
}

Test(gltf, sparse_values_replace_the_base_or_zeros)
{
    add_accessor("VEC3", 5126, 3, TRIANGLE, sizeof TRIANGLE);
    add_accessor("SCALAR", 5121, 1, "\1", 1);
    add_floats("VEC3", 3, 7, 8, 9);
    const char *json = replaced(gltf_with("'nodes': [{'mesh': 0}], 'meshes': [{'primitives': "
                                          "[{'attributes': {'POSITION': 0}}]}]"),
                                "'count': 3",
                                "'count': 3, 'sparse': {'count': 1, 'values': {'bufferView': 2},"
                                "'indices': {'bufferView': 1, 'componentType': 5121}}");
    const mesh *based = load_mesh(write_gltf(json));
    expect_floats(drawn(based, ATTRIBUTE_POSITION, 1), 7, 8, 9);
    expect_floats(drawn(based, ATTRIBUTE_POSITION, 2), 0, 2, 0);
    json = replaced(json, "'bufferView': 0, ", "");
    const mesh *bare = load_mesh(write_gltf(json));
    expect_floats(drawn(bare, ATTRIBUTE_POSITION, 1), 7, 8, 9);
    expect_floats(drawn(bare, ATTRIBUTE_POSITION, 2), 0, 0, 0);

    static const fault faults[] = {
        {"'count': 3", "'count': 1", "accessors[0].sparse.indices: index 1, at position 0, is out"},
        {"{'count': 1", "{'count': 2", "accessors[0].sparse.values.count: 2 elements end at"},
        {"'count': 3", "'count': 3000000000", "past the limit of 256 MB"},
    };
    expect_gltf_faults(json, faults, G_N_ELEMENTS(faults));
}

Test(gltf, materials_give_their_base_color)
{
    const char *json = textured_triangle();
    const material m = load_mesh(write_gltf(json))->material;
    expect_floats(m.color, 0.1f, 0.2f, 0.3f, 0.4f);
    expect_floats((const float *)m.uv_transform, 1, 0, 0, 0, 1, 0);
    cr_expect(m.alpha_mode == ALPHA_MASK && m.alpha_cutoff == 0.25f && m.double_sided && !m.unlit);
    cr_expect(m.texture->pixels[0] == 7 && m.sampler.mip == MIP_LINEAR);

    const mesh *extended = load_mesh(write_gltf(replaced(
        json, "'doubleSided': true",
        "'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_pbrSpecularGlossiness':"
        "{'diffuseFactor': [1, 0, 0, 1], 'diffuseTexture': {'index': 0, 'texCoord': 1}}}")));
    expect_floats(extended->material.color, 1, 0, 0, 1);
    expect_floats(drawn(extended, ATTRIBUTE_UV, 0), 5, 6);
    cr_expect(extended->material.unlit && !extended->material.double_sided);
}

Test(gltf, samplers_have_their_opengl_meanings)
{
    static const struct {
        int code;
        texel_filter minify;
        mip_filter mip;
    } filters[] = {{0x2600, FILTER_NEAREST, MIP_NONE},    {0x2601, FILTER_LINEAR, MIP_NONE},
                   {0x2700, FILTER_NEAREST, MIP_NEAREST}, {0x2701, FILTER_LINEAR, MIP_NEAREST},
                   {0x2702, FILTER_NEAREST, MIP_LINEAR},  {0x2703, FILTER_LINEAR, MIP_LINEAR}};
    const char *json = textured_triangle();
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        const char *sampler =
            scratch_format("[{'minFilter': %d, 'magFilter': 9728, 'wrapS': 33071, 'wrapT': 33648}]",
                           filters[i].code);
        const sampler_state s =
            load_mesh(write_gltf(replaced(json, "[{}]", sampler)))->material.sampler;
        cr_expect(s.minify == filters[i].minify && s.mip == filters[i].mip);
        cr_expect(s.magnify == FILTER_NEAREST && s.wrap_u == WRAP_CLAMP_TO_EDGE &&
                  s.wrap_v == WRAP_MIRRORED_REPEAT);
    }
}

Test(gltf, a_texture_transform_scales_then_turns_then_moves)
{
    const mesh *m = load_mesh(write_gltf(replaced(
        textured_triangle(), "{'index': 0}",
        "{'index': 0, 'extensions': {'KHR_texture_transform':"
        "{'offset': [10, 20], 'scale': [2, 3], 'rotation': 1.57079633, 'texCoord': 1}}}")));
    /* A quarter turn counter-clockwise, with v down, takes +u to -v and +v to +u. */
    expect_floats((const float *)m->material.uv_transform, 0, 3, 10, -2, 0, 20);
    expect_floats(drawn(m, ATTRIBUTE_UV, 0), 5, 6);
}

Test(gltf, an_embedded_image_is_decoded_once)
{
    GBytes *png = small_png(9);
    add_accessor("VEC3", 5126, 3, TRIANGLE, sizeof TRIANGLE);
    add_floats("VEC2", 2, 0, 0, 1, 0, 0, 1);
    add_accessor("SCALAR", 5121, 1, g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    const char *primitive = "{'attributes': {'POSITION': 0, 'TEXCOORD_0': 1}, 'material': 0}";
    const model_pose pose = load_pose(write_glb(gltf_with(scratch_format(
        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [%s, %s]}], 'images': "
        "[{'bufferView': 2}],"
        "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
        "'textures': [{'source': 0}]",
        primitive, primitive))));
    cr_assert_eq(pose.instance_count, 2);
    cr_expect_eq(pose.instances[0].mesh->material.texture->pixels[0], 9);
    cr_expect_eq(pose.instances[0].mesh->material.texture,
                 pose.instances[1].mesh->material.texture);
}

Test(gltf, faults_in_geometry_are_named)
{
    static const fault faults[] = {
        {"'nodes': [", "'nodes' [", "model.gltf:6: bad JSON"},
        {"'2.0'", "'1.0'", "asset.version: this is glTF 1.0"},
        {"'nodes'", "'extensionsRequired': ['EXT_meshopt_compression'], 'nodes'",
         "EXT_meshopt_compression is not supported"},
        {"data.bin", "gone.bin", "buffers[0].uri: ./gone.bin: No such file"},
        {"data.bin", "https://models.invalid/data.bin", "https is never fetched"},
        {"data.bin", ".", "a folder, where a file"},
        {"'byteLength': 44", "'byteLength': 48", "data.bin is cut short: 44 of 48 bytes"},
        {"'byteLength': 36", "'byteLength': 45", "bufferViews[0].byteLength: the view ends at"},
        {"'byteLength': 36", "'byteLength': 36, 'byteStride': 4", "a stride of 4 is less"},
        {"5126, 'count': 3", "5126, 'count': 4", "model.gltf: accessors[0].count: 4 elements end"},
        {"5126, 'count': 3", "5126, 'count': -1", "accessors[0].count: expected a whole number"},
        {"5126, 'count': 3", "5126, 'count': 2", "accessors[1]: index 2, at position 0, is out"},
        {"5123, 'count': 3", "5123, 'count': 2", "2 vertices do not make whole triangles"},
        {"5123", "5122", "indices must be unsigned"},
        {"5126", "5124", "componentType: 5124 is not one of"},
        {"'VEC3'", "'vec3'", "accessors[0]: unknown type 'vec3'; did you mean 'VEC3'?"},
        {"'VEC3'", "'VEC2'", "attributes.POSITION: accessors[0] has 2 components, not 3"},
        {"'indices': 1", "'indices': 2", "primitives[0].indices: index 2 is out of range"},
        {"'indices': 1", "'mode': 7", "primitives[0].mode: 7 is not a mode"},
        {"{'mesh': 0}", "{}", "model.gltf: the file has nothing to draw"},
    };
    expect_gltf_faults(triangle(), faults, G_N_ELEMENTS(faults));
}

Test(gltf, faults_in_materials_are_named)
{
    static const fault faults[] = {
        {"a%20b.png", "gone.png", "images[0].uri: ./gone.png: No such file"},
        {"a%20b.png", "data.bin", "images[0]: ./data.bin: not a PNG"},
        {"'MASK'", "'MASKED'", "materials[0]: unknown alphaMode 'MASKED'; did you mean 'MASK'?"},
        {"[{}]", "[{'wrapS': 1}]", "samplers[0].wrapS: 1 is not one of 10497, 33071, 33648"},
        {"0.3, 0.4]", "0.3]", "baseColorFactor: expected an array of 4 numbers"},
        {"true", "'yes'", "materials[0].doubleSided: expected true or false"},
        {"'TEXCOORD_0': 1, ", "", "TEXCOORD_0: missing, but the material's texture needs it"},
        {"'VEC2', 'componentType': 5126, 'count': 3", "'VEC2', 'componentType': 5126, 'count': 2",
         "TEXCOORD_0: has 2 vertices, but POSITION has 3"},
    };
    expect_gltf_faults(textured_triangle(), faults, G_N_ELEMENTS(faults));
}

Test(gltf, a_file_cut_anywhere_is_refused)
{
    const char *json = triangle();
    const char *paths[] = {write_gltf(json), write_glb(json)};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *whole = NULL;
        size_t size = 0;
        cr_assert(g_file_get_contents(paths[i], &whole, &size, NULL));
        while (size--)
            expect_refusal(scratch_write(paths[i], whole, size), paths[i]);
    }
}

Test(gltf, version_1_is_named_also_as_a_number)
{
    expect_refusal(write_gltf("{'asset': {'version': 1}}"), "this is glTF 1; only version 2");
}
