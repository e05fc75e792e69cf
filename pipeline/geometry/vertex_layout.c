#include "pipeline/geometry/vertex_layout.h"

#include <math.h>
#include <string.h>

#include "pipeline/geometry/topology.h"

enum { X, Y, Z, W };

static void list_add(varying_list *list, uint32_t word)
{
    list->words[list->count++] = (uint8_t)word;
}

static void link_varying(vertex_layout *layout, uint32_t word, const shader_output *output,
                         const shader_varying *varying, const varying_state *state)
{
    if (output)
        layout->registers[4 + word] = output->registers[varying->component];
    else if (varying->component == W)
        list_add(&layout->ones, word);
    if (varying->is_color && state->flat_colors)
        list_add(&layout->flat, word);
}

/* Returns the number of varyings with them. */
static uint32_t link_back_colors(vertex_layout *layout, const varying_state *state,
                                 const shader_program *vertex, const shader_program *fragment)
{
    uint32_t words = fragment->varying_count;
    for (uint32_t i = 0; i < fragment->varying_count; i++) {
        const shader_varying *varying = &fragment->varyings[i];
        const semantic front = varying->semantic;
        if (front.name != SEMANTIC_COLOR || front.index >= TWO_SIDED_COLORS)
            continue;
        const shader_output *back =
            program_output(vertex, (semantic){SEMANTIC_BCOLOR, front.index});
        if (!back || words == MAX_VARYINGS + 4 * TWO_SIDED_COLORS)
            continue;
        layout->is_routed = true;
        layout->routes.back_words[i] = (uint8_t)words;
        link_varying(layout, words++, back, varying, state);
    }
    return words;
}

static bool is_sprite_input(semantic input, const varying_state *state)
{
    return input.name == SEMANTIC_PCOORD || (input.name == SEMANTIC_GENERIC && input.index < 32 &&
                                             state->sprite_inputs >> input.index & 1);
}

static void link_sprites(vertex_layout *layout, const draw_state *state, uint32_t corners,
                         const shader_program *fragment)
{
    const rasterizer_state *r = &state->rasterizer;
    const bool front = corners == 1 || (corners == 3 && r->fill_front == FILL_POINTS);
    const bool back = corners == 3 && r->fill_back == FILL_POINTS;
    varying_routes *routes = &layout->routes;
    for (uint32_t i = 0; (front || back) && i < fragment->varying_count; i++)
        if (is_sprite_input(fragment->varyings[i].semantic, &state->varyings))
            layout->keeps_place = layout->is_routed = routes->is_sprite[i] = true;
    routes->as_points[0] = front;
    routes->as_points[1] = back;
    routes->t_up = state->varyings.sprite_t_up;
    routes->viewport = state->viewport;
}

static void link_planes(vertex_layout *layout, const rasterizer_state *r)
{
    layout->plane_mask = r->user_plane_mask;
    for (uint32_t mask = r->user_plane_mask; mask; mask &= mask - 1) {
        const int number = __builtin_ctz(mask);
        for (int c = 0; c < 4; c++)
            layout->planes[c][layout->plane_count] = r->user_planes[number][c];
        layout->plane_count++;
    }
}

static void link_rasterizer(vertex_layout *layout, const rasterizer_state *r, topology shape,
                            const shader_program *vertex)
{
    const shader_output *size = program_output(vertex, (semantic){SEMANTIC_PSIZE, 0});
    const shader_output *edge = program_output(vertex, (semantic){SEMANTIC_EDGEFLAG, 0});
    const shader_output *clip = program_output(vertex, (semantic){SEMANTIC_CLIPVERTEX, 0});
    layout->point_size = fminf(fmaxf(r->point_size, 1), MAX_POINT_SIZE);
    layout->has_point_size = size && !r->ignores_psize;
    layout->has_edge_flag = edge && topology_has_edge_flags(shape);
    link_planes(layout, r);

    register_id(*rest)[4] = (register_id(*)[4])layout->registers + layout->groups;
    rest[GROUP_SIZE_AND_EDGE][X] = size ? size->registers[X] : ZERO_REGISTER;
    rest[GROUP_SIZE_AND_EDGE][Y] = edge ? edge->registers[X] : ZERO_REGISTER;
    memcpy(rest[GROUP_CLIP_VERTEX], clip ? clip->registers : layout->registers, sizeof *rest);
    layout->groups += layout->plane_count ? 2 : layout->has_point_size || layout->has_edge_flag;
}

void vertex_layout_link(vertex_layout *layout, const draw_state *state, topology shape,
                        const shader_program *vertex, const shader_program *fragment)
{
    const uint32_t corners = topology_vertices(shape);
    *layout = (vertex_layout){.provoking_vertex = state->rasterizer.provoking_first ? 0 : 2};
    const shader_output *position = program_output(vertex, (semantic){SEMANTIC_POSITION, 0});
    if (position)
        memcpy(layout->registers, position->registers, sizeof position->registers);
    uint32_t words = fragment->varying_count;
    for (uint32_t i = 0; i < words; i++)
        link_varying(layout, i, program_output(vertex, fragment->varyings[i].semantic),
                     &fragment->varyings[i], &state->varyings);
    if (state->varyings.two_sided && corners == 3)
        words = link_back_colors(layout, &state->varyings, vertex, fragment);
    layout->varying_groups = (words + 3) / 4;
    link_sprites(layout, state, corners, fragment);
    layout->smoothing = smoothing_prepare(state, corners);
    layout->keeps_place |= layout->smoothing.any;
    if (layout->keeps_place)
        layout->routes.place_word = 4 * layout->varying_groups++;

    layout->groups = 1 + layout->varying_groups;
    link_rasterizer(layout, &state->rasterizer, shape, vertex);
    layout->hides_diagonals =
        topology_is_split(shape) && (state->rasterizer.fill_front || state->rasterizer.fill_back);
    layout->is_plain = !layout->hides_diagonals && layout->groups == 1 + layout->varying_groups &&
                       !layout->ones.count && !layout->flat.count && !layout->keeps_place;
}
