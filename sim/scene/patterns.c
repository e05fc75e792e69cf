#include "sim/scene/patterns.h"

#include <cglm/util.h>

pattern pattern_default(void)
{
    return (pattern){.size = 256, .cells = {8, 8}, .colors = {{1, 1, 1, 1}, {0, 0, 0, 1}}};
}

/* 0 at whole numbers, 1 halfway between them, and smooth. */
static float wave(float x)
{
    return glm_smooth(fabsf(2 * (x - roundf(x))));
}

/* Waves bent by waves. All have whole periods in u and v, so the sum tiles. */
static float turbulence(float u, float v)
{
    const float bend = wave(2 * u + v) + 0.5f * wave(3 * v - 5 * u);
    return 0.55f * wave(u + 0.4f * bend) + 0.25f * wave(3 * u - 2 * v + 0.5f * bend) +
           0.08f * wave(7 * v + 9 * u + bend);
}

/* The share of the second colour at (u, v), each in 0..1. */
static float shade(const pattern *p, float u, float v)
{
    const float x = u * p->cells[0], y = v * p->cells[1];
    switch (p->kind) {
    case PATTERN_CHECKER:
        return ((int)x + (int)y) % 2;
    case PATTERN_STRIPES:
        return glm_smoothstep(0.35f, 0.65f, wave(x + y));
    case PATTERN_MARBLE: {
        const float vein = wave(x + y + 1.5f * turbulence(u, v));
        return vein * vein * vein;
    }
    default: {
        const float dx = 2 * (x - floorf(x)) - 1, dy = 2 * (y - floorf(y)) - 1;
        return glm_smoothstep(0, 1, sqrtf(dx * dx + dy * dy));
    }
    }
}

static bool paint(picture *painted, GError **error)
{
    (void)error;
    const pattern *p = g_bytes_get_data(painted->source, NULL);
    uint8_t *channel = painted->pixels = g_malloc_n((size_t)p->size * p->size, 4);
    for (uint32_t y = 0; y < p->size; y++)
        for (uint32_t x = 0; x < p->size; x++) {
            const float share = shade(p, (x + 0.5f) / p->size, (y + 0.5f) / p->size);
            for (int c = 0; c < 4; c++) {
                const float value = glm_lerp(p->colors[0][c], p->colors[1][c], share);
                *channel++ = lrintf(255 * glm_clamp_zo(value));
            }
        }
    return true;
}

picture *pattern_picture(const pattern *p)
{
    const picture unfilled = {p->size, p->size, .fill = paint, .source = g_bytes_new(p, sizeof *p)};
    return g_memdup2(&unfilled, sizeof unfilled);
}
