/* For each unit, a workload that it limits: cycles against the closed form, and the bottleneck. */
#include <math.h>

#include "tests/gpu/rig.h"

enum { SIDE = 256, LAYERS = 2, PIXELS = SIDE * SIDE * LAYERS, QUADS = PIXELS / 4, COPIES = 10000 };

static rig *ideal_rig(const char *settings)
{
    g_autofree char *all = g_strconcat("memory.ideal=1 ", settings, NULL);
    return rig_create(all, SIDE, SIDE);
}

/* Ends the frame and the rig. Of a unit with copies, any may be named. */
static void expect_limit(rig *r, const char *unit, double cycles)
{
    rig_end_frame(r);
    cr_expect_leq(fabs((double)r->frame.cycles / cycles - 1), 0.05, "%s: %g cycles, not %g", unit,
                  (double)r->frame.cycles, cycles);
    cr_expect(g_str_has_prefix(r->frame.bottleneck, unit), "%s, not %s", r->frame.bottleneck, unit);
    rig_free(r);
}

static rig *draw_specks(const char *settings)
{
    rig *r = ideal_rig(settings);
    rig_draw_copies(r, (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 2, 0), rig_at(r, 0, 2)}, COPIES);
    return r;
}

static rig *draw_layers(const char *settings, const char *fragment_shader)
{
    rig *r = ideal_rig(settings);
    rig_fragment_shader(r, fragment_shader);
    rig_fill(r, 0, LAYERS);
    return r;
}

#define WIDE_GPU \
    "scan_converter.quads_per_cycle=4 shader.cores=16 rop.count=8 rop.quads_per_cycle=4"

static const char *const CONSTANT_SHADER = "MOV OUT[0], CONST[0]";

Test(throughput, the_default_gpu_takes_a_triangle_or_two_quads_a_cycle)
{
    rig *r = ideal_rig("");
    rig_vertex specks[30];
    uint32_t indices[3 * COPIES];
    for (uint32_t i = 0; i < G_N_ELEMENTS(specks); i++)
        specks[i] = rig_at(r, (float)(i - i % 3) * 8 + 2.0F * (i % 3 == 1), 2.0F * (i % 3 == 2));
    for (uint32_t i = 0; i < G_N_ELEMENTS(indices); i++)
        indices[i] = i % G_N_ELEMENTS(specks);
    rig_submit(r, rig_draw_command(r, TOPOLOGY_TRIANGLES, specks, 30, indices, 3 * COPIES));
    expect_limit(r, "vertex_fetch", COPIES);
    expect_limit(draw_layers("", CONSTANT_SHADER), "scan_converter", QUADS / 2.0);
}

Test(throughput, each_pipelined_unit_takes_an_input_every_interval)
{
    static const char *const units[] = {
        "vertex_fetch",   "primitive_assembly", "clipper", "divider",
        "culler",         "viewport",           "setup",   "tile_walker",
        "scan_converter", "interpolator",       "early_z"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        for (uint32_t interval = 2; interval < 10; interval += 5) {
            g_autofree char *settings = g_strdup_printf("%s.interval=%u", units[i], interval);
            expect_limit(draw_specks(settings), units[i], (double)COPIES * interval);
        }
    }
}

/* No warp ever fills, yet the attribute buffer's blocks must come free. Each holds 85 triangles,
 * and costs primitive assembly a cycle more. */
Test(throughput, hidden_triangles_pass_at_the_same_pace)
{
    rig *r = ideal_rig("primitive_assembly.attribute_kb=32");
    r->state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_NEVER};
    rig_draw_copies(r, (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 2, 0), rig_at(r, 0, 2)}, COPIES);
    expect_limit(r, "vertex_fetch", COPIES * 86 / 85.0);
}

Test(throughput, command_processor)
{
    rig *r =
        ideal_rig("command_processor.command_cycles=50 command_processor.constants_per_cycle=2");
    rig_fragment_shader(r, "DCL CONST[2..39]\nMOV OUT[0], CONST[39]");
    for (int i = 0; i < 300; i++)
        rig_draw(r, TOPOLOGY_POINTS, (rig_vertex[]){rig_at(r, 5, 5)}, 1);
    expect_limit(r, "command_processor", 300 * (50 + 40 / 2.0));
}

Test(throughput, vertex_fetch)
{
    expect_limit(draw_specks("vertex_fetch.indices_per_cycle=1"), "vertex_fetch", 3 * COPIES);
    expect_limit(draw_specks("vertex_fetch.cache_entries=0 vertex_fetch.attributes_per_cycle=1"),
                 "vertex_fetch", 3 * 2 * COPIES);
}

Test(throughput, clipper_cuts)
{
    rig *r = ideal_rig("clipper.edge_cycles=5");
    rig_vertex corners[] = {rig_at(r, 0, 0), rig_at(r, 2, 0), rig_at(r, 0, 2)};
    corners[0].position[2] = -2;
    rig_draw_copies(r, corners, COPIES);
    expect_limit(r, "clipper", COPIES * (1 + (3 + 3) + (2 * 5 + 20) + (4 + 3) + 2));
}

