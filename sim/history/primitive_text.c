/* A primitive's course as text: the verdict, its vertices in each space, and its cycles. */
#include <inttypes.h>
#include <math.h>

#include "pipeline/raster/math/edges.h"
#include "sim/history/fragment_text.h"
#include "sim/history/words.h"

static char *plane_list(const primitive_record *p)
{
    GString *list = g_string_new(NULL);
    for (uint32_t plane = 0; plane < ALL_PLANES; plane++)
        if (p->planes >> plane & 1)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "",
                                   plane_name(plane, was_cut(p)));
    g_string_append_printf(list, " plane%s", plural(__builtin_popcount(p->planes)));
    return g_string_free(list, false);
}

static char *cause_of(const primitive_record *p, fate f, bool back_facing)
{
    g_autofree char *planes = plane_list(p);
    if (f == FATE_OUTSIDE_PLANE)
        return g_strdup_printf("it lies wholly outside the %s", planes);
    if (f == FATE_CULLED)
        return g_strdup_printf("it faces %s, and the draw culls %s faces", facing_name(back_facing),
                               facing_name(back_facing));
    return g_strdup(fate_wording(f).phrase);
}

static void print_headline(FILE *out, const history_report *report)
{
    const primitive_record *p = &report->history->primitive;
    g_autofree char *title = draw_title(p->draw);
    fprintf(out, "Frame %u, %s, %s %u of %s (%s)\n", report->frame, title, primitive_noun(p->draw),
            p->number, grouped(p->draw->primitives).text, topology_name(p->draw->topology));
    if (p->verdict.fate == FATE_DRAWN) {
        fprintf(out, "Drawn: %s of its %s fragment%s wrote colour.\n",
                grouped(p->outcomes[OUTCOME_WRITTEN]).text, grouped(p->fragments).text,
                plural(p->fragments));
        return;
    }
    g_autofree char *cause = cause_of(p, p->verdict.fate, p->back_facing);
    fprintf(out, "Dropped by %s: %s.\n", step_name(p->verdict.unit), cause);
}

static void print_miss(FILE *out, const primitive_record *p)
{
    const pixel_reach *reach = &p->reach;
    if (reach->kind == REACH_NONE) {
        fputs("nothing of it with an area came to the window.\n", out);
    } else if (reach->kind == REACH_INSIDE && p->fate_at_pixel == FATE_CULLED) {
        fputs("it lies over the pixel's centre, but was culled.\n", out);
    } else if (reach->kind == REACH_INSIDE) {
        fprintf(out, "the pixel is outside the %s.\n", boundary_name(p->fate_at_pixel));
    } else {
        if (reach->kind == REACH_LOSES_TIE)
            fprintf(out, "under the %s-left rule, a centre is outside when it lies\n  exactly on",
                    p->draw->raster.bottom_edge_rule ? "bottom" : "top");
        else
            fprintf(out, "the pixel's centre lies %.4g pixels outside\n ", reach->distance);
        fprintf(out, " the edge from (%.3f, %.3f) to (%.3f, %.3f)%s.\n", reach->edge[0][0],
                reach->edge[0][1], reach->edge[1][0], reach->edge[1][1],
                was_cut(p) ? ", after clipping" : "");
    }
}

static void print_relation_to_pixel(FILE *out, const history_report *report)
{
    const history *h = report->history;
    const pixel_position pixel = h->query.pixel;
    const bool covers = h->primitive.fragments_at_pixel && !h->primitive.draw->is_elsewhere;
    fprintf(out, "It %s pixel %u,%u: ", covers ? "covers" : "misses", pixel.x, pixel.y);
    if (covers)
        fputs("see its fragment below.\n", out);
    else if (h->primitive.draw->is_elsewhere)
        fputs("its draw goes to another target.\n", out);
    else
        print_miss(out, &h->primitive);
    fprintf(out, "The pixel ends as %s (RGBA), after %s fragment%s in all.\n",
            color_text(report->color, 0).text, grouped(h->fragments->len).text,
            plural(h->fragments->len));
}

/* With the fewest digits that give the same float back. */
static short_text float_text(float value)
{
    short_text result;
    int digits = FLT_DIG;
    do
        snprintf(result.text, sizeof result.text, "%.*g", digits++, value);
    while (digits <= FLT_DECIMAL_DIG && strtof(result.text, NULL) != value);
    return result;
}

/* A line for each vertex, under a heading that names the columns. */
static void print_space(FILE *out, const char *label, const char *const columns[4],
                        const space_values *space, uint32_t vertices)
{
    fprintf(out, "  %-10s", label);
    for (uint32_t i = 0; i < space->components; i++)
        fprintf(out, " %15s", columns[i]);
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        fprintf(out, "\n    %-8u", vertex);
        for (uint32_t i = 0; i < space->components; i++)
            fprintf(out, " %15s", float_text(space->values[vertex][i]).text);
    }
    fputc('\n', out);
}

