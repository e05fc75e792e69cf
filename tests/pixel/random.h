/* Seeded inputs. Each test is a process of its own, so each starts from the seed. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

static inline void seed_random(void)
{
    g_random_set_seed(20240229);
}

static inline uint32_t random_below(uint32_t limit)
{
    return (uint32_t)g_random_int_range(0, (int32_t)limit);
}

/* Favours the two ends of the range, where saturation and rounding go wrong. */
static inline uint8_t random_byte(void)
{
    static const uint8_t ends[] = {0, 1, 254, 255};
    return random_below(4) ? random_below(256) : ends[random_below(4)];
}

static inline uint32_t random_pixel(void)
{
    uint32_t pixel = 0;
    for (int i = 0; i < 4; i++)
        pixel = pixel << 8 | random_byte();
    return pixel;
}

static inline double channel_of(uint32_t pixel, int channel)
{
    return (pixel >> 8 * channel & 255) / 255.0;
}
