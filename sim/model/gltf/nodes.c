/* The node trees, laid out depth first: a node is followed by all its descendants. */
#include <cglm/cglm.h>

#include "sim/model/gltf/reader.h"

static model_node read_node(gltf_document *d, const json_t *json, int32_t parent)
{
    model_node node = {
        .parent = parent,
        .properties = {[NODE_ROTATION] = GLM_QUAT_IDENTITY_INIT, [NODE_SCALE] = GLM_VEC4_ONE_INIT}};
    node.has_matrix = gltf_numbers(d, json, "matrix", (float *)node.matrix, 16);
    bool has_parts = gltf_numbers(d, json, "translation", node.properties[NODE_TRANSLATION], 3);
    has_parts |= gltf_numbers(d, json, "rotation", node.properties[NODE_ROTATION], 4);
    has_parts |= gltf_numbers(d, json, "scale", node.properties[NODE_SCALE], 3);

    /* An identity matrix says nothing, and some writers put one on every node. */
    mat4 identity = GLM_MAT4_IDENTITY_INIT;
    bool moves = false;
    for (int column = 0; column < 4; column++)
        moves |= !glm_vec4_eqv(node.matrix[column], identity[column]);
    node.has_matrix &= moves;
    if (node.has_matrix && has_parts)
        gltf_fail(d, json, "matrix", "cannot go with a translation, rotation or scale");
    return node;
}

static void find_parents(gltf_document *d, const json_t *nodes, int32_t *parents)
{
    for (size_t i = 0; i < json_array_size(nodes); i++)
        parents[i] = NO_NODE;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *children = gltf_array(d, gltf_item_at(d, nodes, i).json, "children");
        for (size_t c = 0; c < json_array_size(children) && gltf_ok(d); c++) {
            const uint32_t child = gltf_link_at(d, children, c, "nodes").index;
            if (parents[child] != NO_NODE)
                gltf_fail(d, children, NULL, "node %u is already a child of node %d", child,
                          parents[child]);
            parents[child] = (int32_t)i;
        }
    }
}

/* With a stack of our own, since a tree may be as deep as the file is long. */
static void add_tree(gltf_reader *r, const json_t *nodes, const int32_t *parents, uint32_t root,
                     uint32_t *stack)
{
    size_t depth = 0;
    stack[depth++] = root;
    while (depth) {
        const uint32_t index = stack[--depth];
        const json_t *json = json_array_get(nodes, index);
        const int32_t parent = index == root ? NO_NODE : (int32_t)r->node_slots[parents[index]];
        const model_node node = read_node(r->document, json, parent);
        r->node_slots[index] = r->model->nodes->len;
        r->slot_nodes[r->model->nodes->len] = json;
        g_array_append_val(r->model->nodes, node);
        const json_t *children = json_object_get(json, "children");
        for (size_t c = json_array_size(children); c-- > 0;)
            stack[depth++] = (uint32_t)json_number_value(json_array_get(children, c));
    }
}

void gltf_read_nodes(gltf_reader *r)
{
    gltf_document *d = r->document;
    const json_t *nodes = gltf_array(d, d->root, "nodes");
    const size_t count = json_array_size(nodes);
    g_autofree int32_t *parents = g_new0(int32_t, count);
    g_autofree uint32_t *stack = g_new(uint32_t, count);
    find_parents(d, nodes, parents);
    for (uint32_t i = 0; i < count && gltf_ok(d); i++)
        if (parents[i] == NO_NODE)
            add_tree(r, nodes, parents, i, stack);
    for (size_t i = 0; i < count; i++)
        if (r->slot_nodes[r->node_slots[i]] != json_array_get(nodes, i))
            gltf_fail(d, json_array_get(nodes, i), NULL, "its ancestors form a cycle");
}
