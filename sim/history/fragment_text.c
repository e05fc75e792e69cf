#include "sim/history/fragment_text.h"

#include <inttypes.h>

#include "sim/history/words.h"

enum { CYCLES_PER_LINE = 3 };

short_text color_text(uint32_t color, int width)
{
    short_text result;
    snprintf(result.text, sizeof result.text, "%*u %*u %*u %*u", width, channel_of(color, 0), width,
             channel_of(color, 1), width, channel_of(color, 2), width, channel_of(color, 3));
    return result;
}

char *draw_title(const draw_record *draw)
{
    g_autofree char *name = printable_text(draw->name, false);
    g_autofree char *plain = g_strdup_printf("draw %u", draw->number);
    const bool name_adds_nothing = !*name || g_str_equal(name, plain);
    return name_adds_nothing ? g_strdup(plain) : g_strdup_printf("%s \"%s\"", plain, name);
}

short_text depth_text(uint32_t depth)
{
    short_text result;
    snprintf(result.text, sizeof result.text, "%.8f", depth_value(depth));
    return result;
}

static void print_stencil_test(FILE *out, const fragment *f)
{
    if (!had_stencil_test(f))
        return;
    const stencil_face *face = stencil_face_of(f);
    char mask[32] = "";
    if (face->read_mask != 0xFF)
        snprintf(mask, sizeof mask, ", under mask 0x%02x", face->read_mask);
    print_row(out, ROW_INDENT, "  stencil", "%s %s test '%s': reference %u, stored %u%s; leaves %u",
              f->outcome == OUTCOME_STENCIL_FAILED ? "FAILED" : "passed", test_time(f),
              comparison_name(face->function), face->reference, stencil_value(f->stored_before),
              mask, stencil_value(f->stored_after));
}

static void print_depth_test(FILE *out, const fragment *f)
{
    const depth_stencil_state *state = &f->draw->depth_stencil;
    if (f->outcome == OUTCOME_HIZ_REJECTED) {
        print_row(out, ROW_INDENT, "  depth", "%s, REJECTED by hiz: its whole tile fails test '%s'",
                  depth_text(f->depth).text, comparison_name(state->depth_function));
        return;
    }
    if (!had_depth_test(f)) {
        print_row(out, ROW_INDENT, "  depth", "%s, not tested", depth_text(f->depth).text);
        return;
    }
    const bool failed = f->outcome == OUTCOME_DEPTH_FAILED;
    const char *effect = state->depth_write ? "; written" : "; the draw writes no depth";
    print_row(out, ROW_INDENT, "  depth", "%s %s test '%s': %s, stored %s%s",
              failed ? "FAILED" : "passed", test_time(f), comparison_name(state->depth_function),
              depth_text(f->depth).text, depth_text(f->stored_before).text, failed ? "" : effect);
}

static void print_shading(FILE *out, const fragment *f)
{
    if (f->outcome == OUTCOME_OVERDRAWN)
        print_row(out, ROW_INDENT, "  shader", "NOT RUN: a later opaque fragment covers it");
    if (!fragment_was_shaded(f))
        return;
    const float *c = f->output;
    print_row(out, ROW_INDENT, "  shader", "%s%.6g %.6g %.6g %.6g on shader%u, warp %u, lane %u",
              f->outcome == OUTCOME_DISCARDED ? "DISCARDED it; output " : "output ", c[0], c[1],
              c[2], c[3], f->core, f->warp, f->lane);
    if (f->draw->shader_sets_depth)
        print_row(out, ROW_INDENT, "", "depth %s, in place of %s", depth_text(f->depth).text,
                  depth_text(f->interpolated_depth).text);
    if (f->outcome == OUTCOME_UNTOUCHED)
        print_row(out, ROW_INDENT, "  smooth", "DROPPED it: none of the pixel is covered");
    else if (f->draw->is_smooth[f->back_facing] && f->outcome != OUTCOME_DISCARDED)
        print_row(out, ROW_INDENT, "  smooth", "coverage leaves an alpha of %u",
                  channel_of(f->source, 3));
    if (had_alpha_test(f))
        print_row(out, ROW_INDENT, "  alpha", "%s test '%s': %u, reference %u",
                  f->outcome == OUTCOME_ALPHA_FAILED ? "FAILED" : "passed",
                  comparison_name(f->draw->alpha_test.function), channel_of(f->source, 3),
                  f->draw->alpha_test.reference);
}

