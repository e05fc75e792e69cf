#include "sim/history/words.h"

#include "sim/model/model.h"
#include "sim/scene/state_words.h"

#define STEP_NAME(name) #name,

const char *step_name(step s)
{
    static const char *const names[] = {STEPS(STEP_NAME)};
    return names[s];
}

wording outcome_wording(fragment_outcome outcome)
{
    static const wording outcomes[] = {
        [OUTCOME_HIZ_REJECTED] = {"hiz_rejected", "hidden (hiz)"},
        [OUTCOME_STIPPLED] = {"stippled", "stippled out"},
        [OUTCOME_ALPHA_FAILED] = {"alpha_failed", "failed alpha"},
        [OUTCOME_STENCIL_FAILED] = {"stencil_failed", "failed stencil"},
        [OUTCOME_DEPTH_FAILED] = {"depth_failed", "failed depth"},
        [OUTCOME_OVERDRAWN] = {"overdrawn", "overdrawn"},
        [OUTCOME_DISCARDED] = {"discarded", "discarded"},
        [OUTCOME_UNTOUCHED] = {"untouched", "not touched"},
        [OUTCOME_MASKED] = {"masked", "colour masked"},
        [OUTCOME_WRITTEN] = {"written", "written"},
    };
    return outcomes[outcome];
}

wording fate_wording(fate f)
{
    static const wording fates[] = {
        [FATE_NON_FINITE] = {"non_finite", "a vertex's position or clip distance is not finite"},
        [FATE_OUTSIDE_PLANE] = {"outside_plane", "it lies wholly outside the view volume"},
        [FATE_CUT_AWAY] = {"cut_away", "clipping left nothing of it"},
        [FATE_CULLED] = {"culled", "the draw culls the way that it faces"},
        [FATE_NO_EDGES] = {"no_edges", "its edge flags hide all of its outline"},
        [FATE_ZERO_AREA] = {"zero_area", "it has no area once snapped to 1/256 pixel"},
        [FATE_OFF_PICTURE] = {"off_picture", "it lies outside the picture"},
        [FATE_NO_PIXEL_CENTRE] = {"no_pixel_centre", "it covers no pixel's centre"},
        [FATE_OFF_VIEWPORT] = {"off_viewport", "it covers pixels only outside the viewport"},
        [FATE_SCISSORED] = {"scissored", "it covers pixels only outside the scissor"},
        [FATE_FRAGMENTS_FAILED] = {"fragments_failed", "no fragment of it got through"},
        [FATE_MASKED] = {"masked", "its fragments pass, but the draw writes no colour"},
        [FATE_DRAWN] = {"drawn", "it wrote colour"},
    };
    return fates[f];
}

const char *comparison_name(compare_function function)
{
    static const char *const names[] = {COMPARISONS};
    return names[function];
}

const char *topology_name(topology t)
{
    static const char *const names[] = {ALL_TOPOLOGIES};
    return names[t];
}

const char *facing_name(bool back_facing)
{
    return back_facing ? "back" : "front";
}

static const char *blend_factor_name(blend_factor factor)
{
    static const char *const names[] = {
        [BLEND_ZERO] = "0",
        [BLEND_ONE] = "1",
        [BLEND_SRC_COLOR] = "src",
        [BLEND_ONE_MINUS_SRC_COLOR] = "(1 - src)",
        [BLEND_SRC_ALPHA] = "src.a",
        [BLEND_ONE_MINUS_SRC_ALPHA] = "(1 - src.a)",
        [BLEND_DST_COLOR] = "dst",
        [BLEND_ONE_MINUS_DST_COLOR] = "(1 - dst)",
        [BLEND_DST_ALPHA] = "dst.a",
        [BLEND_ONE_MINUS_DST_ALPHA] = "(1 - dst.a)",
        [BLEND_CONSTANT_COLOR] = "constant",
        [BLEND_ONE_MINUS_CONSTANT_COLOR] = "(1 - constant)",
        [BLEND_CONSTANT_ALPHA] = "constant.a",
        [BLEND_ONE_MINUS_CONSTANT_ALPHA] = "(1 - constant.a)",
        [BLEND_SRC_ALPHA_SATURATE] = "min(src.a, 1 - dst.a)",
    };
    return names[factor];
}

char *blend_formula(blend_equation equation)
{
    const char *source = blend_factor_name(equation.source);
    const char *destination = blend_factor_name(equation.destination);
    if (equation.operation == BLEND_MIN || equation.operation == BLEND_MAX)
        return g_strdup(equation.operation == BLEND_MIN ? "min(src, dst)" : "max(src, dst)");
    if (equation.operation == BLEND_REVERSE_SUBTRACT)
        return g_strdup_printf("dst * %s - src * %s", destination, source);
    return g_strdup_printf("src * %s %c dst * %s", source,
                           equation.operation == BLEND_ADD ? '+' : '-', destination);
}

const char *logic_formula(uint8_t table)
{
    static const char *const formulas[] = {
        "0",          "~(src | dst)", "~src & dst", "~src",
        "src & ~dst", "~dst",         "src ^ dst",  "~(src & dst)",
        "src & dst",  "~(src ^ dst)", "dst",        "~src | dst",
        "src",        "src | ~dst",   "src | dst",  "~0"};
    return formulas[table];
}

const char *primitive_noun(const draw_record *draw)
{
    static const char *const nouns[] = {"point", "line", "triangle"};
    return nouns[vertex_count(draw) - 1];
}

short_text input_name(uint32_t index, bool of_scene)
{
    static const char *const names[MAX_VERTEX_ELEMENTS] = {
        [ATTRIBUTE_POSITION] = "position",
        [ATTRIBUTE_COLOR] = "color",
        [ATTRIBUTE_UV] = "uv",
        [ATTRIBUTE_NORMAL] = "normal",
        [ATTRIBUTE_JOINTS] = "joints",
        [ATTRIBUTE_WEIGHTS] = "weights",
    };
    short_text name;
    if (of_scene && names[index])
        g_strlcpy(name.text, names[index], sizeof name.text);
    else
        snprintf(name.text, sizeof name.text, "IN[%u]", index);
    return name;
}

const char *test_time(const fragment *f)
{
    return f->draw->depth_stage == DEPTH_EARLY ? "early" : "late";
}

const char *plane_name(uint32_t plane, bool cuts)
{
    static const char *const names[CLIP_PLANES][2] = {
        {"near", "near"},
        {"far", "far"},
        {"left", "left guard band"},
        {"right", "right guard band"},
        {"bottom", "bottom guard band"},
        {"top", "top guard band"},
        {"w > 0", "w > 0"},
    };
    static const char *const users[MAX_USER_PLANES] = {"user 0", "user 1", "user 2", "user 3",
                                                       "user 4", "user 5", "user 6", "user 7"};
    return plane < CLIP_PLANES ? names[plane][cuts] : users[plane - CLIP_PLANES];
}

short_text written_channels(const draw_record *draw)
{
    short_text list = {""};
    for (int channel = 0, count = 0; draw->has_color && channel < 4; channel++)
        if (channel_of(draw->blend.written_bits, channel))
            list.text[count++] = "rgba"[channel];
    return list;
}

const char *boundary_name(fate f)
{
    if (f == FATE_SCISSORED)
        return "scissor";
    return f == FATE_OFF_VIEWPORT ? "viewport" : "draw's target";
}
