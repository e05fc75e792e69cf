#include <inttypes.h>
#include <string.h>

#include "sim/cli/command_line.h"
#include "sim/cli/commands.h"
#include "sim/cli/open_input.h"
#include "sim/cli/simulation.h"
#include "sim/history/recorder.h"
#include "sim/history/report.h"
#include "sim/history/words.h"
#include "sim/input/places.h"

typedef struct {
    options options; /* with which `run` gives the same simulation */
    history_query query;
    uint32_t frame;
} request;

/* With --triangle, a lone operand is the input, unless it can only be meant as X,Y. */
static bool is_meant_as_pixel(const char *operand)
{
    return !operand[strspn(operand, G_CSET_DIGITS ",.-+x ")] && strchr(operand, ',') &&
           !g_file_test(operand, G_FILE_TEST_EXISTS);
}

static bool read_request(const options *given, request *r, GError **error)
{
    *r = (request){.options = *given,
                   .query = {.has_primitive = given->triangle != NOT_GIVEN,
                             .draw = given->draw,
                             .primitive = given->triangle},
                   .frame = given->frame == NOT_GIVEN ? given->first_frame : given->frame};
    const char *pixel = given->second_operand;
    if (!pixel && given->input && (!r->query.has_primitive || is_meant_as_pixel(given->input)))
        pixel = g_steal_pointer(&r->options.input);
    if (!pixel)
        return r->query.has_primitive ||
               input_error(error, NULL, 0,
                           "name a pixel, as in 'rastrum pixel scene.yaml 320,200'");
    uint32_t xy[2];
    if (!parse_numbers(pixel, ",", xy, 2))
        return input_error(error, NULL, 0,
                           "expected a pixel as the last argument: X,Y in whole numbers from 0, as "
                           "in 320,200; found '%s'",
                           pixel);
    r->query.has_pixel = true;
    r->query.pixel = (pixel_position){xy[0], xy[1]};
    return true;
}

/* A camera that frames itself looks at every frame, so a scene is loaded again to get more. */
static input *open_with_frame(request *r, GError **error)
{
    options *o = &r->options;
    if (r->frame < o->first_frame) {
        input_error(error, "--frame", 0, "frame %u comes before frame %u, the first that is timed",
                    r->frame, o->first_frame);
        return NULL;
    }
    input *in = open_input(o, error);
    if (!in || !in->is_scene || o->extent.frames || r->frame < in->frames)
        return in;
    input_free(in);
    o->extent.frames = r->frame + 1;
    return open_input(o, error);
}

static bool check_primitive(const history_report *report, GError **error)
{
    const history *h = report->history;
    if (!h->query.has_primitive || h->primitive.draw)
        return true;
    const uint32_t culled = report->culled_draws, draws = h->draws->len;
    g_autofree char *note =
        culled ? g_strdup_printf("; frustum culling left out %u draw%s, and only those sent are "
                                 "numbered ('frustum_culling: false' in a scene sends all)",
                                 culled, plural(culled))
               : g_strdup("");
    if (h->query.draw >= draws)
        return input_error(error, "--triangle", 0,
                           "there is no draw %u: frame %u has %u draw%s, counted from 0%s",
                           h->query.draw, report->frame, draws, plural(draws), note);
    const draw_record *draw = h->draws->pdata[h->query.draw];
    const char *noun = primitive_noun(draw);
    return input_error(error, "--triangle", 0,
                       "there is no %s %u: draw %u (%s) has %u %s%s, counted from 0%s", noun,
                       h->query.primitive, draw->number, draw->name, draw->primitives, noun,
                       plural(draw->primitives), note);
}

/* Earlier frames run unwatched, at full speed. They set the cycle count and warm the caches. */
static recorder *record_frame(player *p, const request *r, history_report *report, GError **error)
{
    gpu_set_cycle_limit(p->gpu, r->options.max_cycles);
    if (!play_unrecorded(p, r->frame, "Frame", error))
        return NULL;
    g_autoptr(recorder) watcher = recorder_attach(p->gpu, &r->query);
    p->tap = (command_tap){recorder_tap, watcher};
    if (!play_unrecorded(p, r->frame + 1, "Frame", error))
        return NULL;
    if (r->query.has_pixel) {
        g_autofree uint32_t *pixels = g_new(uint32_t, (size_t)p->picture.width * p->picture.height);
        player_fetch_picture(p, (uint8_t *)pixels);
        report->color = pixels[(size_t)r->query.pixel.y * p->picture.width + r->query.pixel.x];
    }
    report->culled_draws = p->culled_draws;
    report->history = recorder_conclude(watcher);
    return g_steal_pointer(&watcher);
}

