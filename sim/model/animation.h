/* Keyframe animation, by the rules of glTF. */
#pragma once

#include "sim/model/model.h"

typedef enum { NODE_TRANSLATION, NODE_ROTATION, NODE_SCALE, NODE_PROPERTIES } node_property;
typedef enum { INTERPOLATE_LINEAR, INTERPOLATE_STEP, INTERPOLATE_CUBIC } interpolation;

/* The course of one property of one node. */
typedef struct {
    uint32_t node;
    node_property property;
    interpolation interpolation;
    uint32_t key_count;   /* at least 1 */
    vertex_stream times;  /* seconds, never falling */
    vertex_stream values; /* a cubic key has three: in-tangent, value, out-tangent */
} animation_channel;

typedef struct {
    GArray *channels;
    double duration;
} animation;

animation animation_new(void);
void animation_clear(animation *a);

/* Takes its own references to the channel's buffers. */
void animation_add_channel(animation *a, const animation_channel *channel);

/* Holds the first value before the first key, and the last after the last. */
void animation_sample(const animation_channel *channel, double seconds, vec4 out);
