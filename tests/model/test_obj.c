#include <math.h>
#include <stdio.h>

#include "sim/model/import/text.h"
#include "tests/model/harness.h"

MODEL_SUITE(obj);

#define CORNERS "v 0 0 0\nv 1 0 0\nv 1 0.5 0\nv 0 0.5 0\n"

static const char SQUARE[] = CORNERS "vt 0 0\nvt 0.25 0.75\nvn 0 0 1\n"
                                     "f 3/2/1 1/1/1 2/1/1\n"
                                     "f 3/2/1 4/1/1 1/1/1\n";

static const char PAINTED[] = "mtllib a.mtl\n" CORNERS "usemtl wood\nf 1 2 3\n";
static const char WOOD[] = "newmtl wood\nKd 0.5 0.25 1\nmap_Kd maps/old oak.png\n";

static const mesh *load_obj(const char *text)
{
    return load_mesh(scratch_write_text("a.obj", text));
}

Test(obj, corners_share_vertices_and_keep_their_order)
{
    const mesh *m = load_obj(SQUARE);
    cr_assert(m->vertex_count == 4 && m->index_count == 6 && m->index_bytes == 2);
    expect_floats(drawn(m, ATTRIBUTE_POSITION, 0), 1, 0.5f, 0);
    expect_floats(drawn(m, ATTRIBUTE_POSITION, 4), 0, 0.5f, 0);
    expect_floats(drawn(m, ATTRIBUTE_UV, 0), 0.25f, 0.75f);
    expect_floats(drawn(m, ATTRIBUTE_NORMAL, 0), 0, 0, 1);
    expect_floats(m->material.color, 1, 1, 1, 1);
    expect_floats((const float *)m->material.uv_transform, 1, 0, 0, 0, -1, 1);
}

Test(obj, spelling_does_not_change_the_mesh)
{
    static const char *const changes[][2] = {
        {"v 0 0 0", "\xEF\xBB\xBFv 0 0 0"},
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", "\n\n \t"},
        {"\n", " # note\n"},
        {"\n", "#note\n"},
        {"\n", "\n# C:\\models\\\n"},
        {" ", " \t "},
        {"0.5", ".5"},
        {"0.5", "+5E-1"},
        {"v ", "V "},
        {"1 0.5 0", "2 1 0 2"},
        {" 1/1/1", " \\\n1/1/1"},
        {" 1/1/1", "\\\r\n 1/1/1"},
        {"3/2/1", "-2/-1/-1"},
        {"vt 0 0", "vt 0"},
        {"0.75", "0.75 0"},
        {"f ", "g one\ns 1\nusemtl none\nf "},
        {"4/1/1 1/1/1\n", "4/1/1 1/1/1"},
    };
    const mesh *clean = load_obj(SQUARE);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        expect_same_drawing(clean, load_obj(replaced(SQUARE, changes[i][0], changes[i][1])),
                            changes[i][1]);
}

Test(obj, a_large_grid_keeps_every_corner)
{
    enum { SIDE = 257 }; /* more vertices than 16 bits can number */
    static const int offsets[] = {0, 1, SIDE + 1, 0, SIDE + 1, SIDE};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        g_string_append_printf(text, "v %d %d 0\n", i % SIDE, i / SIDE);
    for (int i = 1; i <= SIDE * (SIDE - 1); i++)
        if (i % SIDE)
            g_string_append_printf(text, "f %d %d %d %d\n", i, i + 1, i + SIDE + 1, i + SIDE);
    const mesh *m = load_obj(text->str);
    cr_assert(m->vertex_count == SIDE * SIDE && m->index_bytes == 4);
    cr_assert_eq(m->index_count, 6 * (SIDE - 1) * (SIDE - 1));
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < m->index_count; i++) {
        vec3 p;
        mesh_position(m, vertex_at(mesh_order(m), i), p);
        wrong += (uint32_t)(p[1] * SIDE + p[0]) != i / 6 + i / 6 / (SIDE - 1) + offsets[i % 6];
    }
    cr_expect_eq(wrong, 0);
}

