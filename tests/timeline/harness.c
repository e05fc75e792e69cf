#include "tests/timeline/harness.h"

#include <math.h>

#include "sim/timeline/timeline.h"

static const char default_scene[] =
    "size: [48, 32]\n"
    "frames: 2\n"
    "draws:\n"
    "  - {name: ball, shape: sphere, texture: {pattern: checker}, translate: [-1, 0, 0]}\n"
    "  - {name: box, shape: cube, spin: {yaw: 30}}\n"
    "  - {name: glass, shape: cube, blend: alpha, color: [1, 0, 0, 0.5], translate: [1, 0, 1]}\n";

static void release_json(void *value)
{
    json_decref(value);
}

static json_t *keep_json(json_t *value)
{
    return scratch_keep(value, release_json);
}

static GArray *new_statistics(void)
{
    return scratch_keep(g_array_new(false, false, sizeof(work_statistics)),
                        (GDestroyNotify)g_array_unref);
}

static void draw_done(void *context, const char *label, const work_statistics *draw)
{
    (void)label;
    g_array_append_vals(((recording *)context)->draws, draw, 1);
}

static void frame_done(void *context, const work_statistics *frame)
{
    g_array_append_vals(((recording *)context)->frames, frame, 1);
}

static gpu_config config_of(const run_plan *plan)
{
    gpu_config config = config_default();
    for (size_t i = 0; i < COUNT_OF(plan->settings) && plan->settings[i].key; i++)
        *config_find(&config, plan->settings[i].key, NULL) = plan->settings[i].value;
    return config;
}

static recording prepare(const run_plan *plan)
{
    const gpu_config config = config_of(plan);
    gpu *g = scratch_keep(gpu_create(&config), (GDestroyNotify)gpu_destroy);
    if (plan->cycle_limit)
        gpu_set_cycle_limit(g, plan->cycle_limit);
    if (plan->probe)
        clock_add_probe(gpu_get_clock(g), plan->probe);
    return (recording){.gpu = g, .draws = new_statistics(), .frames = new_statistics()};
}

/* Returns whether the run finished. */
static bool play(const run_plan *plan, recording *r)
{
    g_autoptr(GError) error = NULL;
    const char *path = scratch_write_text("scene.yaml", plan->scene ? plan->scene : default_scene);
    g_autoptr(input) s = scene_as_input(scene_load(path, (scene_extent){0}, true, &error));
    cr_assert(s, "%s", error->message);
    r->pixel_bytes = (size_t)s->width * s->height * 4;
    uint8_t *pixels = scratch_keep(g_malloc0(r->pixel_bytes), g_free);
    r->pixels = pixels;
    gpu_set_listener(r->gpu, &(gpu_listener){r, draw_done, frame_done, NULL});
    player p = {.gpu = r->gpu, .input = s};
    if (!player_play_until(&p, s->frames, &error))
        return false;
    player_fetch_picture(&p, pixels);
    return true;
}

