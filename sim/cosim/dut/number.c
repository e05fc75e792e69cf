#include "sim/cosim/dut/number.h"

bool dut_format_read(const yaml_node *node, dut_format *format, GError **error)
{
    static const char *const words[] = {"unorm", "integer", "float32", NULL};
    static const char *const keys[] = {"bits", "fraction", "signed", NULL};
    if (!node)
        return true;
    unsigned kind = NUMBER_FIXED;
    if (node->kind == NODE_SCALAR ? !yaml_choice(node, words, &kind, error)
                                  : !yaml_mapping(node, keys, error))
        return false;
    *format = (dut_format){.kind = kind, .bits = kind == NUMBER_FLOAT32 ? 32 : 0};
    return yaml_integer(yaml_get(node, "bits"), 1, 64, &format->bits, error) &&
           yaml_integer(yaml_get(node, "fraction"), 0, 48, &format->fraction, error) &&
           yaml_boolean(yaml_get(node, "signed"), &format->is_signed, error);
}

double dut_format_step(dut_format format, uint32_t width)
{
    return format.kind == NUMBER_UNORM ? 1 / (double)ones(width) : ldexp(1, -(int)format.fraction);
}

double dut_format_most(dut_format format, uint32_t width)
{
    return format.kind == NUMBER_FLOAT32
               ? INFINITY
               : (double)ones(width - format.is_signed) * dut_format_step(format, width);
}

uint64_t dut_encode(dut_format format, uint32_t width, double value)
{
    if (format.kind == NUMBER_FLOAT32) {
        uint32_t bits;
        memcpy(&bits, &(float){(float)value}, sizeof bits);
        return bits;
    }
    if (format.kind == NUMBER_UNORM)
        return value < 1 ? (uint64_t)(value * (double)ones(width)) : ones(width);
    return (uint64_t)(int64_t)floor(value * (double)(1ULL << format.fraction)) & ones(width);
}