/* A folder of its own, so that the results of the user's run stay as they are. */
static char *wave_folder(const history_query *query)
{
    if (query->has_primitive)
        return g_strdup_printf("out/triangle_%u_%u", query->draw, query->primitive);
    return g_strdup_printf("out/pixel_%u_%u", query->pixel.x, query->pixel.y);
}

static void tell(const request *r, history_report report, bool frames_added)
{
    report.window = history_window(report.history);
    g_autofree char *folder = wave_folder(&r->query);
    g_autofree char *viewer = g_strdup_printf("gtkwave %s/wave.gtkw", folder);
    g_autoptr(GString) run = command_line_for("run", &r->options);
    g_string_append_printf(
        run, " --no-images -o %s --wave %s/wave.fst --wave-cycles %" PRIu64 ":%" PRIu64, folder,
        folder, report.window.first, report.window.last);
    report.wave_command = run->str;
    report.viewer_command = viewer;
    if (r->options.json) {
        write_history_json(stdout, &report);
        return;
    }
    if (frames_added)
        printf("Drawn as by --frames %u. If your run had more, give the same --frames: automatic\n"
               "framing depends on it.\n\n",
               r->options.extent.frames);
    (r->query.has_primitive ? print_primitive_course : print_pixel_history)(stdout, &report);
    print_wave_commands(stdout, &report);
}

static bool run(const options *given, GError **error)
{
    request r;
    if (!read_request(given, &r, error))
        return false;
    g_autoptr(input) in = open_with_frame(&r, error);
    frame_picture *shown = &r.query.picture;
    if (!in || !input_find_picture(in, r.frame, "--frame", shown, error) ||
        (r.query.has_pixel &&
         !picture_has_pixel(shown, r.query.pixel.x, r.query.pixel.y, NULL, error)))
        return false;
    r.query.of_scene = in->is_scene;
    g_autoptr(gpu) g = gpu_create(&given->config);
    history_report report = {.frame = r.frame};
    player p = {.gpu = g, .input = in, .cold_frame = cold_frame(given)};
    g_autoptr(recorder) watcher = record_frame(&p, &r, &report, error);
    if (!watcher || !check_primitive(&report, error))
        return false;
    tell(&r, report, r.options.extent.frames != given->extent.frames);
    return true;
}

static const struct argp_option pixel_options[] = {
    OPTION("frame", OPTION_FRAME, "N", "The frame to look at, from 0 (default: the first timed)"),
    OPTION("triangle", OPTION_TRIANGLE, "DRAW:TRIANGLE",
           "Follow one triangle, line or point through the stages; X,Y is then optional"),
    OPTION("json", OPTION_JSON, NULL, "Print JSON, with every fragment"),
    TIMED_SCENE_OPTIONS,
    MAX_CYCLES_OPTION,
    CONFIG_OPTIONS,
    HELP_OPTION,
    {0},
};

const cli_command pixel_command = {
    .name = "pixel",
    .summary = "Tell why a pixel has its colour, or what became of a triangle",
    .operands = "[INPUT] X,Y",
    .most_operands = 2,
    .description =
        "Simulate INPUT as 'run' does, and list every fragment that reached pixel X,Y: its draw "
        "and triangle, its tests, its shader's output, the blend, and its cycle in each unit. Row "
        "0 is the top. Without INPUT, it draws the built-in scene. It writes no files."
        "\vExamples:\n"
        "  rastrum pixel 512,384\n"
        "  rastrum pixel fox.glb 320,200 --frames 30 --frame 12 --json\n"
        "  rastrum pixel scene.yaml --triangle 2:17\n"
        "  rastrum pixel scene.yaml 320,200 --triangle 2:17\n\n"
        "Give the options of the run that made the picture.",
    .options = pixel_options,
    .run = run,
};
