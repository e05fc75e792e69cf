#include "sim/capture/wire/blits.h"

#include <math.h>

#include "sim/capture/wire/context.h"
#include "sim/capture/wire/frames.h"
#include "sim/capture/wire/front_buffer.h"

/* A negative size runs backwards from the start, and so flips the picture. */
typedef struct {
    int32_t start[3], size[3];
} signed_box;

typedef struct {
    wire_resource *image;
    uint32_t level;
    signed_box box;
} blit_side;

typedef struct {
    const char *label;
    blit_side from, to;
    rectangle scissor;
    texture_binding reading; /* its encoding, swizzle and filters */
    uint8_t write_mask;
} blit_job;

static const rectangle everywhere = {0, 0, MAX_IMAGE_SIZE, MAX_IMAGE_SIZE};

/* The part of least..most that the box covers along an axis. */
static void overlap(const signed_box *box, int axis, int32_t *least, int32_t *most)
{
    const int64_t start = box->start[axis], end = start + box->size[axis];
    const int32_t from = *least, to = MAX(*least, *most);
    *least = CLAMP(MIN(start, end), from, to);
    *most = CLAMP(MAX(start, end), from, to);
}

/* Where a place in the destination comes from, in texels. */
static double source_of(const blit_job *job, int axis, double place)
{
    const signed_box *from = &job->from.box, *to = &job->to.box;
    return from->start[axis] + (place - to->start[axis]) * from->size[axis] / to->size[axis];
}