/* Twice the area, as seen from the axis after `x` and `y`. */
static double signed_area(const float *a, const float *b, const float *c, int x, int y)
{
    return (b[x] - a[x]) * (c[y] - a[y]) - (b[y] - a[y]) * (c[x] - a[x]);
}

/* Triangles that all wind as the polygon does, and sum to its area, tile it. */
static void expect_tiling(vec3 *corners, int count, int x, int y)
{
    g_autoptr(GString) text = g_string_new(NULL);
    double area = 0;
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "v %g %g %g\n", corners[i][0], corners[i][1], corners[i][2]);
        area += signed_area(corners[0], corners[i], corners[(i + 1) % count], x, y);
    }
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s %d", i ? "" : "f", i + 1);
    const mesh *m = load_obj(text->str);
    cr_assert_eq(mesh_order(m).count, 3U * (count - 2));
    double sum = 0;
    for (uint32_t i = 0; i < mesh_order(m).count; i += 3) {
        const double part =
            signed_area(drawn(m, ATTRIBUTE_POSITION, i), drawn(m, ATTRIBUTE_POSITION, i + 1),
                        drawn(m, ATTRIBUTE_POSITION, i + 2), x, y);
        cr_assert(part * area >= 0, "%s", text->str);
        sum += part;
    }
    cr_assert_eq(sum, area, "%s", text->str);
}

/* Skylines on a small grid, full of corners in line, from any corner and in any axis plane. */
Test(obj, concave_polygons_are_tiled)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        const int count = g_rand_int_range(random, 4, 24),
                  start = g_rand_int_range(random, 0, count);
        const int x = round % 3, y = (x + 1 + round / 3 % 2) % 3;
        vec3 corners[24] = {0};
        for (int i = 0; i < count; i++) {
            float *corner = corners[(start + i) % count];
            corner[x] = (float)CLAMP(i, 1, count - 2);
            corner[y] = i == 0 || i == count - 1 ? 0 : (float)g_rand_int_range(random, 1, 5);
        }
        expect_tiling(corners, count, x, y);
    }
}

Test(obj, a_polygon_may_bridge_to_a_hole)
{
    expect_tiling(
        (vec3[]){{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}},
        10, 0, 1);
}

Test(obj, numbers_round_as_in_the_c_library)
{
    static const char *const numbers[] = {"0.1",
                                          "-.5",
                                          "7.",
                                          "+3.25",
                                          "-0",
                                          "1e-3",
                                          "16777217",
                                          "0.333333343267441",
                                          "123456789.12345678901"};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        const mesh *m = load_obj(scratch_format("v %s 0 0\n", numbers[i]));
        cr_expect_eq(drawn(m, ATTRIBUTE_POSITION, 0)[0], (float)strtod(numbers[i], NULL), "%s",
                     numbers[i]);
    }
    expect_floats(drawn(load_obj("v 1 2 3 2\n"), ATTRIBUTE_POSITION, 0), 0.5f, 1, 1.5f);
}

Test(obj, runs_are_drawn_in_the_order_of_the_file)
{
    const model_pose pose = load_pose(scratch_write_text(
        "a.obj", CORNERS "vt 1 1\no a\nl 1 2 3\no b\nf 1 2 3\nf 1/1 2/1 3/1\no a\np 4\n"));
    cr_assert_eq(pose.instance_count, 4);
    const mesh *lines = pose.instances[0].mesh;
    cr_expect(lines->topology == TOPOLOGY_LINES && mesh_order(lines).count == 4);
    cr_expect_str_eq(pose.instances[1].mesh->name, "b");
    cr_expect_null(pose.instances[1].mesh->streams[ATTRIBUTE_UV].buffer);
    expect_floats(drawn(pose.instances[2].mesh, ATTRIBUTE_UV, 0), 1, 1);
    cr_expect_eq(pose.instances[3].mesh->topology, TOPOLOGY_POINTS);
}

