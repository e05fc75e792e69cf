/* A history as JSON. docs/pixel.md lists the keys. */
#include "sim/history/report.h"
#include "sim/history/words.h"
#include "sim/report/json_writer.h"

static void put_color(json_writer *w, const char *key, uint32_t color)
{
    json_open(w, key, '[');
    for (int channel = 0; channel < 4; channel++)
        json_put_number(w, NULL, channel_of(color, channel));
    json_close(w, ']');
}

static void put_floats(json_writer *w, const char *key, const float *values, uint32_t count)
{
    json_open(w, key, '[');
    for (uint32_t i = 0; i < count; i++)
        json_put_real(w, NULL, values[i]);
    json_close(w, ']');
}

static void put_pair(json_writer *w, const char *key, uint64_t first, uint64_t second)
{
    json_open(w, key, '[');
    json_put_number(w, NULL, first);
    json_put_number(w, NULL, second);
    json_close(w, ']');
}

static void put_source(json_writer *w, const draw_record *draw, uint32_t primitive)
{
    json_put_number(w, "draw", draw->number);
    json_put_text(w, "name", draw->name);
    json_put_number(w, "triangle", primitive);
}

static void open_test(json_writer *w, const char *key, const fragment *f, compare_function function,
                      fragment_outcome failure)
{
    json_open(w, key, '{');
    json_put_text(w, "stage", test_time(f));
    json_put_text(w, "function", comparison_name(function));
    json_put_boolean(w, "passed", f->outcome != failure);
}

static void put_tests(json_writer *w, const fragment *f)
{
    if (had_alpha_test(f)) {
        json_open(w, "alpha_test", '{');
        json_put_text(w, "function", comparison_name(f->draw->alpha_test.function));
        json_put_boolean(w, "passed", f->outcome != OUTCOME_ALPHA_FAILED);
        json_put_number(w, "reference", f->draw->alpha_test.reference);
        json_close(w, '}');
    }
    if (had_stencil_test(f)) {
        const stencil_face *face = stencil_face_of(f);
        open_test(w, "stencil_test", f, face->function, OUTCOME_STENCIL_FAILED);
        json_put_number(w, "reference", face->reference);
        json_put_number(w, "read_mask", face->read_mask);
        json_put_number(w, "before", stencil_value(f->stored_before));
        json_put_number(w, "after", stencil_value(f->stored_after));
        json_close(w, '}');
    }
    if (had_depth_test(f)) {
        open_test(w, "depth_test", f, f->draw->depth_stencil.depth_function, OUTCOME_DEPTH_FAILED);
        json_put_boolean(w, "writes", f->draw->depth_stencil.depth_write);
        json_put_real(w, "before", depth_value(f->stored_before));
        json_put_real(w, "after", depth_value(f->stored_after));
        json_close(w, '}');
    }
}

static void put_shading(json_writer *w, const fragment *f)
{
    put_floats(w, "shader_output", f->output, 4);
    put_color(w, "source", f->source);
    json_put_number(w, "core", f->core);
    json_put_number(w, "warp", f->warp);
    json_put_number(w, "lane", f->lane);
    json_put_number(w, "rop", f->rop);
}

static void put_blend(json_writer *w, const draw_record *draw)
{
    json_put_text(w, "color_mask", written_channels(draw).text);
    if (draw->blend.kind == BLENDER_LOGIC)
        json_put_text(w, "logic_op", logic_formula(draw->blend.logic_table));
    if (!blends(draw))
        return;
    g_autofree char *rgb = blend_formula(draw->blend.rgb);
    g_autofree char *alpha = blend_formula(draw->blend.alpha);
    json_open(w, "blend", '{');
    json_put_text(w, "rgb", rgb);
    json_put_text(w, "alpha", alpha);
    json_close(w, '}');
}

