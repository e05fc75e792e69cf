#include "sim/diff/saved_run.h"

#include "sim/report/stats_file.h"

#define AS_THE_RUN UINT32_MAX

#define PIPELINE_PLACE(name, meaning) {"pipeline", #name},
static const struct {
    const char *group, *name;
} places[SAVED_COUNTERS] = {
    PIPELINE_COUNTERS(PIPELINE_PLACE)[SAVED_CYCLES] = {NULL, "cycles"},
    [SAVED_DRAM_READ_BYTES] = {"memory", "dram_read_bytes"},
    [SAVED_DRAM_WRITE_BYTES] = {"memory", "dram_write_bytes"},
};

const char *saved_counter_name(saved_counter counter)
{
    return places[counter].name;
}

char *saved_value_text(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return json_dumps(value, JSON_ENCODE_ANY);
}

static bool is_count(const json_t *value, json_int_t most)
{
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) <= most;
}

static bool read_number(const json_t *object, const char *key, uint32_t most, uint32_t *number)
{
    const json_t *value = json_object_get(object, key);
    *number = (uint32_t)json_integer_value(value);
    return is_count(value, most);
}

static bool read_counters(const json_t *item, saved_work *work)
{
    for (int c = 0; c < SAVED_COUNTERS; c++) {
        const json_t *group = places[c].group ? json_object_get(item, places[c].group) : item;
        const json_t *value = json_object_get(group, places[c].name);
        if (value && !is_count(value, INT64_MAX))
            return false;
        work->counters[c] = value ? json_integer_value(value) : NOT_COUNTED;
    }
    return work->counters[SAVED_CYCLES] != NOT_COUNTED;
}

/* Older versions give the size only for the whole run. */
static bool read_frame_side(const json_t *item, const char *key, uint32_t *side)
{
    *side = AS_THE_RUN;
    return !json_object_get(item, key) || read_number(item, key, MAX_IMAGE_SIZE, side);
}

static const char *read_name(const saved_run *run, const json_t *item, const char *key)
{
    const char *name = json_string_value(json_object_get(item, key));
    return g_string_chunk_insert_const(run->names, name ? name : "");
}

static const char *take_frame(saved_run *run, const json_t *item)
{
    saved_work frame = {.name = "", .bottleneck = read_name(run, item, "bottleneck")};
    read_number(run->members, "first_frame", UINT32_MAX, &run->first_frame);
    if (!read_number(item, "frame", UINT32_MAX - 1, &frame.frame) ||
        frame.frame != run->first_frame + run->frames->len ||
        !read_frame_side(item, "width", &frame.width) ||
        !read_frame_side(item, "height", &frame.height) || !read_counters(item, &frame))
        return "a run's next frame, with whole numbers for 'frame', 'cycles' and its counters";
    g_array_append_val(run->frames, frame);
    run->finished_frames += !json_is_true(json_object_get(item, "partial"));
    return NULL;
}

static const char *take_draw(saved_run *run, const json_t *item)
{
    saved_work draw = {0};
    if (!read_number(item, "frame", UINT32_MAX, &draw.frame) ||
        !read_number(item, "index", UINT32_MAX, &draw.index) || !read_counters(item, &draw))
        return "a run's draw, with whole numbers for 'frame', 'index', 'cycles' and its counters";
    draw.name = read_name(run, item, "name");
    draw.bottleneck = read_name(run, item, "bottleneck");
    g_array_append_val(run->draws, draw);
    return NULL;
}

static const char *take_item(void *run, const char *key, const json_t *item)
{
    if (g_str_equal(key, "frames"))
        return take_frame(run, item);
    return g_str_equal(key, "draws") ? take_draw(run, item) : NULL;
}

