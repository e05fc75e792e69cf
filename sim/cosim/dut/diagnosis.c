#include "sim/cosim/dut/diagnosis.h"

#include "pipeline/raster/state.h"
#include "sim/cli/interrupt.h"
#include "sim/cosim/c_model.h"
#include "sim/cosim/dut/shrink.h"

/* A few triangles pass under many conventions, so a claim rests on at least this many. */
enum { LEAST_TRIANGLES = 1000, MOST_TRIANGLES = 2000, MOST_SECONDS = 30 };
enum { SMALLEST_TELLING_SIZE = 4, LONG_GAP = 8, LONG_DRAIN = 4096, WIDEST_SUGGESTED_TOLERANCE = 2 };
enum { MOST_SUGGESTED_FRACTION = 24 };

typedef struct {
    dut_plan plan;
    const dut_stimulus *shrunk; /* may be NULL */
    dut_stimulus many;
    double deadline;
    GString *text;
} doctor;

static bool plays_well(const doctor *d, const dut_map *map, const dut_stimulus *s,
                       bool may_be_blank)
{
    if (is_interrupted() || cpu_seconds() > d->deadline)
        return false;
    dut_plan plan = d->plan;
    plan.map = map;
    plan.stimulus = s;
    g_autoptr(dut_play) p = dut_play_run(&plan);
    return p->verdict == DUT_PASSED && (may_be_blank || p->score.has_required);
}

static bool passes(const doctor *d, const dut_map *map)
{
    return (!d->shrunk || plays_well(d, map, d->shrunk, true)) &&
           plays_well(d, map, &d->many, false);
}

static const char *const shared_edges[TIE_RULES] = {
    [TIES_INCLUSIVE] = "A sample on an edge that two triangles share is then drawn by both, which "
                       "shows under blending or a stencil.",
    [TIES_EXCLUSIVE] = "A sample on an edge that two triangles share is then drawn by neither, "
                       "which leaves pinholes in a mesh.",
};

static void tell_conventions(doctor *d, const dut_conventions *c)
{
    const dut_conventions *given = &d->plan.map->conventions;
    g_autoptr(GString) keys = g_string_new(NULL);
    if (c->ties != given->ties)
        g_string_append_printf(keys, ", ties: %s", dut_tie_words[c->ties]);
    if (c->corner_sample != given->corner_sample)
        g_string_append_printf(keys, ", sample: %s", dut_sample_words[c->corner_sample]);
    if (c->cull != given->cull)
        g_string_append_printf(keys, ", cull: %s", dut_cull_words[c->cull]);
    if (c->subpixel_bits != given->subpixel_bits)
        g_string_append_printf(keys, ", subpixel_bits: %u, snap: %s", c->subpixel_bits,
                               dut_snap_words[c->snap]);
    g_string_append_printf(
        d->text, "The design matches with %s (under conventions).\n%s\n", keys->str + 2,
        shared_edges[c->ties] ? shared_edges[c->ties]
                              : "A sample on an edge that two triangles share is "
                                "then drawn once, as it should be.");
}

/* Number 0 keeps the grid. The others are coarser, each with both ways to snap. */
static void choose_grid(dut_conventions *c, uint32_t number)
{
    if (!number)
        return;
    c->subpixel_bits -= (number + 1) / 2;
    c->snap = number % 2 ? SNAP_NEAREST : SNAP_DOWN;
}

/* Those that change the fewest keys come first. */
static bool try_conventions(doctor *d)
{
    const dut_conventions *given = &d->plan.map->conventions;
    const uint32_t grids = dut_takes_edges(d->plan.map) ? 1 : 1 + 2 * given->subpixel_bits;
    dut_map map = *d->plan.map;
    dut_conventions *c = &map.conventions;
    for (int changes = 1; changes <= 4; changes++)
        for (uint32_t n = 0; n < TIE_RULES * 2 * 3 * grids; n++) {
            *c = *given;
            c->ties = n % TIE_RULES;
            c->corner_sample = n / TIE_RULES % 2;
            c->cull = n / (TIE_RULES * 2) % 3;
            choose_grid(c, n / (TIE_RULES * 2 * 3));
            if ((c->ties != given->ties) + (c->corner_sample != given->corner_sample) +
                        (c->cull != given->cull) + (c->subpixel_bits != given->subpixel_bits) ==
                    changes &&
                passes(d, &map)) {
                tell_conventions(d, c);
                return true;
            }
        }
    return false;
}