static void put_fragment(json_writer *w, const fragment *f)
{
    json_open(w, NULL, '{');
    put_source(w, f->draw, f->primitive);
    json_put_text(w, "facing", facing_name(f->back_facing));
    put_floats(w, "weights", f->weights, 3);
    json_put_real(w, "depth", depth_value(f->depth));
    if (f->draw->shader_sets_depth)
        json_put_real(w, "interpolated_depth", depth_value(f->interpolated_depth));
    json_put_text(w, "outcome", outcome_wording(f->outcome).key);
    put_tests(w, f);
    if (fragment_was_shaded(f))
        put_shading(w, f);
    put_blend(w, f->draw);
    put_color(w, "color_before", f->color_before);
    put_color(w, "color_after", f->color_after);
    json_put_boolean(w, "confirmed", !f->unconfirmed);
    json_open(w, "cycles", '{');
    for (step s = 0; s < STEP_COUNT; s++)
        if (f->trail.at[s])
            json_put_number(w, step_name(s), f->trail.at[s]);
    json_close(w, '}');
    json_close(w, '}');
}

static void put_clear(json_writer *w, const clear_record *clear, guint fragments_before)
{
    json_open(w, NULL, '{');
    if (clear->is_upload)
        json_put_boolean(w, "upload", true);
    if (clear->has_color)
        put_color(w, "color", clear->color);
    if (clear->stored_mask & DEPTH_MAX)
        json_put_real(w, "depth", depth_value(clear->stored));
    if (stencil_value(clear->stored_mask))
        json_put_number(w, "stencil", stencil_value(clear->stored));
    json_put_number(w, "cycle", clear->done_at);
    json_put_number(w, "fragments_before", fragments_before);
    json_close(w, '}');
}

static void put_clears(json_writer *w, const history *h)
{
    json_open(w, "clears", '[');
    guint done = 0;
    for (guint i = 0; i <= h->fragments->len; i++)
        for (const clear_record *clear; (clear = next_clear_before(h, i, &done));)
            put_clear(w, clear, i);
    json_close(w, ']');
}

static void put_near_misses(json_writer *w, const history *h)
{
    json_open(w, "near_misses", '[');
    for (guint i = 0; i < h->near_misses->len; i++) {
        const near_miss *miss = &g_array_index(h->near_misses, near_miss, i);
        json_open(w, NULL, '{');
        put_source(w, miss->draw, miss->primitive);
        json_put_text(w, "fate", fate_wording(miss->fate).key);
        json_close(w, '}');
    }
    json_close(w, ']');
}

static void put_pixel(json_writer *w, const history_report *report)
{
    const history *h = report->history;
    json_put_number(w, "x", h->query.pixel.x);
    json_put_number(w, "y", h->query.pixel.y);
    put_color(w, "color", report->color);
    put_color(w, "first_color", h->first_color);
    put_clears(w, h);
    json_open(w, "fragments", '[');
    for (guint i = 0; i < h->fragments->len; i++)
        put_fragment(w, history_fragment(h, i));
    json_close(w, ']');
    put_near_misses(w, h);
}

static void put_space(json_writer *w, const char *key, space_values space, const draw_record *draw)
{
    json_open(w, key, '[');
    for (uint32_t vertex = 0; vertex < vertex_count(draw); vertex++)
        put_floats(w, NULL, space.values[vertex], space.components);
    json_close(w, ']');
}

static void put_verdict(json_writer *w, verdict v)
{
    json_put_text(w, "fate", fate_wording(v.fate).key);
    json_put_text(w, "dropped_by", v.fate == FATE_DRAWN ? NULL : step_name(v.unit));
}

static void put_vertices(json_writer *w, const primitive_record *p, bool of_scene)
{
    json_open(w, "indices", '[');
    for (uint32_t i = 0; i < vertex_count(p->draw); i++)
        json_put_number(w, NULL, p->indices[i]);
    json_close(w, ']');
    json_open(w, "attributes", '{');
    for (uint32_t i = 0; i < p->attribute_count; i++)
        put_space(w, input_name(p->attributes[i].input, of_scene).text, p->attributes[i].space,
                  p->draw);
    json_close(w, '}');
    put_space(w, "clip", clip_space(&p->assembled.whole), p->draw);
}

