/* A model's life, its errors and its settings. */
#include "sim/api/model.h"

#include "sim/cli/settings.h"
#include "sim/util/text.h"

const char *rastrum_version(void)
{
    return RASTRUM_VERSION;
}

rastrum *rastrum_new(void)
{
    rastrum *model = g_new(rastrum, 1);
    *model = (rastrum){.config = config_default(),
                       .draw = {.width = 1024, .height = 768},
                       .error = g_strdup(""),
                       .c_locale = newlocale(LC_ALL_MASK, "C", NULL),
                       .watches = g_ptr_array_new_with_free_func(watch_free),
                       .waiting = stimulus_listed()};
    return model;
}

void rastrum_free(rastrum *model)
{
    if (!model)
        return;
    close_input(model);
    raster_rig_free(model->rig);
    stimulus_free(model->waiting);
    stimulus_free(model->played);
    result_queue_clear(&model->fragments);
    g_ptr_array_unref(model->watches);
    freelocale(model->c_locale);
    g_free(model->error);
    g_free(model);
}

const char *rastrum_error(const rastrum *model)
{
    return model ? model->error : "the model is NULL";
}

int refuse(rastrum *model, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(model->error);
    model->error = printable_text(message, true);
    return -1;
}

bool can_build(rastrum *model)
{
    config_conflict conflict;
    const bool can = config_check(&model->config, &conflict);
    if (!can)
        refuse(model, "%s", conflict.text);
    return can;
}

call call_begin(rastrum *model)
{
    call c = {.model = model, .callers_locale = uselocale(model->c_locale)};
    fegetenv(&c.callers_floats);
    fesetenv(FE_DFL_ENV);
    return c;
}

int64_t call_end(call *c, int64_t result)
{
    fesetenv(&c->callers_floats);
    uselocale(c->callers_locale);
    g_autoptr(GError) error = c->error;
    return error ? refuse(c->model, "%s", error->message) : result;
}

/* In the order of draw_settings. */
static const param_info draw_keys[] = {
    {"draw.width", INTEGER(0, 1, MAX_IMAGE_SIZE), NULL},
    {"draw.height", INTEGER(0, 1, MAX_IMAGE_SIZE), NULL},
    {"draw.cull", CHOICE(0, CULL_BOTH, "none", "front", "back", "both"), NULL},
    {"draw.front_face", CHOICE(0, 1, "ccw", "cw"), NULL},
    {"draw.ties", CHOICE(0, 1, "top-left", "bottom-left"), NULL},
    {"draw.fill", CHOICE(0, FILL_POINTS, "solid", "wireframe", "points"), NULL},
    {"draw.clip_z", CHOICE(0, 1, "opengl", "direct3d"), NULL},
};

static bool set_draw_key(rastrum *model, const yaml_node *node, GError **error)
{
    const char *keys[COUNT_OF(draw_keys) + 1] = {NULL};
    for (size_t i = 0; i < COUNT_OF(draw_keys); i++) {
        keys[i] = draw_keys[i].name;
        if (g_str_equal(keys[i], node->key)) {
            stimulus_end_draw(model->waiting, 0);
            return read_parameter(node, &draw_keys[i], (uint32_t *)&model->draw + i, error);
        }
    }
    return unknown_word_error(error, NULL, 0, "key", node->key, keys);
}

int rastrum_set(rastrum *model, const char *key, const char *value)
{
    REQUIRE_GIVEN(model, key && value);
    call c = call_begin(model);
    g_autofree char *valid_key = g_utf8_make_valid(key, -1);
    g_autofree char *valid_value = g_utf8_make_valid(value, -1);
    const yaml_node node = {.kind = NODE_SCALAR, .key = valid_key, .text = g_strstrip(valid_value)};
    if (g_str_has_prefix(key, "draw."))
        set_draw_key(model, &node, &c.error);
    else
        apply_parameter(&model->config, &node, &c.error);
    return (int)call_end(&c, 0);
}

int rastrum_read_config(rastrum *model, const char *name)
{
    REQUIRE_GIVEN(model, name);
    call c = call_begin(model);
    gpu_config config = model->config;
    if (apply_config_file(&config, name, &c.error))
        model->config = config;
    return (int)call_end(&c, 0);
}
