#include "sim/cosim/case_values.h"

#include <float.h>
#include <math.h>

#include "sim/scene/state_words.h"

/* What raster_state_derive can give, where that is less than a field's type can hold. */
typedef struct {
    const char *field;
    float min, max;
    const char *const *words;
} field_rule;

static const field_rule *rule_for(const token_field *field)
{
    static const char *const culls[] = {CULL_MODES, NULL};
    static const char *const fills[] = {FILL_MODES, NULL};
    static const field_rule rules[] = {
        {"guard_x", 1, 2 * MAX_WINDOW_COORDINATE, NULL},
        {"guard_y", 1, 2 * MAX_WINDOW_COORDINATE, NULL},
        {"cull", .words = culls},
        {"fill", .words = fills},
        {"line_half_width", 0.5F * SUBPIXELS, 0.5F * SUBPIXELS * MAX_POINT_SIZE, NULL},
        {"user_planes", 0, MAX_USER_PLANES, NULL},
        {"stipple_repeat", 0, MAX_LINE_REPEAT, NULL},
    };
    static const field_rule any_float = {.min = -FLT_MAX, .max = FLT_MAX};
    static const field_rule coordinate = {.min = 0, .max = MAX_IMAGE_SIZE};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (strcmp(rules[i].field, field->name) == 0)
            return &rules[i];
    return field->format()->kind == FORMAT_FLOAT ? &any_float : &coordinate;
}

static short_text float_text(float value)
{
    short_text result;
    if (!isfinite(value)) {
        g_strlcpy(result.text, isnan(value) ? ".nan" : value < 0 ? "-.inf" : ".inf", sizeof result);
        return result;
    }
    static const char *const formats[] = {"%.6g", "%.7g", "%.8g", "%.9g"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        g_ascii_formatd(result.text, sizeof result, formats[i], value);
        if ((float)g_ascii_strtod(result.text, NULL) == value)
            break;
    }
    /* Other YAML tools would take -0 for the integer 0. */
    if (value == 0 && signbit(value))
        g_strlcat(result.text, ".0", sizeof result);
    return result;
}

void case_print_floats(FILE *out, const float *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? ", " : "[", float_text(values[i]).text);
    fputc(']', out);
}

static bool read_float(const yaml_node *node, float min, float max, float *value, GError **error)
{
    double number;
    if (!yaml_number(node, &number, error))
        return false;
    if (strpbrk(node->text, "xX") && !strpbrk(node->text, "pP")) /* as reports show bits */
        return yaml_expected(error, node, "a number, not a bit pattern");
    *value = (float)number;
    if (isinf(*value) && !isinf(number))
        return yaml_expected(error, node, "a number that a 32-bit float can hold");
    if (isinf(max) || (*value >= min && *value <= max))
        return true;
    g_autofree char *range =
        g_strdup_printf("a number from %s to %s", float_text(min).text, float_text(max).text);
    return yaml_expected(error, node, max == FLT_MAX ? "a finite number" : range);
}

bool case_read_floats(const yaml_node *node, uint32_t count, float min, float max, float *values,
                      GError **error)
{
    if (!yaml_list(node, count, count, error))
        return false;
    for (uint32_t i = 0; node && i < count; i++)
        if (!read_float(&node->items[i], min, max, &values[i], error))
            return false;
    return true;
}

const yaml_node *case_require(const yaml_node *mapping, const char *key, GError **error)
{
    const yaml_node *value = yaml_get(mapping, key);
    if (!value)
        yaml_error(error, mapping, "'%s' is missing", key);
    return value;
}

static void print_field(FILE *out, const token_field *field, const char *owner);

