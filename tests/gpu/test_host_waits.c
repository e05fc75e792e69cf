/* What the host's reads, writes and destructions wait for. */
#include "tests/gpu/rig.h"

enum { SIDE = 64, PIXELS = SIDE * SIDE };

Test(host_waits, a_query_adds_up_the_samples_of_its_own_draws)
{
    for (int early = 0; early < 2; early++) {
        g_autoptr(rig) r = rig_create(early ? "rop.count=8" : "early_z.enabled=0", SIDE, SIDE);
        r->state.depth_stencil = (depth_stencil_state){true, .depth_function = COMPARE_LESS};
        rig_clear(r);
        const resource_id query = rig_query(r);
        cr_assert_eq(rig_read_query(r, query), 0);
        rig_fill(r, 0, 5);
        r->state.query = query;
        rig_fill(r, 0, 2);
        rig_fill(r, 1, 7); /* not less */
        rig_fragment_shader(r, "ADD TEMP[0], IN[0], -CONST[0]\nKILL_IF TEMP[0].x");
        r->constants[0][0] = 0.75F;
        rig_fill(r, 0, 1);
        r->state.query = 0;
        rig_fill(r, 0, 3);
        cr_assert_eq(rig_read_query(r, query), 2 * PIXELS + PIXELS / 4);
    }
}

Test(host_waits, each_rop_writes_a_line_for_a_query_and_waits_for_memory)
{
    work_statistics draws[2];
    for (int i = 0; i < 2; i++) {
        g_autoptr(rig) r = rig_create(ONE_PORT "rop.count=4 l2.latency=500", SIDE, SIDE);
        r->state.query = i ? rig_query(r) : 0;
        rig_fill(r, 2, 1);
        rig_submit(r, (command){.kind = COMMAND_END_FRAME});
        draws[i] = r->draw;
    }
    cr_assert_eq(draws[0].memory[CLIENT_depth].write_bytes, 0);
    cr_assert_eq(draws[1].memory[CLIENT_depth].write_bytes, 4 * 256);
    cr_assert_float_eq((double)(draws[1].cycles - draws[0].cycles), 500 + 4 * 256 / 64.0, 8);
}

/* Whether writing a byte of the vertex or the index buffer runs the clock. The draw reads
 * vertices 1 and 2 of 4, and indices 1 and 2 of 4. */
static bool write_waits(bool to_indices, uint32_t offset)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    command c =
        rig_draw_command(r, TOPOLOGY_POINTS, (rig_vertex[4]){0}, 4, (uint32_t[]){2, 0, 1, 2}, 4);
    c.draw.first = 1;
    c.draw.count = 2;
    for (int i = 0; i < 2; i++)
        r->state.elements[i].offset += sizeof(rig_vertex);
    rig_submit(r, c);
    const uint64_t before = gpu_totals(r->gpu).cycles;
    const resource_id buffer = to_indices ? c.draw.index_buffer : r->state.elements[0].buffer;
    char read = 0;
    rig_submit(r, (command){COMMAND_WRITE_BUFFER, .write_buffer = {buffer, offset, 1, "x"}});
    rig_submit(r, (command){COMMAND_READ_BUFFER, .read_buffer = {buffer, offset, 1, &read}});
    cr_assert_eq(read, 'x');
    return gpu_totals(r->gpu).cycles > before;
}

Test(host_waits, a_buffer_write_waits_only_for_draws_that_read_its_bytes)
{
    for (uint32_t offset = 0; offset < 4 * sizeof(uint32_t); offset++)
        cr_assert_eq(write_waits(true, offset), offset / 4 == 1 || offset / 4 == 2, "%u", offset);
    for (uint32_t offset = 0; offset < 4 * sizeof(rig_vertex); offset += offset % 2 ? 1 : 15)
        cr_assert_eq(write_waits(false, offset), offset / 32 == 1 || offset / 32 == 2, "%u",
                     offset);
}

Test(host_waits, a_buffer_write_waits_for_an_older_draw_whatever_came_between)
{
    g_autoptr(rig) r = rig_create("", SIDE, SIDE);
    command draw = rig_draw_command(r, TOPOLOGY_POINTS, &(rig_vertex){0}, 1, (uint32_t[3]){0}, 3);
    command write = {COMMAND_WRITE_BUFFER,
                     .write_buffer = {draw.draw.index_buffer, 8, 4, &(uint32_t){UINT32_MAX}}};
    draw.draw.first = draw.draw.count = 1;
    rig_submit(r, draw);
    draw.draw.first = 0;
    rig_submit(r, draw);
    rig_submit(r, write);
    cr_assert_eq(r->draw.pipeline.ia_vertices, 0);
    write.write_buffer.offset = 4;
    rig_submit(r, write);
    cr_assert_eq(r->draw.pipeline.ia_vertices, 1);
}

/* A draw that uses a resource of each kind, in each role. The newest is its index buffer. */
static rig *rig_with_a_draw_in_flight(void)
{
    rig *r = rig_create("", SIDE, SIDE);
    r->state.textures[0].image = rig_image(r, FORMAT_RGBA8, 1, 1, 1);
    r->state.query = rig_query(r);
    rig_fragment_shader(r, TEXTURE_SHADER);
    rig_fill(r, 0, 1);
    cr_assert_eq(r->draw.pipeline.samples_passed, 0);
    return r;
}

Test(host_waits, a_resource_outlives_the_draws_that_use_it)
{
    for (int i = 0; i < 8; i++) {
        g_autoptr(rig) r = rig_with_a_draw_in_flight();
        const draw_state *s = &r->state;
        const resource_id used[8] = {s->framebuffer.color,  s->framebuffer.depth,
                                     s->vertex_shader,      s->fragment_shader,
                                     s->textures[0].image,  s->query,
                                     s->elements[0].buffer, r->last_id};
        rig_submit(r, (command){COMMAND_DESTROY, .destroy = used[i]});
        cr_assert_eq(r->draw.pipeline.samples_passed, PIXELS, "%d", i);
    }
}

Test(host_waits, an_image_write_waits_for_the_draws_that_sample_it)
{
    g_autoptr(rig) r = rig_with_a_draw_in_flight();
    rig_submit(r, (command){COMMAND_WRITE_IMAGE,
                            .write_image = {r->state.textures[0].image, .pixels = "late"}});
    rig_end_frame(r);
    for (uint32_t i = 0; i < PIXELS; i++)
        cr_assert_eq(r->pixels[i], 0);
}

Test(host_waits, a_buffer_write_empties_the_vertex_cache_but_not_the_texture_cache)
{
    g_autoptr(rig) r = rig_create("shader.cores=1", SIDE, SIDE);
    r->state.textures[0].image = rig_image(r, FORMAT_RGBA8, 1, 1, 1);
    rig_fragment_shader(r, TEXTURE_SHADER);
    const rig_vertex point = rig_at(r, 9, 9);
    const command draw = rig_draw_command(r, TOPOLOGY_POINTS, &point, 1, NULL, 0);
    for (int i = 0; i < 3; i++) {
        rig_submit(r, (command){COMMAND_WRITE_BUFFER, .write_buffer = {r->state.elements[0].buffer,
                                                                       0, sizeof point, &point}});
        rig_submit(r, draw);
    }
    rig_end_frame(r);
    cr_assert_eq(rig_counter(r, "texture0", "cache_misses"), 1);
    cr_assert_eq(rig_counter(r, "vertex_fetch", "attribute_misses"), 3);
}
