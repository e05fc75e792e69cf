#include "sim/history/primitive.h"

#include "pipeline/geometry/vertex_format.h"
#include "pipeline/raster/math/edges.h"
#include "pipeline/raster/math/project.h"
#include "sim/history/reach.h"

typedef struct {
    uint32_t at[3];
} stream_places;

/* Where the corners of primitive n lie among the draw's indices. Tokens name only cache entries. */
static stream_places corners_of(const work_item *work, uint32_t n)
{
    const bool first = work->provoking_first;
    if (work->topology == TOPOLOGY_TRIANGLE_FAN)
        return first ? (stream_places){{n + 1, n + 2, 0}} : (stream_places){{0, n + 1, n + 2}};
    if (work->topology == TOPOLOGY_TRIANGLE_STRIP && n % 2)
        return first ? (stream_places){{n, n + 2, n + 1}} : (stream_places){{n + 1, n, n + 2}};
    const uint32_t start = n * topology_step(work->topology);
    stream_places corners;
    for (uint32_t i = 0; i < 3; i++) /* a loop's last line ends at the first index */
        corners.at[i] =
            topology_is_split(work->topology)
                ? split_corner(work->topology, first, n, i)
                : (start + MIN(i, topology_vertices(work->topology) - 1)) % work->indices.count;
    return corners;
}

static fetched_attribute fetch(const attribute_stream *stream, const shader_program *program,
                               const uint32_t indices[3])
{
    uint32_t index = 0;
    while (program->inputs[index] != stream->registers)
        index++;
    f32x4 x = {0}, y = {0}, z = {0}, w = {0};
    vertex_decode(stream->format, stream->data, stream->stride, indices, 3,
                  (float *const[]){(float *)&x, (float *)&y, (float *)&z, (float *)&w});
    return (fetched_attribute){index, space_of(stream->format.components, x, y, z, w)};
}

static void read_vertices(primitive_record *p, const work_item *work)
{
    const stream_places corners = corners_of(work, p->number);
    for (int i = 0; i < 3; i++)
        p->indices[i] = vertex_at(&work->indices, corners.at[i]);
    p->attribute_count = work->attribute_count;
    for (uint32_t i = 0; i < work->attribute_count; i++)
        p->attributes[i] = fetch(&work->attributes[i], work->vertex.program, p->indices);
    for (int i = 0; i < 3; i++) /* as the model's file has them */
        p->indices[i] -= work->indices.bias;
}

static void note_cycles(primitive_record *p, const trail *t)
{
    for (step s = 0; s < STEP_COUNT; s++) {
        if (t->at[s] && (!p->first.at[s] || t->at[s] < p->first.at[s]))
            p->first.at[s] = t->at[s];
        p->last.at[s] = later(p->last.at[s], t->at[s]);
    }
}

/* It is cut away until a piece of it comes. */
static void note_classified(primitive_record *p, bool dead)
{
    const raster_state *state = &p->draw->raster;
    p->verdict = (verdict){dead ? FATE_OUTSIDE_PLANE : FATE_CUT_AWAY, STEP_clipper};
    if (clip_classify(&p->assembled, state) == CLIP_NON_FINITE)
        p->verdict.fate = FATE_NON_FINITE;
    else
        p->planes = planes_crossed(&p->assembled, p->draw, dead);
}

bool faces_back(const birth *b, const raster_state *state)
{
    if (b->flow == FLOW_culler_cull)
        return estimate_facing((const ndc_primitive *)b->output, state) == FACING_BACK;
    return b->output->back_facing;
}

static void note_piece_token(piece_record *piece, const birth *b, const raster_state *state)
{
    piece->verdict.unit = MAX(piece->verdict.unit, b->unit);
    switch (b->flow) {
    case FLOW_divider_divide:
        piece->ndc = *(const ndc_primitive *)b->output;
        break;
    case FLOW_culler_cull:
        piece->back_facing = faces_back(b, state);
        break;
    case FLOW_setup_face: /* with its polygon offset */
        piece->window = *(const window_primitive *)b->output;
        piece->reached_window = true;
        piece->back_facing = faces_back(b, state);
        break;
    case FLOW_setup_expand:
        piece->parts[piece->part_count++] = *(const window_primitive *)b->output;
        break;
    case FLOW_hiz_test:
        if (b->output->dead)
            piece->fragments +=
                __builtin_popcountll(((const triangle_tile *)b->output)->known_pixels);
        break;
    case FLOW_scan_converter_emit: {
        const quad_group *group = &((const quad_bundle *)b->output)->group;
        for (uint32_t i = 0; i < group->count; i++)
            piece->fragments += __builtin_popcount(group->masks[i]);
        break;
    }
    default:
        break;
    }
}

