/* Animations of the nodes' translations, rotations and scales. */
#include <math.h>

#include "sim/model/gltf/reader.h"
#include "sim/model/mesh.h"

/* The time of the last key. */
static float check_times(gltf_document *d, const gltf_accessor *times)
{
    float last = -INFINITY;
    for (uint32_t i = 0; i < times->count && gltf_ok(d); i++) {
        vec4 time;
        stream_read(&times->stream, i, time);
        if (!isfinite(time[0]) || time[0] < last)
            gltf_fail(d, times->json, NULL, "key times must rise, but key %u is at %g", i, time[0]);
        last = time[0];
    }
    return last;
}

static void read_values(gltf_reader *r, const json_t *sampler, animation_channel *channel)
{
    static const char *const interpolations[] = {[INTERPOLATE_LINEAR] = "LINEAR",
                                                 [INTERPOLATE_STEP] = "STEP",
                                                 [INTERPOLATE_CUBIC] = "CUBICSPLINE",
                                                 NULL};
    gltf_document *d = r->document;
    channel->interpolation = (interpolation)gltf_word(d, sampler, "interpolation", interpolations);
    const uint32_t components = channel->property == NODE_ROTATION ? 4 : 3;
    gltf_require(d, sampler, "output");
    const gltf_accessor *values = gltf_read_accessor(r, sampler, "output", components, components);
    if (!values)
        return;
    const size_t needed =
        (size_t)channel->key_count * (channel->interpolation == INTERPOLATE_CUBIC ? 3 : 1);
    if (values->count != needed)
        gltf_fail(d, sampler, "output", "has %u values, but its keys need %zu", values->count,
                  needed);
    channel->values = values->stream;
}

static void read_channel(gltf_reader *r, const json_t *owner, const json_t *json, animation *a)
{
    /* The last two move morph targets and materials, and count only towards the duration. */
    static const char *const paths[] = {[NODE_TRANSLATION] = "translation",
                                        [NODE_ROTATION] = "rotation",
                                        [NODE_SCALE] = "scale",
                                        "weights",
                                        "pointer",
                                        NULL};
    gltf_document *d = r->document;
    gltf_require(d, json, "sampler");
    gltf_require(d, json, "target");
    const json_t *sampler = gltf_link_in(d, json, "sampler", owner, "samplers").json;
    const json_t *target = gltf_object(d, json, "target");
    gltf_require(d, target, "path");
    gltf_require(d, sampler, "input");
    const int path = gltf_word(d, target, "path", paths);
    const gltf_item node = gltf_link(d, target, "node", "nodes");
    const gltf_accessor *times = gltf_read_accessor(r, sampler, "input", 1, 1);
    if (!times)
        return;
    a->duration = fmax(a->duration, check_times(d, times));
    if (!node.json || path >= NODE_PROPERTIES)
        return;

    animation_channel channel = {.node = r->node_slots[node.index],
                                 .property = (node_property)path,
                                 .key_count = times->count,
                                 .times = times->stream};
    read_values(r, sampler, &channel);
    if (g_array_index(r->model->nodes, model_node, channel.node).has_matrix)
        gltf_fail(d, target, "node", "node %u has a matrix, so it cannot be animated", node.index);
    if (gltf_ok(d))
        animation_add_channel(a, &channel);
}

void gltf_read_animations(gltf_reader *r)
{
    gltf_document *d = r->document;
    const json_t *animations = gltf_array(d, d->root, "animations");
    for (size_t i = 0; i < json_array_size(animations) && gltf_ok(d); i++) {
        const json_t *json = gltf_item_at(d, animations, i).json;
        const char *name = gltf_string(d, json, "name");
        g_ptr_array_add(r->model->animation_names,
                        name && *name ? g_strdup(name) : g_strdup_printf("%zu", i));
        animation a = animation_new();
        const json_t *channels = gltf_array(d, json, "channels");
        for (size_t c = 0; c < json_array_size(channels) && gltf_ok(d); c++)
            read_channel(r, json, gltf_item_at(d, channels, c).json, &a);
        g_array_append_val(r->model->animations, a);
    }
}