/* The near plane leaves one corner, which lies outside the guard band. */
Test(throughput, clipper_cuts_that_leave_nothing)
{
    rig *r = ideal_rig("clipper.edge_cycles=1");
    const rig_vertex corners[] = {
        {.position = {0, 0, -9, 1}}, {.position = {0, 1, -9, 1}}, {.position = {9999, 0, 0, 1}}};
    rig_draw_copies(r, corners, COPIES);
    expect_limit(r, "clipper", COPIES * (1 + 2 * ((3 + 3) + (2 + 20)) + 1));
}

Test(throughput, setup_expands_wireframes)
{
    rig *r = ideal_rig("");
    r->state.rasterizer.fill_front = r->state.rasterizer.fill_back = FILL_WIREFRAME;
    rig_draw_copies(r, (rig_vertex[]){rig_at(r, 2, 2), rig_at(r, 3, 2), rig_at(r, 2, 3)}, COPIES);
    expect_limit(r, "setup", 6 * COPIES);
}

Test(throughput, tile_walker_blocks)
{
    rig *r = ideal_rig("tile_walker.interval=4");
    const rig_vertex sliver[] = {rig_at(r, 0, 0.3F), rig_at(r, SIDE, SIDE - 0.3F),
                                 rig_at(r, SIDE, SIDE - 0.31F)};
    rig_draw_copies(r, sliver, 100);
    expect_limit(r, "tile_walker", 100 * 4 * (SIDE / 32.0) * (SIDE / 32.0));
}

Test(throughput, scan_converter)
{
    expect_limit(draw_layers("scan_converter.quads_per_cycle=1", CONSTANT_SHADER), "scan_converter",
                 QUADS);
    expect_limit(draw_layers(WIDE_GPU, CONSTANT_SHADER), "scan_converter", QUADS / 4.0);
}

/* A warp of two quads takes half a bundle. */
Test(throughput, packer)
{
    expect_limit(draw_layers(WIDE_GPU " shader.warp_size=8", CONSTANT_SHADER), "packer",
                 QUADS / 2.0);
}

/* A vertex warp for every two triangles, and a fragment warp for each one's two quads. */
Test(throughput, dispatcher)
{
    rig *r = ideal_rig(WIDE_GPU " shader.warp_size=8 vertex_fetch.cache_entries=0");
    rig_draw_copies(r, (rig_vertex[]){rig_at(r, 0, 0), rig_at(r, 6, 0), rig_at(r, 0, 1)}, COPIES);
    expect_limit(r, "dispatcher", COPIES * 1.5);
}

/* Triangles of three quads, in two tiles by turns. Eight of them fill three warps, whose ends split
 * two of the eight runs. */
Test(throughput, exporter)
{
    rig *r = ideal_rig(WIDE_GPU);
    const rig_vertex corners[] = {rig_at(r, 0, 0), rig_at(r, 4, 0),  rig_at(r, 0, 4),
                                  rig_at(r, 8, 0), rig_at(r, 12, 0), rig_at(r, 8, 4)};
    uint32_t indices[3 * COPIES];
    for (uint32_t i = 0; i < G_N_ELEMENTS(indices); i++)
        indices[i] = i % 6;
    rig_submit(r, rig_draw_command(r, TOPOLOGY_TRIANGLES, corners, 6, indices, 3 * COPIES));
    expect_limit(r, "exporter", COPIES * 10 / 8.0);
}

static char *repeated(const char *first, const char *line, int times, const char *last)
{
    GString *text = g_string_new(first);
    for (int i = 0; i < times; i++)
        g_string_append(text, line);
    g_string_append(text, last);
    return g_string_free(text, false);
}

Test(throughput, shader_arithmetic)
{
    g_autofree char *shader =
        repeated("MOV TEMP[0], IN[0]\n", "MAD TEMP[0], TEMP[0], TEMP[0], CONST[0]\n", 20,
                 "MOV OUT[0], TEMP[0]");
    const double instructions = 4 + 20 * 4 + 1;
    expect_limit(draw_layers("shader.cores=4", shader), "shader", PIXELS * instructions / (4 * 16));
    expect_limit(draw_layers("shader.cores=3 shader.lanes=4 shader.warp_size=64", shader), "shader",
                 PIXELS * instructions / (3 * 4));
}

Test(throughput, shader_special_functions)
{
    g_autofree char *shader =
        repeated("MOV TEMP[0].x, IN[0].xxxx\n", "RSQ TEMP[0].x, TEMP[0].xxxx\n", 10,
                 "MOV OUT[0], TEMP[0].xxxx");
    expect_limit(draw_layers("shader.special_lanes=2", shader), "shader",
                 PIXELS * (10 / 2.0 + 2 / 16.0) / 4);
}