Test(obj, vertices_alone_are_a_point_cloud_with_any_colors)
{
    const mesh *m = load_obj("v 0 0 0\nv 1 0 0 0.5 0 1\nv 2 0 0 0 1 0 1\n");
    cr_expect(m->topology == TOPOLOGY_POINTS && m->vertex_count == 3 && !m->indices);
    expect_floats(drawn(m, ATTRIBUTE_COLOR, 0), 1, 1, 1, 1);
    expect_floats(drawn(m, ATTRIBUTE_COLOR, 1), 0.5f, 0, 1, 1);
    expect_floats(drawn(m, ATTRIBUTE_COLOR, 2), 0, 1, 0, 1);
    expect_floats(drawn(load_obj("v 0 0 0 255 51 0\n"), ATTRIBUTE_COLOR, 0), 1, 0.2f, 0, 1);
}

Test(obj, unusable_normals_are_left_to_be_computed)
{
    static const char *const normals[] = {"vn 0 0 0", "vn nan -nan(ind) inf"};
    for (size_t i = 0; i < G_N_ELEMENTS(normals); i++)
        cr_expect_null(
            load_obj(replaced(SQUARE, "vn 0 0 1", normals[i]))->streams[ATTRIBUTE_NORMAL].buffer);
}

Test(obj, faults_name_their_line)
{
    static const fault faults[] = {
        {"4/1/1", "5/1/1", "a.obj:9: vertex index 5 is out of range: the file has 4"},
        {"4/1/1", "0/1/1", "a.obj:9: vertex index 0 is out of range"},
        {"4/1/1", "-5/1/1", "a.obj:9: vertex index -5 is out of range"},
        {"4/1/1", "4/3/1", "a.obj:9: texture coordinate index 3"},
        {"2/1/1", "2/1/2", "a.obj:8: normal index 2"},
        {"4/1/1", "4.0/1/1", "a.obj:9: '4.0/1/1' is not a corner"},
        {"4/1/1 1/1/1\n", "4/1/1", "a.obj:9: 'f' needs at least 3 corners, but has 2"},
        {"4/1/1 1/1/1\n", "4/1/1 1/", "a.obj:9: corner '1/' has other fields"},
        {"v 1 0 0", "v 1 0", "a.obj:2: a vertex takes x y z"},
        {"v 1 0 0", "v 1 0 0 0", "a.obj:2: a vertex cannot have a w of 0"},
        {"1 0.5", "1 0,5", "a.obj:3: '0,5' is not a number"},
        {"vn ", "vnn ", "a.obj:7: unknown statement 'vnn'; did you mean 'vn'?"},
        {"vn ", "surf ", "a.obj:7: free-form"},
        {"f ", "# ", "ends before any face"},
    };
    expect_text_faults("a.obj", SQUARE, faults, G_N_ELEMENTS(faults));
    expect_refusal(scratch_write("a.obj", "\xFF\xFEv\0 \0", 6), "UTF-16");
    expect_refusal(scratch_write_text("a.obj", "v 0 0 0\nv 1 1 0."),
                   "a.obj:2: the file ends in mid-line");
    expect_refusal(scratch_write_text("a.obj", "# nothing\n"), "nothing to draw");
    expect_refusal(scratch_write_text("a.obj", ""), "a.obj: the file is empty");
    expect_refusal("gone.obj", "gone.obj: No such file");
}

Test(obj, spelling_does_not_change_the_material)
{
    static const char *const changes[][2] = {
        {"Kd 0.5", "Kd 0.5"},
        {"newmtl", "\xEF\xBB\xBFnewmtl"},
        {"\n", " \r\n\t"},
        {"\n", " # note\n"},
        {"\n", " #note\n"},
        {"maps/", ".\\maps\\"},
        {"maps/old oak.png", "\"maps/old oak.png\""},
        {"oak.png", "OAK.PNG"},
        {"map_Kd", "map_kd -bm 1 -mm 0 1 -blendu on"},
        {"newmtl", "newmtl unused\nmap_Kd gone.png\nnewmtl"},
    };
    write_png("maps/old oak.png", 3);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        scratch_write_text("a.mtl", replaced(WOOD, changes[i][0], changes[i][1]));
        const material m = load_obj(PAINTED)->material;
        expect_floats(m.color, 0.5f, 0.25f, 1, 1);
        cr_expect(m.texture->pixels[0] == 3 && m.alpha_mode == ALPHA_OPAQUE, "%s", changes[i][1]);
    }
}