static bool check_version(const saved_run *run, GError **error)
{
    const json_t *version = json_object_get(run->members, "format_version");
    if (!json_is_integer(version))
        return input_error(error, run->path, 0,
                           "not a run's " STATS_FILE_NAME ": it has no integer 'format_version'");
    return json_integer_value(version) == STATS_FORMAT_VERSION ||
           input_error(error, run->path, 0,
                       "its format_version is %lld, and this Rastrum reads %d; use the version "
                       "that wrote it, or repeat the run",
                       json_integer_value(version), STATS_FORMAT_VERSION);
}

static bool check_member(const saved_run *run, const char *key, bool is_valid, GError **error)
{
    return is_valid ||
           input_error(error, run->path, 0, "'%s' is missing, or not as a run writes it", key);
}

static bool check_types(const saved_run *run, GError **error)
{
    static const struct {
        const char *key;
        json_type type, other_type;
    } members[] = {
        {"input", JSON_STRING, JSON_NULL},      {"materials", JSON_TRUE, JSON_FALSE},
        {"cycles", JSON_INTEGER, JSON_INTEGER}, {"units", JSON_OBJECT, JSON_OBJECT},
        {"config", JSON_OBJECT, JSON_OBJECT},   {"frames", JSON_ARRAY, JSON_ARRAY},
        {"draws", JSON_ARRAY, JSON_ARRAY},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const json_t *value = json_object_get(run->members, members[i].key);
        const bool is_valid = value && (json_typeof(value) == members[i].type ||
                                        json_typeof(value) == members[i].other_type);
        if (!check_member(run, members[i].key, is_valid, error))
            return false;
    }
    return true;
}

static bool read_side(const saved_run *run, const char *key, uint32_t *side, GError **error)
{
    return check_member(run, key, read_number(run->members, key, MAX_IMAGE_SIZE, side), error);
}

static bool read_sizes(saved_run *run, GError **error)
{
    if (!read_side(run, "width", &run->width, error) ||
        !read_side(run, "height", &run->height, error))
        return false;
    for (guint i = 0; i < run->frames->len; i++) {
        saved_work *frame = &g_array_index(run->frames, saved_work, i);
        frame->width = frame->width == AS_THE_RUN ? run->width : frame->width;
        frame->height = frame->height == AS_THE_RUN ? run->height : frame->height;
    }
    return true;
}

static bool read_members(saved_run *run, GError **error)
{
    run->input = json_string_value(json_object_get(run->members, "input"));
    run->with_materials = json_is_true(json_object_get(run->members, "materials"));
    run->partial = json_is_true(json_object_get(run->members, "partial"));
    run->planned_frames = run->first_frame + run->frames->len;
    if (!read_number(run->members, "warmup_frames", run->first_frame, &run->warmup))
        run->warmup = 0;
    return check_types(run, error) &&
           (!run->partial || check_member(run, "planned_frames",
                                          read_number(run->members, "planned_frames", UINT32_MAX,
                                                      &run->planned_frames),
                                          error)) &&
           read_sizes(run, error);
}

saved_run *saved_run_load(const char *path, GError **error)
{
    g_autoptr(saved_run) run = g_new(saved_run, 1);
    *run = (saved_run){.path = g_strdup(path),
                       .members = json_object(),
                       .frames = g_array_new(false, false, sizeof(saved_work)),
                       .draws = g_array_new(false, false, sizeof(saved_work)),
                       .names = g_string_chunk_new(4096)};
    const bool read = json_read_file(path, run->members, take_item, run, error);
    /* Another version's frames may not read, and then the version is the cause to name. */
    if (json_object_get(run->members, "format_version") && !check_version(run, NULL))
        g_clear_error(error);
    else if (!read)
        return NULL;
    return check_version(run, error) && read_members(run, error) ? g_steal_pointer(&run) : NULL;
}

void saved_run_free(saved_run *run)
{
    if (!run)
        return;
    g_free(run->path);
    json_decref(run->members);
    g_array_unref(run->frames);
    g_array_unref(run->draws);
    g_string_chunk_free(run->names);
    g_free(run);
}
