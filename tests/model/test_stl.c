#include "tests/model/harness.h"

MODEL_SUITE(stl);

static const char ROOF[] = "solid roof\n"
                           "facet normal 0 0 0\nouter loop\n"
                           "vertex 0 0 0\nvertex 1 0 0\nvertex 0 0.5 0\nendloop\nendfacet\n"
                           "facet normal 0 0 0\nouter loop\n"
                           "vertex 0 0 0\nvertex 0 0 1\nvertex 1 0 0\nendloop\nendfacet\n"
                           "endsolid roof\n";

/* Its title begins as a text file does. */
static const struct __attribute__((packed)) {
    char title[80];
    uint32_t count;
    struct __attribute__((packed)) {
        float normal[3], corners[9];
        uint16_t attributes;
    } facets[2];
} BINARY_ROOF = {
    "solid roof",
    2,
    {{.corners = {0, 0, 0, 1, 0, 0, 0, 0.5f, 0}}, {.corners = {0, 0, 0, 0, 0, 1, 1, 0, 0}}}};

Test(stl, every_encoding_and_spelling_gives_the_same_facets)
{
    const mesh *clean = load_mesh(scratch_write_text("a.stl", ROOF));
    cr_expect(clean->vertex_count == 6 && !clean->indices &&
              !clean->streams[ATTRIBUTE_NORMAL].buffer);
    expect_floats(drawn(clean, ATTRIBUTE_POSITION, 2), 0, 0.5f, 0);
    expect_floats(clean->material.color, 1, 1, 1, 1);

    g_autofree char *capitals = g_ascii_strup(ROOF, -1);
    const char *spellings[] = {
        capitals,
        scratch_format("\xEF\xBB\xBF%s", ROOF),
        replaced(ROOF, "\n", " \r\n\t"),
        replaced(ROOF, "0.5", ".5e0"),
        replaced(ROOF, "roof", "endsolid facet"),
        replaced(ROOF, "endfacet\nfacet", "endfacet\nendsolid\nsolid\nfacet")};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        expect_same_drawing(clean, load_mesh(scratch_write_text("b.STL", spellings[i])),
                            spellings[i]);
    expect_same_drawing(clean, load_mesh(scratch_write("c.stl", &BINARY_ROOF, sizeof BINARY_ROOF)),
                        "binary");
}

Test(stl, a_file_cut_anywhere_is_refused)
{
    for (size_t size = 0; size < sizeof BINARY_ROOF; size++)
        expect_refusal(scratch_write("a.stl", &BINARY_ROOF, size),
                       size > 10 ? "cut short" : "a.stl");
    for (size_t size = 0; size < strlen(ROOF) - strlen(" roof\n"); size++)
        expect_refusal(scratch_write("a.stl", ROOF, size), "a.stl");
}

Test(stl, faults_name_their_line)
{
    static const fault faults[] = {
        {"vertex 0 0.5 0\n", "", "a.stl:6: expected 'vertex', but found 'endloop'"},
        {"0.5", "0,5", "a.stl:6: '0,5' is not a number"},
        {"endsolid roof\n", "", "a.stl:15: the file is cut short"},
        {"endsolid", "end_solid", "did you mean 'endsolid'?"},
    };
    expect_text_faults("a.stl", ROOF, faults, G_N_ELEMENTS(faults));
    expect_refusal(scratch_write_text("a.stl", "solid\nendsolid\n"), "nothing to draw");
}
