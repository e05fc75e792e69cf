#include "tests/model/harness.h"

MODEL_SUITE(ply);

#define XYZ "property float x\nproperty float y\nproperty float z\n"

static const char TRIANGLE[] =
    "ply\nformat ascii 1.0\nelement vertex 3\n"
    "property uchar red\nproperty uchar green\nproperty uchar blue\n"
    "property short x\nproperty float y\nproperty double z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    "10 51 255 -2 0.5 0\n0 0 0 1 0 0\n0 0 0 0 0 0.25\n"
    "3 2 0 1\n";

static const mesh *load_ply(const char *text)
{
    return load_mesh(scratch_write_text("a.ply", text));
}

static void append_value(GString *file, const void *value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++)
        g_string_append_c(file, ((const char *)value)[big_endian ? size - 1 - i : i]);
}

/* The same triangle. Its first byte of data, 10, is also a line feed. */
static GString *binary_triangle(bool big_endian)
{
    GString *file = g_string_new(
        replaced(TRIANGLE, "ascii", big_endian ? "binary_big_endian" : "binary_little_endian"));
    g_string_truncate(file, strstr(file->str, "10 51") - file->str);
    for (int i = 0; i < 3; i++) {
        g_string_append_len(file, i == 0 ? "\x0A\x33\xFF" : "\0\0\0", 3);
        append_value(file, &(int16_t[]){-2, 1, 0}[i], 2, big_endian);
        append_value(file, &(float[]){0.5f, 0, 0}[i], 4, big_endian);
        append_value(file, &(double[]){0, 0, 0.25}[i], 8, big_endian);
    }
    g_string_append_c(file, 3);
    for (int i = 0; i < 3; i++)
        append_value(file, &(int32_t[]){2, 0, 1}[i], 4, big_endian);
    return file;
}

Test(ply, every_encoding_and_spelling_gives_the_same_mesh)
{
    const mesh *clean = load_ply(TRIANGLE);
    expect_floats(drawn(clean, ATTRIBUTE_POSITION, 1), -2, 0.5f, 0);
    expect_floats(drawn(clean, ATTRIBUTE_COLOR, 1), 10 / 255.0f, 0.2f, 1, 1);
    expect_floats(clean->material.color, 1, 1, 1, 1);

    static const char *const changes[][2] = {
        {"ply\n", "\xEF\xBB\xBFply\n"},
        {"\n", "\r\n"},
        {"\n", " \n\n  "},
        {"0.5", ".5"},
        {"uchar red", "uint8 diffuse_red"},
        {"vertex_indices", "vertex_index"},
        {"property short", "comment a note\nproperty short"},
        {"element face", "element camera 0\nproperty float k\nelement face"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        expect_same_drawing(clean, load_ply(replaced(TRIANGLE, changes[i][0], changes[i][1])),
                            changes[i][1]);
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        g_autoptr(GString) file = binary_triangle(big_endian);
        expect_same_drawing(clean, load_mesh(scratch_write("b.ply", file->str, file->len)),
                            "binary");
    }
}

Test(ply, a_file_cut_anywhere_is_refused)
{
    g_autoptr(GString) file = binary_triangle(false);
    for (size_t size = 0; size < file->len; size++)
        expect_refusal(scratch_write("a.ply", file->str, size), "a.ply");
    for (size_t size = 0; size < strlen(TRIANGLE) - 1; size++)
        expect_refusal(scratch_write("a.ply", TRIANGLE, size), "a.ply");
}

Test(ply, without_faces_it_draws_edges_or_points)
{
    const char *cloud =
        "ply\nformat ascii 1.0\nelement vertex 2\n" XYZ "end_header\n1 2 3\n4 5 6\n";
    const mesh *points = load_ply(cloud);
    cr_expect(points->topology == TOPOLOGY_POINTS && points->vertex_count == 2);
    const mesh *lines = load_ply(scratch_format(
        "%s1 0\n", replaced(cloud, "end_",
                            "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_")));
    cr_expect_eq(lines->topology, TOPOLOGY_LINES);
    expect_floats(drawn(lines, ATTRIBUTE_POSITION, 0), 4, 5, 6);
}

Test(ply, coordinates_on_faces_keep_their_seams)
{
    write_png("skin.png", 5);
    const mesh *m =
        load_ply("ply\nformat ascii 1.0\ncomment TextureFile skin.png\nelement vertex 3\n" XYZ
                 "element face 2\nproperty list uchar int vertex_indices\n"
                 "property list uchar float texcoord\nend_header\n0 0 0\n1 0 0\n0 1 0\n"
                 "3 0 1 2 6 0.5 0.5 1 0 0 1\n3 0 2 1 6 0.25 0.75 0 1 1 0\n");
    cr_expect(m->vertex_count == 4 && m->material.texture->pixels[0] == 5);
    expect_floats(drawn(m, ATTRIBUTE_UV, 0), 0.5f, 0.5f);
    expect_floats(drawn(m, ATTRIBUTE_UV, 3), 0.25f, 0.75f);
    expect_floats(drawn(m, ATTRIBUTE_POSITION, 4), 0, 1, 0);
}

Test(ply, faults_name_their_line)
{
    static const fault faults[] = {
        {"3 2 0 1", "3 3 0 1",
         "a.ply:16: face 1 of 1: index 3 is out of range: there are 3 vertices"},
        {"3 2 0 1", "3 2 0 1 1", "a.ply:16: face 1 of 1: it has more values"},
        {"3 2 0 1", "20000 2 0 1", "past the limit of 10000 corners"},
        {" 1 0 0\n", " 1 0\n", "a.ply:14: vertex 2 of 3: it has fewer values"},
        {"face 1", "face 2000000000", "face 2 of 2000000000: the file is cut short"},
        {"face 1", "face 0", "a.ply:16: the file has more data than its header declares"},
        {"0.25", "0,25", "a.ply:15: '0,25' is not a number"},
        {"float y", "flaot y", "a.ply:8: unknown type 'flaot'; did you mean 'float'?"},
        {"short x", "short u", "no vertices with an x and a y"},
        {"vertex_indices", "corners", "no list called vertex_indices"},
        {"element face", "element tristrips", "'tristrips' is not read"},
    };
    expect_text_faults("a.ply", TRIANGLE, faults, G_N_ELEMENTS(faults));
}