static void put_pieces(json_writer *w, const primitive_record *p)
{
    json_open(w, "planes", '[');
    for (uint32_t plane = 0; plane < ALL_PLANES; plane++)
        if (p->planes >> plane & 1)
            json_put_text(w, NULL, plane_name(plane, was_cut(p)));
    json_close(w, ']');
    json_open(w, "pieces", '[');
    for (const piece_record *piece = p->pieces; piece < p->pieces + p->piece_count; piece++) {
        json_open(w, NULL, '{');
        if (!piece->fragments)
            put_verdict(w, piece->verdict);
        json_put_number(w, "fragments", piece->fragments);
        json_put_text(w, "facing", facing_name(piece->back_facing));
        put_space(w, "clip", clip_space(&piece->clip), p->draw);
        put_space(w, "ndc", ndc_space(&piece->ndc), p->draw);
        if (piece->reached_window)
            put_space(w, "window", window_space(&piece->window), p->draw);
        json_close(w, '}');
    }
    json_close(w, ']');
}

static void put_relation_to_pixel(json_writer *w, const history *h)
{
    static const char *const misses[] = {[REACH_NONE] = "dropped",
                                         [REACH_OUTSIDE_EDGE] = "outside_edge",
                                         [REACH_LOSES_TIE] = "fill_rule"};
    const primitive_record *p = &h->primitive;
    json_open(w, "pixel", '{');
    if (p->draw->is_elsewhere) {
        json_put_boolean(w, "covered", false);
        json_put_text(w, "reason", "other_target");
        json_close(w, '}');
        return;
    }
    json_put_boolean(w, "covered", p->fragments_at_pixel);
    if (!p->fragments_at_pixel)
        json_put_text(w, "reason",
                      p->reach.kind == REACH_INSIDE ? fate_wording(p->fate_at_pixel).key
                                                    : misses[p->reach.kind]);
    if (p->reach.kind == REACH_OUTSIDE_EDGE)
        json_put_real(w, "distance", p->reach.distance);
    json_close(w, '}');
}

static void put_primitive(json_writer *w, const history *h)
{
    const primitive_record *p = &h->primitive;
    json_open(w, "triangle", '{');
    put_source(w, p->draw, p->number);
    json_put_text(w, "topology", topology_name(p->draw->topology));
    put_verdict(w, p->verdict);
    put_vertices(w, p, h->query.of_scene);
    put_pieces(w, p);
    json_open(w, "outcomes", '{');
    for (fragment_outcome o = 0; o < OUTCOME_COUNT; o++)
        json_put_number(w, outcome_wording(o).key, p->outcomes[o]);
    json_close(w, '}');
    json_put_boolean(w, "confirmed", !p->unconfirmed);
    json_open(w, "cycles", '{');
    for (step s = 0; s < STEP_COUNT; s++)
        if (p->first.at[s])
            put_pair(w, step_name(s), p->first.at[s], p->last.at[s]);
    json_close(w, '}');
    if (h->query.has_pixel)
        put_relation_to_pixel(w, h);
    json_close(w, '}');
}

void write_history_json(FILE *out, const history_report *report)
{
    json_writer w = {.file = out, .line_depth = 2};
    json_open(&w, NULL, '{');
    json_put_number(&w, "frame", report->frame);
    json_put_number(&w, "culled_draws", report->culled_draws);
    if (report->history->query.has_pixel)
        put_pixel(&w, report);
    if (report->history->query.has_primitive)
        put_primitive(&w, report->history);
    put_pair(&w, "wave_cycles", report->window.first, report->window.last);
    json_put_text(&w, "wave_command", report->wave_command);
    json_put_text(&w, "viewer_command", report->viewer_command);
    json_close(&w, '}');
    fputc('\n', out);
}