void primitive_add_token(primitive_record *p, const birth *b, const draw_record *draw,
                         const work_item *work)
{
    note_cycles(p, &b->heritage->trail);
    if (b->flow == FLOW_primitive_assembly_assemble) {
        p->draw = draw;
        p->number = b->output->primitive_id;
        p->assembled = *(const assembled_primitive *)b->output;
        read_vertices(p, work);
    } else if (b->flow == FLOW_clipper_classify) {
        note_classified(p, b->output->dead);
    } else if (b->flow == FLOW_clipper_cut) {
        b->heritage->piece = p->piece_count;
        p->pieces[p->piece_count++].clip = *(const clip_primitive *)b->output;
    } else {
        note_piece_token(&p->pieces[b->heritage->piece], b, &draw->raster);
    }
}

void primitive_add_fragment(primitive_record *p, const fragment *f)
{
    note_cycles(p, &f->trail);
    p->fragments++;
    p->unconfirmed |= f->unconfirmed;
    if (!p->outcomes[f->outcome]++)
        p->examples[f->outcome] = f->position;
}

static verdict verdict_on_fragments(const primitive_record *p)
{
    if (p->outcomes[OUTCOME_WRITTEN] || p->outcomes[OUTCOME_MASKED])
        return (verdict){p->outcomes[OUTCOME_WRITTEN] ? FATE_DRAWN : FATE_MASKED, STEP_rop};
    if (p->outcomes[OUTCOME_HIZ_REJECTED] == p->fragments)
        return (verdict){FATE_FRAGMENTS_FAILED, STEP_hiz};
    const bool failed_tests =
        p->outcomes[OUTCOME_STENCIL_FAILED] || p->outcomes[OUTCOME_DEPTH_FAILED];
    if (p->outcomes[OUTCOME_ALPHA_FAILED] || (failed_tests && p->draw->depth_stage == DEPTH_LATE))
        return (verdict){FATE_FRAGMENTS_FAILED, STEP_rop};
    if (p->outcomes[OUTCOME_UNTOUCHED] && !p->outcomes[OUTCOME_DISCARDED] && !failed_tests)
        return (verdict){FATE_FRAGMENTS_FAILED, STEP_exporter};
    return (verdict){FATE_FRAGMENTS_FAILED,
                     p->outcomes[OUTCOME_DISCARDED] ? STEP_shader : STEP_early_z};
}

/* Of a piece with no fragment. Only facing and edge flags keep one from being expanded. */
static fate fate_of_piece(const piece_record *piece, const draw_record *draw)
{
    if (!piece->part_count && piece->reached_window && !piece->window.tag.dead)
        return FATE_NO_EDGES;
    if (!piece->part_count)
        return piece->reached_window && !signed_area(&piece->window) ? FATE_ZERO_AREA : FATE_CULLED;
    fate furthest = FATE_ZERO_AREA;
    for (uint32_t i = 0; i < piece->part_count; i++) {
        const fate part = fate_of_empty(&piece->parts[i], draw);
        furthest = MAX(furthest, part);
    }
    return furthest;
}

static void keep_nearer(primitive_record *p, pixel_reach reach, fate if_inside)
{
    if (reach.kind > p->reach.kind ||
        (reach.kind == p->reach.kind && reach.distance < p->reach.distance)) {
        p->reach = reach;
        p->fate_at_pixel = if_inside;
    }
}

static void relate_piece(primitive_record *p, const piece_record *piece, pixel_position pixel)
{
    const raster_state *state = &p->draw->raster;
    if (piece->verdict.fate == FATE_CULLED)
        keep_nearer(p, reach_of_culled(&piece->ndc, state, pixel), FATE_CULLED);
    for (uint32_t i = 0; i < piece->part_count; i++)
        keep_nearer(p, reach_of(&piece->parts[i], state, pixel), fate_of_pixel(p->draw, pixel));
}

void primitive_conclude(primitive_record *p, const pixel_position *pixel)
{
    for (uint32_t i = 0; i < p->piece_count; i++) {
        piece_record *piece = &p->pieces[i];
        if (piece->fragments)
            piece->verdict = verdict_on_fragments(p);
        else
            piece->verdict.fate = fate_of_piece(piece, p->draw);
        if (piece->verdict.fate > p->verdict.fate) {
            p->verdict = piece->verdict;
            p->back_facing = piece->back_facing;
        }
        if (pixel)
            relate_piece(p, piece, *pixel);
    }
}