Test(obj, materials_have_opacity_and_texture_options)
{
    write_png("t.png", 3);
    scratch_write_text("my first.mtl",
                       "newmtl Material #1\nd 0.25\nTr 0.25\nnewmtl Material #2\nTr 0.25\n");
    scratch_write_text("b.mtl", "newmtl c\nmap_Kd -s 2 3 -o 0.5 0.25 0 -clamp on C:\\art\\t.png\n"
                                "map_d C:\\art\\t.png\n");
    const model_pose pose = load_pose(scratch_write_text(
        "a.obj", CORNERS "usemtl Material #1\nf 1 2 3\nusemtl Material #2\nf 1 2 3\n"
                         "usemtl c\nf 1 2 3\nmtllib my first.mtl b.mtl\n"));
    cr_assert_eq(pose.instance_count, 3);
    expect_floats(pose.instances[0].mesh->material.color, 1, 1, 1, 0.25f);
    expect_floats(pose.instances[1].mesh->material.color, 1, 1, 1, 0.75f);
    cr_expect_eq(pose.instances[1].mesh->material.alpha_mode, ALPHA_BLEND);
    const material c = pose.instances[2].mesh->material;
    expect_floats((const float *)c.uv_transform, 2, 0, 0.5f, 0, -3, 0.75f);
    cr_expect(c.sampler.wrap_u == WRAP_CLAMP_TO_EDGE && c.alpha_mode == ALPHA_MASK);
}

Test(obj, faults_in_materials_name_their_line)
{
    expect_refusal(scratch_write_text("a.obj", PAINTED),
                   "a.obj:1: material library: ./a.mtl: No such file");
    scratch_write_text("a.mtl", WOOD);
    expect_refusal("a.obj", "a.mtl:3: texture: ./maps/old oak.png: No such file");
    scratch_write_text("a.mtl", replaced(WOOD, " 1\n", "\n"));
    expect_refusal("a.obj", "a.mtl:2: Kd takes three numbers");
    scratch_write_text("a.mtl", replaced(WOOD, "Kd 0", "Kd\u00A00"));
    expect_refusal("a.obj", "a.mtl:2: 'Kd\u00A00.5' is no statement: it holds the byte 0xC2");
    scratch_write_text("a.mtl", "newmtl woods\nnewmtl steel\n");
    expect_refusal("a.obj", "a.obj:6: unknown material 'wood'; did you mean 'woods'?");
}

Test(obj, a_hash_in_a_name_starts_a_comment_only_where_nothing_else_fits)
{
    write_png("Map #a.png", 3);
    scratch_write_text("a.mtl", "newmtl wood\nmap_Kd Map #a.png #oak\n"
                                "newmtl ink #f00\nKd 1 0 0\nnewmtl ink #ff0\nKd 1 1 0\n");
    cr_expect_eq(load_obj(replaced(PAINTED, "\n", " #note\n"))->material.texture->pixels[0], 3);
    expect_floats(load_obj(replaced(PAINTED, "wood", "ink #f00"))->material.color, 1, 0, 0);
    const char *const unknown[] = {"ink", "ink #abc", "wood #2"};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++)
        expect_refusal(scratch_write_text("a.obj", replaced(PAINTED, "wood", unknown[i])),
                       "unknown material");
}

Test(obj, numbers_round_as_strtod_rounds_them)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 20000; i++) {
        const double number = ldexp(g_rand_double(random) - 0.5, g_rand_int_range(random, -99, 99));
        char text[80];
        const int length = snprintf(text, sizeof text, i % 2 ? "%.*E" : "%.*g", i % 19, number);
        double read = 0;
        cr_assert(span_number((span){text, text + length}, &read) && read == strtod(text, NULL),
                  "%s", text);
    }
}
