#include "sim/diff/side.h"

#include <unistd.h>

#include "sim/report/frame_files.h"
#include "sim/report/stats_file.h"
#include "sim/util/file.h"

static char *frame_path(const char *folder, uint32_t frame)
{
    g_autofree char *name = g_strdup_printf(FRAME_FILE_FORMAT, frame);
    return g_build_filename(folder, name, NULL);
}

static bool holds_a_frame(const char *folder, const saved_run *run)
{
    for (uint32_t frame = run->first_frame; has_finished(run, frame); frame++) {
        g_autofree char *path = frame_path(folder, frame);
        if (access(path, F_OK) == 0)
            return true;
    }
    return false;
}

static bool open_run(diff_side *side, const char *stats_path, GError **error)
{
    side->run = saved_run_load(stats_path, error);
    if (!side->run)
        return false;
    side->width = side->run->width;
    side->height = side->run->height;
    /* The frames beside a renamed copy may well be a later run's. */
    g_autofree char *name = g_path_get_basename(stats_path);
    g_autofree char *folder = g_path_get_dirname(stats_path);
    if (g_str_equal(name, STATS_FILE_NAME) && holds_a_frame(folder, side->run))
        side->frame_folder = g_steal_pointer(&folder);
    return true;
}

static bool open_folder(diff_side *side, GError **error)
{
    g_autofree char *stats_path = g_build_filename(side->path, STATS_FILE_NAME, NULL);
    if (access(side->path, X_OK) == 0 && access(stats_path, F_OK) != 0)
        return input_error(error, side->path, 0, "not a run's folder: it has no " STATS_FILE_NAME);
    return open_run(side, stats_path, error);
}

static bool open_picture(diff_side *side, GError **error)
{
    side->picture = picture_load(side->path, error);
    if (!side->picture)
        return false;
    side->width = side->picture->width;
    side->height = side->picture->height;
    return true;
}

bool side_open(diff_side *side, const char *path, GError **error)
{
    *side = (diff_side){.path = path};
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return open_folder(side, error);
    g_autofree char *extension = file_extension(path);
    if (g_str_equal(extension, "json"))
        return open_run(side, path, error);
    if (g_str_equal(extension, "png"))
        return open_picture(side, error);
    return file_check_exists(path, error) &&
           input_error(error, path, 0,
                       "expected a run's folder, its " STATS_FILE_NAME " or a .png file; "
                       "'rastrum run INPUT -o DIR' makes a run");
}

void side_close(diff_side *side)
{
    saved_run_free(side->run);
    g_free(side->frame_folder);
    picture_free(side->picture);
}

bool side_has_picture(const diff_side *side, uint32_t frame)
{
    return !side->run || (side->frame_folder && has_finished(side->run, frame));
}

picture_size side_size(const diff_side *side, uint32_t frame)
{
    const saved_work *saved = side->run ? saved_frame(side->run, frame) : NULL;
    return saved ? (picture_size){saved->width, saved->height}
                 : (picture_size){side->width, side->height};
}

picture *side_take_picture(diff_side *side, uint32_t frame, GError **error)
{
    if (!side->run)
        return g_steal_pointer(&side->picture);
    g_autofree char *path = frame_path(side->frame_folder, frame);
    if (access(path, F_OK) != 0) {
        input_error(error, path, 0, "missing, though the run drew frame %u", frame);
        return NULL;
    }
    g_autoptr(picture) p = picture_load(path, error);
    const picture_size size = side_size(side, frame);
    if (!p || (p->width == size.width && p->height == size.height))
        return g_steal_pointer(&p);
    input_error(error, path, 0, "the picture is %u x %u, but the run drew %u x %u", p->width,
                p->height, size.width, size.height);
    return NULL;
}
