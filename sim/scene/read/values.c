/* The kinds of value that many keys take. */
#include "sim/scene/read/reader.h"

bool read_float(reader *r, const yaml_node *node, float min, float max, float *value)
{
    double number = *value;
    if (!yaml_number(node, &number, r->error))
        return false;
    if (!node || ((float)number >= min && (float)number <= max)) {
        *value = number;
        return true;
    }
    g_autofree char *bounded = g_strdup_printf("a number from %g to %g", min, max);
    g_autofree char *open = g_strdup_printf("a finite number from %g up", min);
    if (max < FLT_MAX)
        return yaml_expected(r->error, node, bounded);
    if (min == FLT_MIN)
        return yaml_expected(r->error, node, "a finite number above 0");
    return yaml_expected(r->error, node, min > -FLT_MAX ? open : "a finite number");
}

bool read_floats(reader *r, const yaml_node *node, uint32_t min_count, uint32_t max_count,
                 float *values)
{
    if (!yaml_list(node, min_count, max_count, r->error))
        return false;
    for (uint32_t i = 0; node && i < node->count; i++)
        if (!read_float(r, &node->items[i], -FLT_MAX, FLT_MAX, &values[i]))
            return false;
    return true;
}

bool read_vector(reader *r, const yaml_node *node, vec3s *value)
{
    return read_floats(r, node, 3, 3, value->raw);
}

bool read_direction(reader *r, const yaml_node *node, vec3s *value)
{
    if (!node)
        return true;
    if (!read_vector(r, node, value))
        return false;
    *value = direction_of(*value);
    return !glms_vec3_eq(*value, 0) || yaml_error(r->error, node, "[0, 0, 0] has no direction");
}

bool read_color(reader *r, const yaml_node *node, float rgba[4])
{
    enum { BRIGHTEST = 16 }; /* beyond it, the writer surely counted to 255 */
    if (!read_floats(r, node, 3, 4, rgba))
        return false;
    for (int i = 0; i < 4; i++)
        if (rgba[i] > BRIGHTEST)
            return yaml_error(r->error, node, "%g is too bright: full is 1, not 255", rgba[i]);
    return true;
}

bool read_byte(reader *r, const yaml_node *node, uint8_t *value)
{
    uint32_t wide = *value;
    const bool read = yaml_integer(node, 0, UINT8_MAX, &wide, r->error);
    *value = wide;
    return read;
}

char *read_path(reader *r, const yaml_node *node)
{
    if (node->kind != NODE_SCALAR) {
        yaml_expected(r->error, node, "a file name");
        return NULL;
    }
    return file_search_relative(r->search, node->file, node->text);
}

bool blame(reader *r, const yaml_node *node, const GError *cause)
{
    return yaml_error(r->error, node, "%s", cause->message);
}

bool read_either(reader *r, const yaml_node *mapping, const char *one, const char *other)
{
    const yaml_node *second = yaml_get(mapping, other);
    return !second || !yaml_get(mapping, one) ||
           input_error(r->error, second->file, second->key_line, "'%s' cannot be used with '%s'",
                       other, one);
}
