#include "sim/scene/srgb.h"

#include <math.h>

/* The curve is a straight line below a knee, and a power above it. */
#define LINE "TEMP[13]"
#define POWER "TEMP[14]"
#define PAST_KNEE "TEMP[15]"

/* For each direction: the knee, the line's slope, the exponent; then a factor and an offset. */
const char SRGB_DECLARATIONS[] = "DCL TEMP[13..15]\n"
                                 "IMM[1] FLT32 {0.04045, 0.07739938, 2.4, 0.0}\n"
                                 "IMM[2] FLT32 {0.0031308, 12.92, 0.41666667, 0.0}\n"
                                 "IMM[3] FLT32 {0.9478673, 0.0521327, 1.055, -0.055}\n";

static void write_power(GString *code, const char *base, const char *curve)
{
    for (const char *c = "xyz"; *c; c++)
        g_string_append_printf(code, "POW " POWER ".%c, %s.%c%c%c%c, %s.zzzz\n", *c, base, *c, *c,
                               *c, *c, curve);
}

static void write_choice(GString *code, const char *color, const char *curve)
{
    g_string_append_printf(code, "MUL " LINE ".xyz, %s, %s.yyyy\n", color, curve);
    g_string_append_printf(code, "ADD " PAST_KNEE ".xyz, %s, -%s.xxxx\n", color, curve);
    g_string_append_printf(code, "CMP %s.xyz, " PAST_KNEE ", " LINE ", " POWER "\n", color);
}

void srgb_write_decoding(GString *code, const char *color)
{
    g_string_append_printf(code, "MAD " POWER ".xyz, %s, IMM[3].xxxx, IMM[3].yyyy\n", color);
    write_power(code, POWER, "IMM[1]");
    write_choice(code, color, "IMM[1]");
}

void srgb_write_encoding(GString *code, const char *color)
{
    write_power(code, color, "IMM[2]");
    g_string_append(code, "MAD " POWER ".xyz, " POWER ", IMM[3].zzzz, IMM[3].wwww\n");
    write_choice(code, color, "IMM[2]");
}

float srgb_encode(float linear)
{
    return linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}
