#include "sim/model/animation.h"

#include <cglm/cglm.h>

#include "sim/model/mesh.h"

static void channel_clear(void *element)
{
    animation_channel *channel = element;
    g_bytes_unref(channel->times.buffer);
    g_bytes_unref(channel->values.buffer);
}

animation animation_new(void)
{
    GArray *channels = g_array_new(false, false, sizeof(animation_channel));
    g_array_set_clear_func(channels, channel_clear);
    return (animation){.channels = channels};
}

void animation_clear(animation *a)
{
    g_array_unref(a->channels);
}

void animation_add_channel(animation *a, const animation_channel *channel)
{
    g_bytes_ref(channel->times.buffer);
    g_bytes_ref(channel->values.buffer);
    g_array_append_vals(a->channels, channel, 1);
}

static float key_time(const animation_channel *channel, uint32_t key)
{
    vec4 time;
    stream_read(&channel->times, key, time);
    return time[0];
}

static void key_value(const animation_channel *channel, uint32_t key, vec4 out)
{
    const bool cubic = channel->interpolation == INTERPOLATE_CUBIC;
    stream_read(&channel->values, cubic ? 3 * key + 1 : key, out);
}

/* The last key at or before a time, or else the first. */
static uint32_t key_before(const animation_channel *channel, float seconds)
{
    uint32_t low = 0;
    uint32_t high = channel->key_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        if (key_time(channel, middle) <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* cglm takes the long way round between nearly opposite quaternions, so we pick the side. */
static void slerp(versor from, versor to, float t, versor out)
{
    if (glm_quat_dot(from, to) < 0)
        glm_vec4_negate(to);
    glm_quat_slerp(from, to, t, out);
}

void animation_sample(const animation_channel *channel, double seconds, vec4 out)
{
    const float now = (float)seconds; /* so that a frame at a key's time is on that key */
    const uint32_t key = key_before(channel, now);
    const float start = key_time(channel, key);
    key_value(channel, key, out);
    if (channel->interpolation == INTERPOLATE_STEP || now <= start || key + 1 == channel->key_count)
        return;

    const float span = key_time(channel, key + 1) - start;
    const float t = (now - start) / span;
    vec4 from, to;
    glm_vec4_copy(out, from);
    key_value(channel, key + 1, to);
    if (channel->interpolation == INTERPOLATE_CUBIC) {
        vec4 leaving, arriving;
        stream_read(&channel->values, 3 * key + 2, leaving);
        stream_read(&channel->values, 3 * key + 3, arriving);
        for (int i = 0; i < 4; i++)
            out[i] = glm_hermite(t, from[i], leaving[i] * span, arriving[i] * span, to[i]);
    } else if (channel->property == NODE_ROTATION) {
        slerp(from, to, t, out);
    } else {
        glm_vec4_lerp(from, to, t, out);
    }
}
