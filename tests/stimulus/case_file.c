/* Case files. */
#include "sim/cosim/case_file.h"

#include <math.h>

#include "sim/cosim/random/dice.h"
#include "tests/stimulus/rig_tools.h"
#include "tests/support/scratch.h"

TestSuite(case_file, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

/* The example in the manual. */
static const char *example(void)
{
    char *manual = NULL;
    cr_assert(g_file_get_contents(SOURCE_DIR "/docs/stimulus.md", &manual, NULL, NULL));
    char *start = strstr(scratch_keep(manual, g_free), "```yaml\n") + strlen("```yaml\n");
    *strstr(start, "```") = '\0';
    return start;
}

static stimulus *read_case(const char *path)
{
    g_autoptr(GError) error = NULL;
    stimulus *s = case_file_read(path, &error);
    cr_assert_not_null(s, "%s", error ? error->message : "");
    return s;
}

static stimulus *round_trip(const stimulus *s, const char *comment)
{
    cr_assert(case_file_write(s, "copy.rcase", comment, NULL));
    return read_case("copy.rcase");
}

Test(case_file, random_stimulus_comes_back_bit_for_bit)
{
    const gpu_config config = config_with("draws_in_flight", 64);
    for (uint64_t triangles = 0; triangles <= 4000; triangles += 4000) {
        g_autoptr(stimulus) s = recorded_random(&config, triangles, 1);
        g_autoptr(stimulus) copy = round_trip(s, "a: b\n\n\r\xff c\u2028d: [\n");
        cr_expect(stimulus_equal(s, copy));
        cr_expect_eq(digest_on_rig(&config, copy), digest_on_rig(&config, s));
    }
}

Test(case_file, the_manuals_example_means_what_it_says)
{
    g_autoptr(stimulus) s = read_case(scratch_write_text("a.rcase", example()));
    assert_well_formed(s);
    cr_assert_eq(s->inputs->len, 5);
    const raster_state *state = &stimulus_input_at(s, 0)->state;
    cr_expect(state->viewport.scale[1] == -32 && state->guard_y == 503 && state->front_ccw);
    cr_expect(state->cull == CULL_BACK && state->fill[1] == FILL_WIREFRAME);
    cr_expect(state->line_half_width == 128 && state->bounds.y1 == 64);

    const assembled_primitive *whole = &stimulus_input_at(s, 1)->token;
    cr_expect(whole->tag.slot == 2 && whole->tag.vertices == 3 && whole->tag.primitive_id == 7);
    cr_expect(whole->x[1] == 0.5F && whole->z[2] == 0x1p-149F && whole->w[2] == 1.0000001F);
    const stimulus_input *dot = stimulus_input_at(s, 2);
    cr_expect(dot->at == 40 && dot->token.extras.point_size[2] == 3 && isnan(dot->token.z[1]));
    cr_expect_eq(stimulus_input_at(s, 4)->token.tag.slot, 3);
    cr_expect(stimulus_stall_at(s, 0)->from == 100 && stimulus_stall_at(s, 0)->until == 250);
}

/* The example, with `from` changed to `to`, must be refused at the line of `at`. */
static void expect_refusal(const char *from, const char *to, const char *at, const char *cause)
{
    g_autoptr(GString) text = g_string_new(example());
    cr_assert_eq(g_string_replace(text, from, to, 1), 1, "%s", from);
    const char *place = strstr(text->str, at ? at : to);
    cr_assert_not_null(place, "%s", cause);
    int line = 1;
    for (const char *c = text->str; c < place; c++)
        line += *c == '\n';
    g_autoptr(GError) error = NULL;
    cr_assert_null(case_file_read(scratch_write_text("a.rcase", text->str), &error), "%s", cause);
    cr_expect(g_str_has_prefix(error->message, scratch_format("a.rcase:%d: ", line)) &&
                  strstr(error->message, cause),
              "expected line %d and '%s', found: %s", line, cause, error->message);
}

Test(case_file, a_mistake_is_refused_with_its_line_and_cause)
{
    static const char *const mistakes[][4] = {
        {"version: 1", "version: 2", NULL, "reads version 1, not 2"},
        {"version: 1", "frames: 1", NULL, "not a case file"},
        {"stalls:", "stals:", NULL, "did you mean 'stalls'"},
        {"kind: triangle", "kind: triangel", NULL, "did you mean 'triangle'"},
        {"kind: triangle", "kind: line", "- [-0.5", "a list of 2, found a list of 3"},
        {"kind: triangle", "kind: begin #", NULL, "'begin' needs an 'end'"},
        {"kind: begin", "kind: point #", NULL, "'point' needs a 'begin'"},
        {"kind: end", "kind: release", "kind: clear", "'clear' needs an 'end'"},
        {"  - kind: end\n  - kind: clear\n    slot: 3\n", "", "kind: point", "has no 'end'"},
        {"- kind: end", "- end", NULL, "a mapping such as {kind: ...}"},
        {"slot: 2", "slot: 64", NULL, "from 0 to 63"},
        {"at: 40", "at: -1", NULL, "a whole number"},
        {"at: 40", "slot: 1", NULL, "unknown key 'slot'"},
        {"primitive_id: 7", "attributes: 4194304", NULL, "from 0 to 4194303"},
        {"point_size: [3]", "point_size: [0.5]", NULL, "from 1 to 256"},
        {"point_size: [3]", "point_size: [.nan]", NULL, "from 1 to 256"},
        {"1.0000001", "1e39", NULL, "32-bit float"},
        {"1.0000001", "0x3f5f5f7e", NULL, "not a bit pattern"},
        {"1.0000001", "1,0000001", NULL, "a list of 4, found a list of 5"},
        {"scale: [32,", "scale: [15969,", NULL, "past 16000 along x"},
        {"guard_y: 503", "guard_y: 0.99", NULL, "from 1 to"},
        {"guard_y: 503", "", "viewport:", "'guard_y' is missing"},
        {"front_ccw: true", "front_ccw: 2", NULL, "true or false"},
        {"cull: back", "cull: bakc", NULL, "did you mean 'back'"},
        {"[solid, wireframe]", "solid", NULL, "a list of 2"},
        {"line_half_width: 128", "line_half_width: 32769", NULL, "from 128 to 32768"},
        {"offset_scale: 0", "offset_scale: .inf", NULL, "a finite number"},
        {"x1: 64", "x1: 8193", NULL, "from 0 to 8192"},
        {"until: 250", "until: 100", NULL, "101 or more"},
        {"until: 250}", "until: 250}\n  - {from: 249, until: 300}", "from: 249", "250 or more"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        expect_refusal(mistakes[i][0], mistakes[i][1], mistakes[i][2], mistakes[i][3]);
}

Test(case_file, whatever_number_is_typed_it_is_refused_or_plays)
{
    static const char *const numbers[] = {"0",    "-0.0",  "1",     "-1",    "63",
                                          "8191", "8192",  "15000", "32768", "1e-45",
                                          "3e38", "-3e38", ".inf",  ".nan"};
    const gpu_config config = config_default();
    g_autoptr(GRegex) number = g_regex_new("(?<=[ [])-?\\d[-+.\\de]*", 0, 0, NULL);
    g_auto(GStrv) pieces = g_regex_split(number, example(), 0);
    const char *original = example();
    dice d = {1};
    int played = 0;
    for (int i = 0; i < 300; i++) {
        g_autoptr(GString) text = g_string_new(pieces[0]);
        g_autoptr(GMatchInfo) match = NULL;
        g_regex_match(number, original, 0, &match);
        for (char **piece = pieces + 1; *piece; piece++, g_match_info_next(match, NULL)) {
            g_autofree char *found = g_match_info_fetch(match, 0);
            g_string_append(text, one_in(&d, 16) ? PICK_FROM(&d, numbers) : found);
            g_string_append(text, *piece);
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(stimulus) s = case_file_read(scratch_write_text("a.rcase", text->str), &error);
        cr_assert(s || g_str_has_prefix(error->message, "a.rcase:"));
        g_autoptr(raster_rig) rig = s ? raster_rig_new(&config, s) : NULL;
        cr_assert(!rig || raster_rig_run(rig, NEVER));
        played += s != NULL;
    }
    cr_expect_gt(played, 30);
}

Test(case_file, a_path_that_cannot_be_written_is_named)
{
    g_autoptr(stimulus) s = stimulus_listed();
    g_autoptr(GError) error = NULL;
    cr_assert_not(case_file_write(s, "missing/a.rcase", NULL, &error));
    cr_expect_not_null(strstr(error->message, "missing"));
}