static bool try_map(doctor *d, const dut_map *map, const char *finding)
{
    const bool is_found = passes(d, map);
    if (is_found)
        g_string_append_printf(d->text, "%s\n", finding);
    return is_found;
}

/* Tries a copy of the map with one field changed, unless that changes nothing. */
#define TRY(field, value, finding)    \
    (d->plan.map->field != (value) && \
     (map = *d->plan.map, map.field = (value), try_map(d, &map, finding)))

static bool try_timing(doctor *d)
{
    dut_map map = *d->plan.map;
    const bool has_end = map.input.done.count || map.input.busy.width || map.input.ready.width;
    return (map.output.ready.width &&
            TRY(limits.stalls, false,
                "It fails only when its output is stalled: it passes with stimulus: {stalls: "
                "false}.")) ||
           TRY(zeroed, 1,
               "It passes with power_on: zeros. A register lacks a reset, or an X reaches an "
               "output.") ||
           (has_end &&
            TRY(input.hold, true,
                "It passes with hold: true in the input's handshake. It reads its inputs after it "
                "has taken them, or cannot take a triangle while it works on another."));
}

static bool try_reset(doctor *d)
{
    dut_map map;
    const dut_wire reset = d->plan.map->reset;
    return reset.width && TRY(reset.inverted, !reset.inverted,
                              reset.inverted ? "It passes with its reset active high."
                                             : "It passes with its reset active low.");
}

/* No port list tells where the point is, so a draft only guesses it. */
static bool try_fractions(doctor *d)
{
    dut_map map = *d->plan.map;
    const dut_format given = map.input.format;
    if (given.kind != NUMBER_FIXED || dut_takes_edges(&map) || map.conventions.snap)
        return false;
    for (uint32_t fraction = 0; fraction <= MOST_SUGGESTED_FRACTION; fraction++) {
        map.input.format.fraction = fraction;
        map.conventions.subpixel_bits = MIN(fraction, SUBPIXEL_BITS);
        if (dut_coordinate_bits(&map, 0) > map.input.widths[FIELD_X] ||
            dut_coordinate_bits(&map, 1) > map.input.widths[FIELD_Y])
            break;
        if (fraction != given.fraction && passes(d, &map)) {
            g_string_append_printf(d->text, "It passes with fraction: %u in the input's format.\n",
                                   fraction);
            return true;
        }
    }
    return false;
}

static bool try_gap(doctor *d)
{
    dut_map map;
    return d->plan.map->input.gap < LONG_GAP &&
           TRY(input.gap, LONG_GAP,
               "It misses a triangle that comes at once: it passes with gap: 8 in the input's "
               "handshake.");
}

static bool try_limits(doctor *d)
{
    dut_map map = *d->plan.map;
    return TRY(limits.zero_area, ZERO_AREA_NO,
               "It fails only on triangles without area: it passes with stimulus: {zero_area: "
               "false}.") ||
           TRY(limits.overhang, 0, "It fails only on triangles that reach off the screen.") ||
           (!map.limits.winding &&
            (TRY(limits.winding, WINDING_CW,
                 "It takes only one winding: it passes with stimulus: {winding: cw}.") ||
             TRY(limits.winding, WINDING_CCW,
                 "It takes only one winding: it passes with stimulus: {winding: ccw}.")));
}