recording run_plain(run_plan plan)
{
    recording r = prepare(&plan);
    play(&plan, &r);
    return r;
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* The events of a name, whose number in front is left out. */
static json_t *events_named(recording r, const char *name)
{
    name += strspn(name, "0123456789 ");
    if (!json_object_get(r.by_name, name))
        json_object_set_new(r.by_name, name, json_array());
    return json_object_get(r.by_name, name);
}

static const char *name_of(recording r, const char *naming, const json_t *event, const char *id)
{
    const json_t *names = events_named(r, naming);
    size_t i;
    const json_t *other;
    json_array_foreach (names, i, other)
        if (number_of(other, id) == number_of(event, id))
            return text_of(json_object_get(other, "args"), "name");
    return NULL;
}

const char *group_of(recording r, const json_t *event)
{
    return name_of(r, "process_name", event, "pid");
}

const char *track_of(recording r, const json_t *slice)
{
    return name_of(r, "thread_name", slice, "tid");
}

typedef struct {
    bool named;
    int64_t free_ps, free_ns;
} track_end;

static bool fits_track(track_end *track, const json_t *slice, double clock_mhz)
{
    const double start = number_of(slice, "ts");
    const double length = number_of(slice, "dur");
    const bool fits = track->named && length > 0 && llround(start * 1e6) >= track->free_ps &&
                      llround(start * 1e3) >= track->free_ns &&
                      fabs(start * clock_mhz - (double)argument(slice, "first_cycle")) <= 0.5 &&
                      fabs(length - (double)length_of(slice) / clock_mhz) <= 1e-3;
    track->free_ps = llround(start * 1e6) + llround(length * 1e6);
    track->free_ns = llround(start * 1e3) + llround(length * 1e3);
    return fits;
}

static void check_layout(recording r)
{
    enum { MOST_IDS = 8192 };
    g_autofree track_end *tracks = g_new0(track_end, MOST_IDS);
    const double clock_mhz = number_of(r.metadata, "clock_mhz");
    double group = 0;
    size_t i;
    const json_t *event;
    json_array_foreach (r.events, i, event) {
        track_end *track = &tracks[(size_t)number_of(event, "tid") % MOST_IDS];
        const char *phase = text_of(event, "ph");
        if (*phase == 'M' && g_str_equal(text_of(event, "name"), "process_name"))
            group = number_of(event, "pid");
        track->named |= *phase == 'M' && g_str_equal(text_of(event, "name"), "thread_name");
        if (number_of(event, "pid") != group ||
            (*phase == 'X' && !fits_track(track, event, clock_mhz)))
            cr_assert_fail("out of place: %s", json_dumps(event, 0));
    }
}

recording record(run_plan plan)
{
    recording r = prepare(&plan);
    const gpu_config config = config_of(&plan);
    g_autoptr(timeline) t =
        timeline_new(r.gpu, &config, plan.from, plan.until ? plan.until : NEVER);
    const bool finished = play(&plan, &r);
    g_autofree char *text = NULL;
    FILE *file = open_memstream(&text, &r.file_bytes);
    cr_assert(timeline_write(t, file, !finished));
    fclose(file);

    json_error_t error;
    json_t *root = keep_json(json_loadb(text, r.file_bytes, JSON_REJECT_DUPLICATES, &error));
    cr_assert(root, "line %d: %s", error.line, error.text);
    r.events = json_object_get(root, "traceEvents");
    r.metadata = json_object_get(root, "metadata");
    r.by_name = keep_json(json_object());
    size_t i;
    json_t *event;
    json_array_foreach (r.events, i, event)
        if (*text_of(event, "ph") != 'X')
            json_array_append(events_named(r, text_of(event, "name")), event);
    check_layout(r);
    return r;
}

json_t *slices(recording r, const char *category)
{
    json_t *found = keep_json(json_array());
    size_t i;
    json_t *event;
    json_array_foreach (r.events, i, event)
        if (g_str_equal(text_of(event, "cat"), category))
            json_array_append(found, event);
    return found;
}

uint64_t argument(const json_t *slice, const char *key)
{
    const json_t *value = json_object_get(json_object_get(slice, "args"), key);
    return json_is_true(value) ? 1 : (uint64_t)json_integer_value(value);
}

uint64_t length_of(const json_t *slice)
{
    return argument(slice, "last_cycle") + 1 - argument(slice, "first_cycle");
}

uint64_t sum_of(const json_t *some_slices, const char *key)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < json_array_size(some_slices); i++)
        sum += argument(json_array_get(some_slices, i), key);
    return sum;
}

double area(recording r, const char *graph, const char *line, cycle from, cycle until)
{
    const double clock_mhz = number_of(r.metadata, "clock_mhz");
    double sum = 0;
    double value = 0;
    cycle since = from;
    const json_t *samples = events_named(r, graph);
    size_t i;
    const json_t *event;
    json_array_foreach (samples, i, event) {
        const cycle when = CLAMP((cycle)llround(number_of(event, "ts") * clock_mhz), from, until);
        sum += value * (double)(when - since);
        value = number_of(json_object_get(event, "args"), line);
        since = when;
    }
    if (!json_object_get(json_object_get(json_array_get(samples, 0), "args"), line))
        cr_assert_fail("there is no graph %s %s", graph, line);
    return sum;
}

uint64_t unit_counter(recording r, const char *unit, const char *name)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < gpu_unit_count(r.gpu); i++) {
        const unit_statistics found = gpu_unit(r.gpu, i);
        for (size_t c = 0; g_str_has_prefix(found.name, unit) && c < found.type->counter_count; c++)
            if (g_str_equal(found.type->counters[c].name, name))
                sum += found.counters[c];
    }
    return sum;
}