static const char *const xyzw[] = {"x", "y", "z", "w"};

static void print_fetched(FILE *out, const primitive_record *p, bool of_scene)
{
    fputs("\nVertices, as fetched and as shaded\n  indices    ", out);
    for (uint32_t i = 0; i < vertex_count(p->draw); i++)
        fprintf(out, "%s%u", i ? ", " : "", p->indices[i]);
    fputc('\n', out);
    for (uint32_t i = 0; i < p->attribute_count; i++)
        print_space(out, input_name(p->attributes[i].input, of_scene).text, xyzw,
                    &p->attributes[i].space, vertex_count(p->draw));
    const space_values clip = clip_space(&p->assembled.whole);
    print_space(out, "clip", xyzw, &clip, vertex_count(p->draw));
}

static void print_piece_heading(FILE *out, const primitive_record *p, uint32_t number)
{
    const piece_record *piece = &p->pieces[number];
    g_autofree char *cause = cause_of(p, piece->verdict.fate, piece->back_facing);
    if (piece->fragments)
        fprintf(out, "\nPiece %u: %s fragment%s\n", number, grouped(piece->fragments).text,
                plural(piece->fragments));
    else
        fprintf(out, "\nPiece %u: dropped by %s: %s\n", number, step_name(piece->verdict.unit),
                cause);
    const space_values clip = clip_space(&piece->clip);
    print_space(out, "clip", xyzw, &clip, vertex_count(p->draw));
}

static void print_piece(FILE *out, const primitive_record *p, const piece_record *piece)
{
    const space_values ndc = ndc_space(&piece->ndc), window = window_space(&piece->window);
    print_space(out, "NDC", (const char *const[]){"x", "y", "z", "1/w"}, &ndc,
                vertex_count(p->draw));
    if (!piece->reached_window)
        return;
    print_space(out, "window", (const char *const[]){"x", "y (down)", "depth", ""}, &window,
                vertex_count(p->draw));
    const double area = fabs((double)signed_area(&piece->window)) / (2 * SUBPIXELS * SUBPIXELS);
    if (vertex_count(p->draw) == 3)
        fprintf(out, "  It faces %s, with an area of %.6g pixels.\n",
                facing_name(piece->back_facing), area);
    if (piece->part_count > 1)
        fprintf(out, "  Setup drew it as %u triangles, two for each line or point.\n",
                piece->part_count);
}

static void print_pieces(FILE *out, const primitive_record *p)
{
    g_autofree char *planes = plane_list(p);
    if (was_cut(p))
        fprintf(out, "\nIt reaches past the %s. Clipping left %u piece%s.\n", planes,
                p->piece_count, plural(p->piece_count));
    for (uint32_t i = 0; i < p->piece_count; i++) {
        if (was_cut(p))
            print_piece_heading(out, p, i);
        print_piece(out, p, &p->pieces[i]);
    }
}

static void print_outcomes(FILE *out, const history *h)
{
    const primitive_record *p = &h->primitive;
    if (p->fragments)
        fputs("\nFragments\n", out);
    for (fragment_outcome o = 0; o < OUTCOME_COUNT; o++)
        if (p->outcomes[o])
            fprintf(out, "  %-18s %12s, as at pixel %u,%u\n", outcome_wording(o).phrase,
                    grouped(p->outcomes[o]).text, p->examples[o].x,
                    p->draw->is_elsewhere ? p->examples[o].y
                                          : picture_row(&h->query.picture, p->examples[o].y));
    if (p->unconfirmed)
        print_unconfirmed_warning(out);
}

static void print_cycle_ranges(FILE *out, const primitive_record *p)
{
    fputs("\nCycles\n", out);
    for (step s = 0; s < STEP_COUNT; s++) {
        if (!p->first.at[s])
            continue;
        fprintf(out, "  %-18s %12" PRIu64, step_name(s), p->first.at[s]);
        if (p->last.at[s] > p->first.at[s])
            fprintf(out, " to %" PRIu64, p->last.at[s]);
        fputc('\n', out);
    }
}

void print_primitive_course(FILE *out, const history_report *report)
{
    const history *h = report->history;
    print_headline(out, report);
    if (h->query.has_pixel)
        print_relation_to_pixel(out, report);
    if (h->primitive.draw->is_elsewhere)
        fputs("Its target is not the picture, and the pixels below are that target's.\n", out);
    else if (h->query.picture.source.bottom_up)
        fprintf(out,
                "The picture shows its target from the last row up: window y is %u - y there.\n",
                h->query.picture.height);
    print_fetched(out, &h->primitive, h->query.of_scene);
    print_pieces(out, &h->primitive);
    print_outcomes(out, h);
    print_cycle_ranges(out, &h->primitive);
    for (guint i = 0; i < h->fragments->len; i++)
        if (is_of_primitive(history_fragment(h, i), &h->query))
            print_fragment(out, h, i);
}