static void print_blend(FILE *out, const fragment *f)
{
    const blender *blend = &f->draw->blend;
    if (f->outcome == OUTCOME_WRITTEN && blend->kind == BLENDER_LOGIC)
        print_row(out, ROW_INDENT, "  logic op", "%s, with src %s",
                  logic_formula(blend->logic_table), color_text(f->source, 0).text);
    if (f->outcome != OUTCOME_WRITTEN || !blends(f->draw))
        return;
    g_autofree char *rgb = blend_formula(blend->rgb), *alpha = blend_formula(blend->alpha);
    print_row(out, ROW_INDENT, "  blend", "%s, with src %s", rgb, color_text(f->source, 0).text);
    if (!g_str_equal(rgb, alpha))
        print_row(out, ROW_INDENT, "", "alpha: %s", alpha);
}

static void print_color(FILE *out, const fragment *f)
{
    const short_text before = color_text(f->color_before, 0);
    const short_text channels = written_channels(f->draw);
    if (f->outcome == OUTCOME_MASKED)
        print_row(out, ROW_INDENT, "  colour", "stays %s: %s", before.text,
                  f->draw->has_color ? "the colour mask is none" : "the draw has no colour target");
    else if (f->outcome != OUTCOME_WRITTEN)
        print_row(out, ROW_INDENT, "  colour", "stays %s", before.text);
    else
        print_row(out, ROW_INDENT, "  colour", "%s -> %s in rop%u, %s, mask %s", before.text,
                  color_text(f->color_after, 0).text, f->rop,
                  blends(f->draw) ? "blended" : "not blended", channels.text);
}

/* In columns, which read downwards. */
static void print_cycles(FILE *out, const trail *t)
{
    step steps[STEP_COUNT] = {0};
    uint32_t count = 0;
    for (step s = 0; s < STEP_COUNT; s++)
        if (t->at[s])
            steps[count++] = s;
    const uint32_t lines = divide_up(count, CYCLES_PER_LINE);
    const int digits = snprintf(NULL, 0, "%" PRIu64, t->at[steps[count - 1]]);
    for (uint32_t line = 0; line < lines; line++) {
        fprintf(out, "%-*s", ROW_INDENT, line ? "" : "  cycles");
        for (uint32_t i = line; i < count; i += lines)
            fprintf(out, "%*" PRIu64 " %-*s", digits, t->at[steps[i]], i + lines < count ? 19 : 0,
                    step_name(steps[i]));
        fputc('\n', out);
    }
}

void print_unconfirmed_warning(FILE *out)
{
    print_row(out, ROW_INDENT, "  WARNING",
              "the unit's result differs from what these tests and this blend give");
}

/* On an edge, rounding leaves a weight that would print as -0.000000. */
static double shown_weight(float weight)
{
    return weight < 0 && weight > -5e-7 ? 0 : weight;
}

void print_fragment(FILE *out, const history *h, guint index)
{
    const fragment *f = history_fragment(h, index);
    g_autofree char *title = draw_title(f->draw);
    fprintf(out, "\nFragment %u: %s, %s %u", index, title, primitive_noun(f->draw), f->primitive);
    if (vertex_count(f->draw) == 3)
        fprintf(out, ", %s-facing", facing_name(f->back_facing));
    fputc('\n', out);
    print_row(out, ROW_INDENT, "  weights", "%.6f %.6f %.6f", shown_weight(f->weights[0]),
              shown_weight(f->weights[1]), shown_weight(f->weights[2]));
    if (f->outcome == OUTCOME_STIPPLED)
        print_row(out, ROW_INDENT, "  stipple", "FAILED: the pattern lacks this pixel");
    const bool late = f->draw->depth_stage == DEPTH_LATE;
    if (late)
        print_shading(out, f);
    print_stencil_test(out, f);
    print_depth_test(out, f);
    if (!late)
        print_shading(out, f);
    print_blend(out, f);
    print_color(out, f);
    if (f->unconfirmed)
        print_unconfirmed_warning(out);
    print_cycles(out, &f->trail);
}

void print_wave_commands(FILE *out, const history_report *report)
{
    const cycle_window *window = &report->window;
    fprintf(out, "\nTo see %scycles %" PRIu64 " to %" PRIu64 "%s in a waveform:\n  %s\n  %s\n",
            window->whole ? "" : "part of this, ", window->first, window->last,
            window->whole ? "" : ",", report->wave_command, report->viewer_command);
}
