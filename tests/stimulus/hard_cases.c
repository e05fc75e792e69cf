/* The table of hard cases. */
#include "sim/cosim/hard_cases.h"

#include <float.h>
#include <math.h>

#include "tests/stimulus/rig_tools.h"

TestSuite(hard_cases, .timeout = 120);

static hard_cases *count_cases(const gpu_config *config, const stimulus *s)
{
    g_autoptr(raster_rig) rig = raster_rig_new(config, s);
    hard_cases *cases = hard_cases_watch(raster_rig_board(rig));
    cr_assert(raster_rig_run(rig, NEVER));
    return cases;
}

/* The names of the rows that were hit, or else of the others, in the table's order. */
static char *row_names(const hard_cases *cases, bool hit)
{
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < hard_case_row_count(); i++)
        if ((hard_cases_row(cases, i).count > 0) == hit)
            g_string_append_printf(names, "%s%s", names->len ? "; " : "",
                                   hard_cases_row(cases, i).name);
    return g_string_free(names, false);
}

static void expect_rows(const gpu_config *config, const stimulus *s, bool hit, const char *expected)
{
    g_autoptr(hard_cases) cases = count_cases(config, s);
    g_autofree char *names = row_names(cases, hit);
    cr_expect_str_eq(names, expected, "expected '%s', found '%s'", expected, names);
}

Test(hard_cases, a_short_random_run_hits_every_row)
{
    const gpu_config config = config_default();
    for (uint64_t seed = 1; seed <= 5; seed++) {
        g_autoptr(stimulus) s = stimulus_random(3000, seed);
        expect_rows(&config, s, false, "");
    }
}

Test(hard_cases, random_stalls_fill_the_shallowest_links_and_the_deepest)
{
    const gpu_config shallow = extreme_config(false);
    const gpu_config deep = config_with("fifo_depth", MAX_FIFO_DEPTH);
    g_autoptr(stimulus) short_run = stimulus_random(10000, 1);
    g_autoptr(stimulus) long_run = stimulus_random(20 * MAX_FIFO_DEPTH, 1);
    expect_rows(&shallow, short_run, false, "");
    expect_rows(&deep, long_run, false, "");
}

/* In a viewport of 16 by 16 pixels, whose guard band is (16128 - 8) / 8 times as wide. */
#define GUARD 2015
#define AT(x, y, z, w)                                             \
    {                                                              \
        ((x) / 8.0 - 1) * (w), ((y) / 8.0 - 1) * (w), (z) * (w), w \
    }

/* A triangle in the first tile with nothing special about it. */
#define A AT(1.3, 1.2, 0, 1)
#define B AT(6.9, 1.7, 0, 1)
#define C AT(2.1, 6.6, 0, 1)

#define NO_PIXELS .scissor_enabled = true

typedef struct {
    const char *rows;
    uint8_t count;
    f32x4 vertices[3];
    rasterizer_state modes;
} example;