static void print_value(FILE *out, const token_field *field, const void *value)
{
    const token_format *format = field->format();
    if (format->kind == FORMAT_STRUCT) {
        for (uint32_t i = 0; i < format->count; i++) {
            fputs(i ? ", " : "{", out);
            print_field(out, &format->fields[i], value);
        }
        fputc('}', out);
    } else if (format->kind == FORMAT_FLOAT) {
        fputs(float_text(*(const float *)value).text, out);
    } else if (format->kind == FORMAT_SIGNED) {
        fprintf(out, "%d", *(const int32_t *)value);
    } else if (rule_for(field)->words) {
        fputs(rule_for(field)->words[*(const uint8_t *)value], out);
    } else {
        fputs(*(const flag *)value ? "true" : "false", out);
    }
}

static void print_field(FILE *out, const token_field *field, const char *owner)
{
    fprintf(out, "%s: %s", field->name, field->elements > 1 ? "[" : "");
    for (uint32_t i = 0; i < field->elements; i++) {
        fputs(i ? ", " : "", out);
        print_value(out, field, owner + field->offset + i * field->format()->size);
    }
    fputs(field->elements > 1 ? "]" : "", out);
}

void case_print_state(FILE *out, int indent, const raster_state *state)
{
    const token_format *format = raster_state_format();
    for (uint32_t i = 0; i < format->count; i++) {
        fprintf(out, "%*s", indent, "");
        print_field(out, &format->fields[i], (const char *)state);
        fputc('\n', out);
    }
}

static bool read_struct(const yaml_node *node, const token_format *format, char *owner,
                        GError **error);

static bool read_value(const yaml_node *node, const token_field *field, void *value, GError **error)
{
    const token_format *format = field->format();
    const field_rule *rule = rule_for(field);
    if (format->kind == FORMAT_STRUCT)
        return read_struct(node, format, value, error);
    if (format->kind == FORMAT_FLOAT)
        return read_float(node, rule->min, rule->max, value, error);
    if (format->kind == FORMAT_SIGNED)
        return yaml_integer(node, (uint32_t)rule->min, (uint32_t)rule->max, value, error);
    if (!rule->words)
        return yaml_boolean(node, value, error);
    unsigned choice = 0;
    const bool known = yaml_choice(node, rule->words, &choice, error);
    *(uint8_t *)value = (uint8_t)choice;
    return known;
}

static bool read_field(const yaml_node *node, const token_field *field, char *owner, GError **error)
{
    const bool is_list = field->elements > 1;
    if (is_list && !yaml_list(node, field->elements, field->elements, error))
        return false;
    for (uint32_t i = 0; i < field->elements; i++)
        if (!read_value(is_list ? &node->items[i] : node, field,
                        owner + field->offset + i * field->format()->size, error))
            return false;
    return true;
}

/* The state's last fields switch on features, and may be left out for 0. */
static bool is_optional(const token_field *field)
{
    return field->offset >= offsetof(raster_state, user_planes);
}

static bool read_struct(const yaml_node *node, const token_format *format, char *owner,
                        GError **error)
{
    g_autofree const char **keys = g_new0(const char *, format->count + 1);
    for (uint32_t i = 0; i < format->count; i++)
        keys[i] = format->fields[i].name;
    if (!yaml_mapping(node, keys, error))
        return false;
    for (uint32_t i = 0; i < format->count; i++) {
        if (is_optional(&format->fields[i]) && !yaml_get(node, keys[i]))
            continue;
        const yaml_node *value = case_require(node, keys[i], error);
        if (!value || !read_field(value, &format->fields[i], owner, error))
            return false;
    }
    return true;
}

bool case_read_state(const yaml_node *node, raster_state *state, GError **error)
{
    if (!read_struct(node, raster_state_format(), (char *)state, error))
        return false;
    const viewport_state *v = &state->viewport;
    for (int axis = 0; axis < 3; axis++)
        if (fabsf(v->scale[axis]) + fabsf(v->translate[axis]) > MAX_VIEWPORT_EXTENT)
            return yaml_error(error, yaml_get(node, "viewport"), "it reaches past %d along %c",
                              MAX_VIEWPORT_EXTENT, "xyz"[axis]);
    return true;
}