static bool try_sizes(doctor *d)
{
    dut_map map = *d->plan.map;
    const int32_t extent = d->shrunk ? dut_extent(dut_triangle_at(d->shrunk, 0)) / SUBPIXELS : 0;
    for (uint32_t size = 1U << g_bit_storage(extent) >> 1;
         size >= SMALLEST_TELLING_SIZE && size >= (uint32_t)extent / 4; size /= 2) {
        map.limits.max_size = size;
        if (passes(d, &map)) {
            g_string_append_printf(
                d->text,
                "It fails only on large triangles, as when a product or a counter "
                "is too narrow: it passes with stimulus: {max_size: %u}.\n",
                size);
            return true;
        }
    }
    return false;
}

static bool try_tolerances(doctor *d)
{
    dut_map map = *d->plan.map;
    if (TRY(allows_doubles, true,
            "It draws the right pixels, but some twice: it passes with tolerance: {doubles: "
            "true}.") ||
        (map.edge_tolerance && map.output.drain < LONG_DRAIN &&
         TRY(output.drain, LONG_DRAIN,
             "Its last pixels come late: it passes with drain: 4096 in the output's handshake.")))
        return true;
    map = *d->plan.map;
    for (int pixels = map.edge_tolerance / SUBPIXELS + 1; pixels <= WIDEST_SUGGESTED_TOLERANCE;
         pixels++)
        for (int doubles = d->plan.map->allows_doubles; doubles < 2; doubles++) {
            map.edge_tolerance = pixels * SUBPIXELS;
            map.allows_doubles = doubles;
            if (!passes(d, &map))
                continue;
            g_string_append_printf(
                d->text,
                "No convention fits, but it errs only near edges: it passes with "
                "tolerance: {edge: %d%s}.\nShared edges may then have gaps, or "
                "be drawn twice.\n",
                pixels, doubles ? ", doubles: true" : "");
            return true;
        }
    return false;
}

static bool each_passes_alone(const doctor *d)
{
    for (uint64_t i = 0; i < d->shrunk->count; i++) {
        g_auto(dut_stimulus) one = dut_stimulus_part(d->plan.map, d->shrunk, i, i + 1);
        if (!plays_well(d, d->plan.map, &one, true))
            return false;
    }
    return true;
}

static bool try_order(doctor *d)
{
    if (!d->shrunk || d->shrunk->count < 2 || !each_passes_alone(d))
        return false;
    g_auto(dut_stimulus) apart = dut_stimulus_part(d->plan.map, d->shrunk, 0, UINT64_MAX);
    for (uint64_t i = 0; i < apart.count; i++)
        dut_triangle_at(&apart, i)->starts_burst = true;
    g_string_append_printf(
        d->text, "Each triangle passes alone, so state is kept from the triangle before%s.\n",
        plays_well(d, d->plan.map, &apart, true) ? ", if they come back to back" : "");
    return true;
}

char *dut_diagnose(const dut_play *failed, const dut_play *shrunk)
{
    doctor d = {.plan = dut_trial_plan(shrunk ? shrunk : failed),
                .shrunk = shrunk ? shrunk->plan.stimulus : NULL,
                .many = *failed->plan.stimulus,
                .deadline = cpu_seconds() + MOST_SECONDS,
                .text = g_string_new(NULL)};
    const bool is_pinned = d.many.spans;
    d.plan.longest_lull = dut_trial_plan(failed).longest_lull;
    if (!is_pinned && d.many.count < LEAST_TRIANGLES)
        d.many = (dut_stimulus){.count = LEAST_TRIANGLES, .seed = d.many.seed};
    else if (shrunk)
        d.many.count = MIN(d.many.count, MOST_TRIANGLES);

    const bool is_of_order = try_order(&d);
    if (is_of_order && failed->verdict == DUT_HUNG)
        try_gap(&d);
    const bool has_pixels = failed->verdict == DUT_WRONG && failed->score.paid;
    if (!try_timing(&d) && !try_reset(&d) && !is_of_order && !is_pinned && !try_fractions(&d) &&
        !(has_pixels && try_conventions(&d)) && !try_limits(&d) && !try_sizes(&d) && has_pixels)
        try_tolerances(&d);
    return g_string_free(d.text, !d.text->len);
}