/* The vertex shader's coordinate is x * map[0] + y * map[1] + map[2], for x and y from -1 to 1. */
static void map_source(const blit_job *job, rectangle area, int32_t layer, float map[3][4])
{
    /* For each face, the directions in which s and t grow, and its centre. */
    static const int8_t faces[6][3][3] = {
        {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
        {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
        {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    const image_box whole = level_box(job->from.image, job->from.level);
    const double s0 = source_of(job, 0, area.x0) / whole.width;
    const double s1 = source_of(job, 0, area.x1) / whole.width;
    const double t0 = source_of(job, 1, area.y0) / whole.height;
    const double t1 = source_of(job, 1, area.y1) / whole.height;
    const double z = source_of(job, 2, layer + 0.5);
    if (job->from.image->image.shape != IMAGE_CUBE) {
        map[0][0] = (s1 - s0) / 2;
        map[1][1] = (t1 - t0) / 2;
        map[2][0] = (s0 + s1) / 2;
        map[2][1] = (t0 + t1) / 2;
        map[2][2] = z / whole.layers;
        return;
    }
    const int8_t(*face)[3] = faces[(int)CLAMP(z, 0, 5)];
    for (int i = 0; i < 3; i++) {
        map[0][i] = (s1 - s0) * face[0][i];
        map[1][i] = (t1 - t0) * face[1][i];
        map[2][i] = (s0 + s1 - 1) * face[0][i] + (t0 + t1 - 1) * face[1][i] + face[2][i];
    }
}

static bool draw_layer(wire_device *d, const blit_job *job, rectangle area, int32_t layer)
{
    const float half_width = (area.x1 - area.x0) / 2.0F, half_height = (area.y1 - area.y0) / 2.0F;
    draw_state state = {
        .framebuffer = {.color = job->to.image->id, .color_slice = {job->to.level, layer}},
        .elements = {{.stride = sizeof(float[2]), .format = {.components = 2}}},
        .textures = {job->reading},
        .viewport = {{half_width, half_height}, {area.x0 + half_width, area.y0 + half_height}},
        .blend.write_mask = job->write_mask};
    state.vertex_shader = device_helper(d, HELPER_RECTANGLE);
    state.fragment_shader = device_helper(d, (helper)job->from.image->image.shape);
    if (job->reading.encoding == TEXEL_DEPTH) {
        state.framebuffer = (framebuffer_state){.depth = job->to.image->id,
                                                .depth_slice = state.framebuffer.color_slice};
        state.depth_stencil = (depth_stencil_state){true, true, .depth_function = COMPARE_ALWAYS};
        state.fragment_shader = device_helper(d, HELPER_FILTER_DEPTH);
    }
    state.elements[0].buffer = device_helper(d, HELPER_CORNERS);
    texture_binding *texture = &state.textures[0];
    texture->image = job->from.image->id;
    texture->first_level = job->from.level;
    texture->level_count = 1;
    texture->sampler.wrap_u = texture->sampler.wrap_v = texture->sampler.wrap_w =
        WRAP_CLAMP_TO_EDGE;
    float map[3][4] = {0};
    map_source(job, area, layer, map);
    return device_send(d, &(command){COMMAND_DRAW, .draw = {.label = job->label,
                                                            .state = &state,
                                                            .vertex_constants = {map, 3},
                                                            .topology = TOPOLOGY_TRIANGLE_STRIP,
                                                            .count = 4}});
}

static bool run_job(wire_client *c, const blit_job *job)
{
    const image_box whole = level_box(job->to.image, job->to.level);
    if (!whole.width || !level_box(job->from.image, job->from.level).width)
        return device_refuse(c->device, "an image has no such level");
    rectangle area = job->scissor;
    area.x1 = MIN(area.x1, (int32_t)whole.width);
    area.y1 = MIN(area.y1, (int32_t)whole.height);
    int32_t layer = 0, end = whole.layers;
    overlap(&job->to.box, 0, &area.x0, &area.x1);
    overlap(&job->to.box, 1, &area.y0, &area.y1);
    overlap(&job->to.box, 2, &layer, &end);
    if (area.x0 == area.x1 || area.y0 == area.y1 || !job->write_mask)
        return true;
    if (!front_before_read(c, job->from.image) || !front_before_drawing(c, job->to.image))
        return false;
    /* Other blits prepare textures, or go on with what has been drawn. */
    if (job->to.image->displayed)
        frame_note_drawing(c, job->to.image, (image_slice){0});
    while (layer < end && draw_layer(c->device, job, area, layer))
        layer++;
    return !device_has_failed(c->device);
}

/* Its words are the resource, the level, the format and the box. Returns the format, or NULL. */
static const wire_format *decode_side(wire_client *c, const uint32_t *word, blit_side *side)
{
    *side = (blit_side){.image = need_resource(c, word[0], WIRE_IMAGE), .level = word[1]};
    memcpy(&side->box, &word[3], sizeof side->box);
    return side->image ? need_format(c, word[2]) : NULL;
}

bool blit(wire_client *c, packet p)
{
    enum { DEPTH = 1 << 4, STENCIL = 1 << 5, LINEAR = 1 << 8, SCISSOR = 1 << 10, BLEND = 1 << 12 };
    const uint32_t flags = p.word[0];
    blit_job job = {.label = "blit",
                    .scissor = flags & SCISSOR ? decode_rectangle(&p.word[1]) : everywhere};
    const wire_format *to = decode_side(c, &p.word[3], &job.to);
    const wire_format *from = decode_side(c, &p.word[12], &job.from);
    if (!to || !from)
        return false;
    if (flags & BLEND)
        return device_refuse(c->device, "a blit that blends is not supported");
    if (to->encoding != from->encoding &&
        (to->encoding != TEXEL_UNORM || from->encoding != TEXEL_SRGB))
        return device_refuse(c->device, "a blit from virgl format %u to %u is not supported",
                             from->number, to->number);
    if (to->encoding == TEXEL_DEPTH) {
        job.write_mask =
            (flags & DEPTH ? CHANNELS_ALL - CHANNEL_A : 0) | (flags & STENCIL ? CHANNEL_A : 0);
        /* Bytes can be copied, but a mipmap must be averaged as depth. */
        if (flags & LINEAR && !(flags & STENCIL) && job.from.image->image.shape == IMAGE_2D)
            job.reading =
                (texture_binding){.encoding = TEXEL_DEPTH,
                                  .sampler = {.minify = FILTER_LINEAR, .magnify = FILTER_LINEAR}};
        return run_job(c, &job);
    }
    job.write_mask = flags & CHANNELS_ALL;
    job.reading.encoding = to->encoding == from->encoding ? TEXEL_UNORM : TEXEL_SRGB;
    job.reading.swizzle[3] = from->opaque ? SWIZZLE_ONE : SWIZZLE_SAME;
    job.reading.sampler.minify = job.reading.sampler.magnify =
        flags & LINEAR ? FILTER_LINEAR : FILTER_NEAREST;
    return run_job(c, &job);
}

typedef struct {
    uint32_t to, to_level, x, y, layer, from, from_level;
    image_box box;
} copy_request;

static bool copy_buffer(wire_client *c, const wire_resource *to, const copy_request *asked)
{
    const wire_resource *from = need_resource(c, asked->from, WIRE_BUFFER);
    const uint32_t bytes = asked->box.width;
    if (!from || !check_range(c, from, asked->box.x, bytes) || !check_range(c, to, asked->x, bytes))
        return false;
    void *data = device_scratch(c->device, bytes);
    return device_send(c->device,
                       &(command){COMMAND_READ_BUFFER,
                                  .read_buffer = {from->id, asked->box.x, bytes, data}}) &&
           device_send(c->device, &(command){COMMAND_WRITE_BUFFER,
                                             .write_buffer = {to->id, asked->x, bytes, data}});
}

static bool copy_side(wire_client *c, uint32_t handle, uint32_t level, image_box box,
                      blit_side *side)
{
    *side = (blit_side){need_resource(c, handle, WIRE_IMAGE),
                        level,
                        {{box.x, box.y, box.layer}, {box.width, box.height, box.layers}}};
    return side->image && check_box(c, side->image, level, box);
}

bool copy_region(wire_client *c, packet p)
{
    const copy_request *asked = (const copy_request *)p.word;
    const wire_resource *buffer = find_resource(c, asked->to, WIRE_BUFFER);
    if (buffer)
        return copy_buffer(c, buffer, asked);
    const image_box box = asked->box;
    const image_box moved = {asked->x, asked->y, asked->layer, box.width, box.height, box.layers};
    blit_job job = {.label = "copy", .scissor = everywhere, .write_mask = CHANNELS_ALL};
    if (!copy_side(c, asked->from, asked->from_level, box, &job.from) ||
        !copy_side(c, asked->to, asked->to_level, moved, &job.to))
        return false;
    /* A copy keeps the bytes as Mesa sees them. */
    if (job.from.image->format->bgra != job.to.image->format->bgra) {
        job.reading.swizzle[0] = SWIZZLE_B;
        job.reading.swizzle[2] = SWIZZLE_R;
    }
    return run_job(c, &job);
}

resource_id copy_of_slice(wire_client *c, wire_resource *image, image_slice slice)
{
    const image_box box = level_box(image, slice.level);
    wire_resource copy = {
        .image = {
            .format = image->image.format, .width = box.width, .height = box.height, .levels = 1}};
    copy.id = device_create(c->device, (command){COMMAND_CREATE_IMAGE, .create_image = copy.image});
    const blit_job job = {
        .label = "copy",
        .from = {image, slice.level, {{0, 0, slice.layer}, {box.width, box.height, 1}}},
        .to = {&copy, 0, {{0, 0, 0}, {box.width, box.height, 1}}},
        .scissor = everywhere,
        .write_mask = CHANNELS_ALL};
    return copy.id && run_job(c, &job) ? copy.id : 0;
}