static const example examples[] = {
    {"", 3, {A, B, C}, {0}},
    {"point", 1, {AT(3.3, 3.1, 0, 1)}, {.point_size = 4}},
    {"line", 2, {A, B}, {.line_width = 2}},
    {"y is NaN", 3, {A, {0, NAN, 0, 1}, C}, {0}},
    {"z is infinite", 3, {A, B, {0, 0, -INFINITY, 1}}, {0}},
    {"subnormal coordinate", 3, {A, B, AT(2.1, 6.6, 1e-40, 1)}, {0}},
    {"point; w is 0; wholly outside", 1, {{0, 0, 0, 0}}, {0}},
    {"point; w is negative; wholly outside", 1, {{0, 0, 0, -1}}, {0}},
    {"point; w is under 2^-90; vertex at the least w",
     1,
     {AT(3.3, 3.1, 0, 0x1p-100)},
     {.point_size = 4}},
    {"point; w is over 2^90; 1/w is subnormal", 1, {AT(3.3, 3.1, 0, 0x1p127)}, {.point_size = 4}},
    {"crosses near", 3, {A, AT(6.9, 1.7, -1.2, 1), AT(2.1, 6.6, -1.5, 1)}, {0}},
    {"crosses far; vertex on near or far; vertex on a plane that cuts",
     3,
     {A, AT(6.9, 1.7, 1, 1), AT(2.1, 6.6, 1.5, 1)},
     {0}},
    {"line; crosses far; ends as far either side; line cut",
     2,
     {A, AT(6.9, 1.7, 2, 1)},
     {.line_width = 2}},
    {"line; crosses guard band, +x; line cut; box without a pixel",
     2,
     {{0, 0, 0, 1}, {GUARD + 1, 0, 0, 1}},
     {NO_PIXELS}},
    {"line; crosses guard band, -y; line cut; box without a pixel",
     2,
     {{0, 0, 0, 1}, {0, -GUARD - 1, 0, 1}},
     {NO_PIXELS}},
    {"line; uncut in the guard band; vertex on guard band's edge; box without a pixel",
     2,
     {{0, 0, 0, 1}, {-GUARD, 0, 0, 1}},
     {NO_PIXELS}},
    {"line; crosses far; crosses guard band, +x; line cut; cut leaves nothing",
     2,
     {{0, 0, 4, 1}, {4 * GUARD, 0, 0.5F, 1}},
     {0}},
    {"line; w is over 2^90; crosses near; crosses far; line cut; cut overflows",
     2,
     {{0, 0, -FLT_MAX, 1}, {0, 0, FLT_MAX / 2, 0x1p100F}},
     {0}},
    {"culled before snapping", 3, {A, B, C}, {.cull = CULL_BOTH}},
    /* 32 * 1 * 1/16 = 1 + 119/128 + 1/16 + 1/128 */
    {"exactly at the margin; culled after snapping",
     3,
     {AT(2, 2, 0, 1), AT(3, 2, 0, 1), AT(2 + 119 / 128.0, 2.0625, 0, 1)},
     {.cull = CULL_BOTH}},
    {"culled before snapping; just past the margin",
     3,
     {AT(2, 2, 0, 1), AT(3, 2, 0, 1), AT(2 + 118 / 128.0, 2.0625, 0, 1)},
     {.cull = CULL_BOTH}},
    {"just inside the margin; culled after snapping",
     3,
     {AT(2, 2, 0, 1), AT(3, 2, 0, 1), AT(2 + 120 / 128.0, 2.0625, 0, 1)},
     {.cull = CULL_BOTH}},
    {"tie in snapping", 3, {AT(1 + 77.5 / 256, 1.2, 0, 1), B, C}, {0}},
    {"zero area", 3, {A, B, A}, {0}},
    {"sliver; tile with no pixel", 3, {A, B, AT(6.9, 1.71, 0, 1)}, {0}},
    {"uncut in the guard band; area needs 46 bits; tile wholly covered",
     3,
     {{-2000, -1000, 0, 1}, {2000, -1000, 0, 1}, {0, 2000, 0, 1}},
     {0}},
    {"polygon offset; depth over 1", 3, {A, B, C}, {.offset_units = 0x1p24F}},
    {"polygon offset; depth under 0", 3, {A, B, C}, {.offset_units = -0x1p24F}},
    {"drawn as wireframe",
     3,
     {A, B, C},
     {.fill_front = FILL_WIREFRAME, .fill_back = FILL_WIREFRAME, .line_width = 2}},
    {"line; line at 45 degrees; line over 128 wide; box without a pixel",
     2,
     {AT(1, 1, 0, 1), AT(5, 5, 0, 1)},
     {NO_PIXELS, .line_width = 129}},
    {"point; point over 128 wide; box without a pixel", 1, {A}, {NO_PIXELS, .point_size = 129}},
    /* A top edge and then a right edge through centres, and a vertex on one. */
    {"sample on an edge, in; on a level edge, top rule",
     3,
     {AT(1.3, 1.5, 0, 1), AT(6.9, 1.5, 0, 1), C},
     {0}},
    {"sample on an edge, out; on a level edge, bottom rule",
     3,
     {AT(1.3, 1.5, 0, 1), AT(6.9, 1.5, 0, 1), C},
     {.bottom_edge_rule = true}},
    {"sample on an edge, out", 3, {A, AT(6.5, 1.7, 0, 1), AT(6.5, 6.6, 0, 1)}, {0}},
    {"sample on an edge, out; sample on a vertex", 3, {A, AT(6.5, 3.5, 0, 1), C}, {0}},
    /* 1/w rises by a half for each pixel to the right, so column 0 helps column 1 with 0. */
    {"helper's 1/w is 0", 3, {AT(1, 1.25, 0, 4), AT(5, 1.25, 0, 1 / 2.25), AT(1, 5.25, 0, 4)}, {0}},
};

/* What an example has besides, in a draw of line strips. */
typedef struct {
    example plain;
    uint8_t hidden_edges;
    bool stippled;
    float distances[3]; /* from its one user plane, if it has that */
} opengl_example;

#define ONE_PLANE .user_plane_mask = 4, .line_width = 2
#define OUTLINED .fill_front = FILL_WIREFRAME, .fill_back = FILL_WIREFRAME, .line_width = 2

