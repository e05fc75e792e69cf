/* The keys that say how the world reaches the picture. A scene and each of its draws take them. */
#include "sim/scene/read/reader.h"

static bool read_clip_distances(reader *r, const yaml_node *node, camera *c)
{
    const bool perspective = c->projection == PROJECTION_PERSPECTIVE;
    const yaml_node *far = yaml_get(node, "far");
    double distance = 0;
    if (!read_float(r, yaml_get(node, "near"), perspective ? FLT_MIN : -FLT_MAX, FLT_MAX,
                    &c->near) ||
        !yaml_number(far, &distance, r->error))
        return false;
    if (!perspective || distance != INFINITY)
        return read_float(r, far, perspective ? FLT_MIN : -FLT_MAX, FLT_MAX, &c->far);
    c->far = INFINITY;
    return true;
}

static bool read_lens(reader *r, const yaml_node *node, camera *c)
{
    const yaml_node *height = yaml_get(node, "height");
    if (!yaml_choice(yaml_get(node, "projection"), WORDS("perspective", "orthographic"),
                     &c->projection, r->error))
        return false;
    if (height && c->projection != PROJECTION_ORTHOGRAPHIC)
        return yaml_error(r->error, height, "needs `projection: orthographic`");
    return read_float(r, yaml_get(node, "fovy"), 0.001f, 179.9f, &c->fovy) &&
           read_float(r, height, FLT_MIN, FLT_MAX, &c->height) && read_clip_distances(r, node, c);
}

static bool read_eye(reader *r, const yaml_node *node, camera *c)
{
    vec3s eye = {0};
    if (!node)
        return true;
    if (!read_vector(r, node, &eye))
        return false;
    if (glms_vec3_eqv(eye, c->target))
        return yaml_error(r->error, node, "is the same point as 'at', so there is no way to look");
    camera_set_eye(c, eye);
    return true;
}

bool read_camera(reader *r, const yaml_node *node, camera *c)
{
    const char *const *keys =
        WORDS("eye", "at", "up", "from", "projection", "fovy", "height", "near", "far");
    if (yaml_is(node, "none")) {
        *c = camera_none();
        return true;
    }
    if (node && node->kind == NODE_SCALAR)
        return yaml_expected(r->error, node, "none, or a mapping such as {eye: [0, 1, 3]}");
    *c = camera_default();
    if (r->description->direct3d)
        c->back.z = -c->back.z;
    c->has_target = yaml_get(node, "at");
    if (!yaml_mapping(node, keys, r->error) || !read_either(r, node, "eye", "from") ||
        !read_vector(r, yaml_get(node, "at"), &c->target) ||
        !read_direction(r, yaml_get(node, "up"), &c->up) ||
        !read_direction(r, yaml_get(node, "from"), &c->back) || !read_lens(r, node, c) ||
        !read_eye(r, yaml_get(node, "eye"), c))
        return false;
    if (c->near >= c->far)
        return yaml_error(r->error, node, "near (%g) must be less than far (%g)", c->near, c->far);
    return true;
}

/* x, y, width and height, which grow with the picture. */
static bool read_box(reader *r, const yaml_node *node, float least_size, vec4s *box)
{
    if (!read_floats(r, node, 4, 4, box->raw))
        return false;
    if (box->z < least_size || box->w < least_size)
        return yaml_error(r->error, node, "[x, y, width, height] needs a size of at least %g",
                          least_size);
    *box = glms_vec4_mul(*box, (vec4s){{r->zoom.x, r->zoom.y, r->zoom.x, r->zoom.y}});
    const float reach = fmaxf(fmaxf(box->x + box->z, box->y + box->w), -fminf(box->x, box->y));
    return reach <= MAX_VIEWPORT_EXTENT ||
           yaml_error(r->error, node, "reaches past %d pixels", MAX_VIEWPORT_EXTENT);
}

static bool read_scissor(reader *r, const yaml_node *node, screen_region *region)
{
    if (!node)
        return true;
    region->scissored = !yaml_is(node, "none");
    vec4s box = {0};
    if (region->scissored && !read_box(r, node, 0, &box))
        return false;
    region->scissor =
        (rectangle){lrintf(box.x), lrintf(box.y), lrintf(box.x + box.z), lrintf(box.y + box.w)};
    return true;
}

bool read_region(reader *r, const yaml_node *mapping, screen_region *region)
{
    const yaml_node *viewport = yaml_get(mapping, "viewport");
    const yaml_node *depth = yaml_get(mapping, "depth_range");
    if (!yaml_list(depth, 2, 2, r->error))
        return false;
    for (int i = 0; depth && i < 2; i++)
        if (!read_float(r, &depth->items[i], 0, 1, &region->depth_range[i]))
            return false;
    return (!viewport || read_box(r, viewport, 1, &region->viewport)) &&
           read_scissor(r, yaml_get(mapping, "scissor"), region);
}
