#include "sim/sweep/keys.h"

#include "sim/cli/commands.h"
#include "sim/cli/settings.h"
#include "sim/report/parameters.h"
#include "sim/util/yaml.h"

static int option_of(const char *key)
{
    return g_str_equal(key, PRESET_KEY) ? OPTION_CONFIG
           : g_str_equal(key, "size")   ? OPTION_SIZE
           : g_str_equal(key, "frames") ? OPTION_FRAMES
                                        : OPTION_SET;
}

bool key_apply(const char *key, char *value, options *given, GPtrArray *settings, GError **error)
{
    if (option_of(key) != OPTION_SET)
        return take_argument(&run_command, (argument){option_of(key), value}, given, NULL, error);
    g_ptr_array_add(settings, g_strconcat(key, "=", value, NULL));
    return true;
}

static bool set_parameter(gpu_config *config, const char *key, const char *value, GError **error)
{
    return apply_parameter(config, &(yaml_node){.kind = NODE_SCALAR, .key = key, .text = value},
                           error);
}

bool axis_check(const axis *a, const options *base, GError **error)
{
    g_autofree char *setting = g_strconcat(a->key, "=", NULL);
    const bool is_option = option_of(a->key) != OPTION_SET;
    if ((is_slip_for(a->key, PRESET_KEY) || is_slip_for(a->key, "config")) && !is_option)
        return unknown_word_error(error, NULL, 0, "key", a->key,
                                  (const char *[]){PRESET_KEY, NULL});
    if (!is_option && is_scene_setting(setting))
        return true;
    options trial = *base;
    for (guint i = 0; i < a->values->len; i++)
        if (is_option ? !key_apply(a->key, a->values->pdata[i], &trial, NULL, error)
                      : !set_parameter(&trial.config, a->key, a->values->pdata[i], error))
            return false;
    return true;
}

/* A parameter has other spellings, such as 0x10 and True. */
static char *usual_spelling(const char *key, const char *value)
{
    gpu_config config;
    const param_info *param;
    const uint32_t *place = config_find(&config, key, &param);
    return place && set_parameter(&config, key, value, NULL) ? param_value_text(param, *place)
                                                             : g_strdup(value);
}

json_t *key_value_json(const char *key, const char *value)
{
    g_autofree char *text = usual_spelling(key, value);
    json_t *parsed = json_loads(text, JSON_DECODE_ANY, NULL);
    if (json_is_number(parsed) || json_is_boolean(parsed))
        return parsed;
    json_decref(parsed);
    return json_string(text);
}