static const opengl_example opengl_examples[] = {
    {{"", 3, {A, B, C}, {ONE_PLANE}}, .distances = {1, 0, 2}},
    {{"crosses one", 3, {A, B, C}, {ONE_PLANE}}, .distances = {1, -2, -3}},
    {{"cut with a hidden edge; crosses one", 3, {A, B, C}, {ONE_PLANE}},
     1,
     .distances = {1, -2, -3}},
    {{"line; line cut; crosses one; line crosses one", 2, {A, B}, {ONE_PLANE}},
     .distances = {2.7F, -1}},
    {{"wholly outside; wholly outside one", 3, {A, B, C}, {ONE_PLANE}}, .distances = {-1, -2, -3}},
    {{"vertex on a plane that cuts; crosses one; vertex on one that cuts",
      3,
      {A, B, C},
      {ONE_PLANE}},
     .distances = {2, 0, -3}},
    {{"distance is not finite", 3, {A, B, C}, {ONE_PLANE}}, .distances = {1, INFINITY, 1}},
    {{"polygon offset; face without its offset",
      3,
      {A, B, C},
      {.offset_units = 0x1p24F, .modes_without_offset = 1}},
     .stippled = false},
    {{"drawn as wireframe; no edge to show", 3, {A, B, C}, {OUTLINED}}, .hidden_edges = ALL_EDGES},
    {{"point; point's size rounded",
      1,
      {AT(3.3, 3.1, 0, 1)},
      {.point_size = 4.2F, .whole_points = true}},
     .stippled = false},
    {{"line; half-open line, leftwards", 2, {B, A}, {.line_width = 2, .half_open_lines = true}},
     .stippled = false},
    {{"line; stipple that runs on", 2, {A, B}, {.line_width = 2}}, .stippled = true},
    {{"drawn as wireframe; stippled wireframe", 3, {A, B, C}, {OUTLINED}}, .stippled = true},
};

static stimulus *one_primitive(const opengl_example *whole)
{
    const example *e = &whole->plain;
    const draw_state draw = {.viewport = {{8, 8, 0.5F}, {8, 8, 0.5F}},
                             .rasterizer = e->modes,
                             .stipple = {.lines = whole->stippled, .line_repeat = 1}};
    const float size = fmaxf(e->modes.point_size, 1);
    stimulus_input inputs[] = {
        {.token.tag.kind = MARKER_BEGIN,
         .state = raster_state_derive(&draw, TOPOLOGY_LINE_STRIP, 16, 16)},
        {.token = assemble_primitive(
             (token_tag){.vertices = e->count, .edges = ALL_EDGES ^ whole->hidden_edges},
             e->vertices, (float[]){size, size, size})},
        {.token.tag.kind = MARKER_END},
    };
    inputs[1].token.distances[0] = spread_over_lanes(whole->distances, e->count);
    stimulus *s = stimulus_listed();
    g_array_append_vals(s->inputs, inputs, COUNT_OF(inputs));
    return s;
}

Test(hard_cases, a_primitive_hits_its_rows_and_no_others)
{
    const gpu_config config = config_default();
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        g_autoptr(stimulus) s = one_primitive(&(opengl_example){.plain = examples[i]});
        expect_rows(&config, s, true, examples[i].rows);
    }
    for (size_t i = 0; i < COUNT_OF(opengl_examples); i++) {
        g_autoptr(stimulus) s = one_primitive(&opengl_examples[i]);
        expect_rows(&config, s, true, opengl_examples[i].plain.rows);
    }
}

static stimulus *markers(const token_tag *tags, size_t count)
{
    stimulus *s = stimulus_listed();
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(s->inputs, &(stimulus_input){.token.tag = tags[i]}, 1);
    return s;
}

Test(hard_cases, markers_hit_their_rows_and_no_others)
{
    const gpu_config config = config_with("draws_in_flight", 2);
    const token_tag begin = {.kind = MARKER_BEGIN}, end = {.kind = MARKER_END};
    g_autoptr(stimulus) empty = markers((token_tag[]){begin, end}, 2);
    g_autoptr(stimulus) release = markers((token_tag[]){begin, {.kind = MARKER_RELEASE}, end}, 3);
    g_autoptr(stimulus) one_slot = markers((token_tag[]){end, end}, 2);
    g_autoptr(stimulus) two_slots = markers((token_tag[]){end, {.kind = MARKER_END, .slot = 1}}, 2);
    expect_rows(&config, empty, true, "draw without a primitive");
    expect_rows(&config, release, true, "release marker");
    expect_rows(&config, one_slot, true, "clear or flush; slot used again");
    expect_rows(&config, two_slots, true, "clear or flush; all slots in the rasterizer");
}

Test(hard_cases, the_table_says_which_were_never_hit)
{
    const gpu_config config = config_default();
    g_autoptr(stimulus) s = one_primitive(&(opengl_example){.plain = examples[1]});
    g_autoptr(hard_cases) cases = count_cases(&config, s);
    g_autofree char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    hard_cases_print(cases, out);
    fclose(out);
    cr_expect(g_regex_match_simple("^Hard cases: 1 of \\d+ hit\nInput\n +point +1 +line +never\n",
                                   text, 0, 0),
              "%s", text);
    cr_expect_not(g_regex_match_simple(".{81}", text, 0, 0), "%s", text);
}