Test(throughput, shader_vertices)
{
    g_autofree char *shader =
        repeated("VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL TEMP[0]\nMOV TEMP[0], IN[0]\n",
                 "MUL TEMP[0], TEMP[0], TEMP[0]\n", 25, "MOV OUT[0], TEMP[0]\nEND\n");
    rig *r = ideal_rig("shader.cores=2");
    r->state.vertex_shader = rig_shader(r, shader);
    g_autofree rig_vertex *points = g_new0(rig_vertex, COPIES);
    rig_draw(r, TOPOLOGY_POINTS, points, COPIES);
    expect_limit(r, "shader", COPIES * (25 * 4 + 1) / (2 * 16.0));
}

static rig *draw_texture(const char *settings, uint32_t size, sampler_state sampler)
{
    rig *r = ideal_rig(settings);
    rig_fragment_shader(r, TEXTURE_SHADER);
    r->state.textures[0] =
        (texture_binding){rig_image(r, FORMAT_RGBA8, size, size, 3), .sampler = sampler};
    r->state.blend.write_mask = 0;
    rig_fill(r, 0, LAYERS);
    return r;
}

Test(throughput, texture)
{
    const char *settings = "shader.cores=1 shader.lanes=32";
    sampler_state sampler = {.minify = FILTER_LINEAR, .magnify = FILTER_LINEAR};
    expect_limit(draw_texture(settings, SIDE, sampler), "texture", QUADS);
    sampler.mip = MIP_LINEAR;
    expect_limit(draw_texture(settings, SIDE * 3 / 2, sampler), "texture", 2 * QUADS);
    for (uint32_t levels = 1; levels <= 2; levels++) {
        rig *r = ideal_rig(settings);
        rig_fragment_shader(r, "TEX OUT[0], IN[0], SAMP[0], 3D");
        const create_image_command volume = {0, FORMAT_RGBA8, SIDE * 3 / 2, SIDE, levels, IMAGE_3D,
                                             4};
        r->state.textures[0] = (texture_binding){rig_shaped_image(r, volume), .sampler = sampler};
        rig_fill(r, 0, LAYERS);
        expect_limit(r, "texture", 2.0 * levels * QUADS);
    }
}

/* A core holds one warp, which waits out the latency. No unit is busy for long. */
Test(throughput, latency_that_too_few_warps_leave_bare)
{
    const sampler_state nearest = {0};
    const double warps_per_core = PIXELS / 32.0 / 4;
    expect_limit(draw_texture("shader.warps=1 texture.latency=1000", SIDE, nearest), "shader",
                 warps_per_core * 1000);
    expect_limit(draw_layers("shader.warps=1 shader.latency=1000", "MOV OUT[0], IN[0]"), "shader",
                 warps_per_core * 1000);
    expect_limit(draw_texture("shader.warps=1 memory.ideal=0 l2.latency=2000", SIDE, nearest), "l2",
                 warps_per_core * 2000);
}

Test(throughput, rop)
{
    expect_limit(draw_layers("rop.count=1", CONSTANT_SHADER), "rop", QUADS);
    expect_limit(draw_layers("scan_converter.quads_per_cycle=4", CONSTANT_SHADER), "rop",
                 QUADS / 2.0);
    expect_limit(draw_layers("rop.interval=32", CONSTANT_SHADER), "rop", QUADS / 8.0 * 32 / 2);
    rig *r = rig_create("memory.ideal=1 rop.fast_clear=0", 2048, 2048);
    rig_clear(r);
    expect_limit(r, "rop", 2048.0 * 2048 / 64 / 2);
}

Test(throughput, crossbar)
{
    for (uint32_t bandwidth = 2; bandwidth < 200; bandwidth *= 4) {
        g_autofree char *settings =
            g_strdup_printf(ONE_PORT RIG_PLAIN_TARGETS " crossbar.bytes_per_cycle=%u", bandwidth);
        rig *r = rig_create(settings, 512, 512);
        rig_clear(r);
        expect_limit(r, "crossbar", 512.0 * 512 * 8 / bandwidth);
    }
    rig *r = rig_create(ONE_PORT RIG_PLAIN_TARGETS " crossbar.bytes_per_cycle=4 dram.channels=4",
                        SIDE, SIDE);
    rig_blend_add(r);
    rig_fill(r, 0, LAYERS);
    expect_limit(r, "crossbar", PIXELS * 8 / 16.0);
}

/* Each of the runs that a ROP's queue holds waits out the latency; two runs share a tile. */
Test(throughput, memory_latency)
{
    rig *r = rig_create("l2.latency=2000 rop.latency=1 rop.fifo_depth=7 rop.count=1", SIDE, SIDE);
    rig_blend_add(r);
    rig_fill(r, 0, LAYERS);
    expect_limit(r, "l2", QUADS / 8.0 / 8 * 2000);
}
