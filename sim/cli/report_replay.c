#include "sim/cli/report_replay.h"

#include "sim/cli/open_input.h"
#include "sim/cli/saved_options.h"
#include "sim/cli/simulation.h"
#include "sim/page/survey.h"

static uint32_t end_of(const saved_run *run)
{
    return run->first_frame + run->finished_frames;
}

static bool is_capture(const saved_run *run)
{
    return json_is_true(json_object_get(run->members, "captured"));
}

/* A relative name is from where the run was started: here, or likely above its results. */
static char *find_input(const saved_run *run, const char *name, GError **error)
{
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return g_strdup(name);
    g_autofree char *folder = g_canonicalize_filename(run->path, NULL);
    for (char *slash; !g_path_is_absolute(name) && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        g_autofree char *path = g_strconcat(folder, "/", name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    input_error(error, NULL, 0, "%s was not found; --input FILE says where it is now", name);
    return NULL;
}

static bool check_replayable(const saved_run *run, const char *name, GError **error)
{
    if (!run->finished_frames)
        return input_error(error, NULL, 0, "the run finished no frame");
    if (!json_is_integer(json_object_get(run->members, "input_digest")))
        return input_error(error, NULL, 0, "an older Rastrum made the run; repeat it");
    return name || !is_capture(run) ||
           input_error(error, NULL, 0,
                       "the program ran live and left no trace; 'rastrum capture -o' records one");
}

/* This simulates nothing, so a changed input is refused at once. */
static bool check_digest(input *in, const saved_run *run, const char *name, GError **error)
{
    g_autoptr(command_digest) digest = command_digest_new();
    g_auto(player) p = dry_player(in, (command_tap){0});
    p.digest = digest;
    if (!player_play_until(&p, end_of(run), error))
        return false;
    const json_int_t saved = json_integer_value(json_object_get(run->members, "input_digest"));
    if (p.frame != end_of(run) || command_digest_value(digest) != saved)
        return input_error(error, NULL, 0,
                           "%s no longer draws what it drew in the run: it, or a file that it "
                           "uses, has changed",
                           name ? name : "the built-in scene");
    return in->type->rewind(in, error);
}

static bool survey_run(page *out, player *p, const saved_run *run, uint32_t frame, GError **error)
{
    if (!play_unrecorded(p, run->first_frame, "Untimed frame", error))
        return false;
    g_autoptr(survey) s = survey_start(p, run, frame);
    if (!play_unrecorded(p, end_of(run), "Replay of frame", error))
        return false;
    if (p->frame != end_of(run))
        return input_error(error, NULL, 0, "the input ended before frame %u", p->frame);
    survey_put(s, out);
    return true;
}

bool replay_for_report(page *p, const saved_run *run, uint32_t frame, const char *moved_input,
                       GError **refusal)
{
    const char *recorded =
        is_capture(run) ? json_string_value(json_object_get(run->members, "trace")) : run->input;
    const char *name = moved_input ? moved_input : recorded;
    g_autofree char *path = NULL;
    if (!check_replayable(run, name, refusal) || (name && !(path = find_input(run, name, refusal))))
        return false;
    options same;
    if (!saved_options(run, path, &same))
        return input_error(refusal, NULL, 0, "the run has parameters that this Rastrum refuses");
    if (is_capture(run))
        same.extent.frames = end_of(run);
    g_autoptr(input) in = open_input(&same, refusal);
    if (!in || !check_digest(in, run, name, refusal))
        return false;
    g_autoptr(gpu) g = gpu_create(&same.config);
    player replayer = {.gpu = g, .input = in, .cold_frame = cold_frame(&same)};
    if (survey_run(p, &replayer, run, frame, refusal))
        return true;
    g_prefix_error(refusal, "this build of Rastrum does not reproduce the run: ");
    return false;
}
