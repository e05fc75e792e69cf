/* A GPU with a colour and a depth target, driven command by command. */
#pragma once

#include <criterion/criterion.h>
#include <glib.h>

#include "pipeline/gpu.h"

typedef struct {
    float position[4]; /* clip space */
    float color[4];    /* or texture coordinates */
} rig_vertex;

typedef struct {
    gpu *gpu;
    uint32_t width, height;
    draw_state state;      /* starts with vertex colours, no culling, no tests and no blending */
    float constants[2][4]; /* of the fragment shader */
    resource_id last_id;
    work_statistics draw;  /* the last to retire */
    uint32_t draws_hash;   /* of every draw's cycles and bottleneck */
    work_statistics frame; /* the last to end */
    uint32_t *pixels;      /* of that frame */
    uint32_t unseen_hash;  /* of what else the medley drew to */
} rig;

extern const char *const PASS_VERTEX_SHADER;
extern const char *const TEXTURE_SHADER;

/* DRAM so quick that one port of the crossbar is all that memory costs. */
#define ONE_PORT \
    "dram.channels=1 dram.tck_ps=100 dram.bus_bits=256 dram.tccd_l=1 l2.write_policy=1 "

/* Settings under which every tile of a target moves whole. */
#define RIG_PLAIN_TARGETS "rop.fast_clear=0 rop.compression=0"

/* `settings` is a list such as "divider.latency=3 memory.ideal=1"; later ones win. */
gpu_config rig_config(const char *settings);
rig *rig_from_config(const gpu_config *config, uint32_t width, uint32_t height);
rig *rig_create(const char *settings, uint32_t width, uint32_t height);
void rig_free(rig *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rig, rig_free)

/* These assert that the GPU takes the command. */
void rig_submit(rig *r, command c);
resource_id rig_buffer(rig *r, const void *data, size_t bytes);
resource_id rig_image(rig *r, image_format format, uint32_t width, uint32_t height,
                      uint32_t levels);
resource_id rig_shaped_image(rig *r, create_image_command create); /* it chooses the id */
resource_id rig_query(rig *r);
uint64_t rig_read_query(rig *r, resource_id query);
resource_id rig_shader(rig *r, const char *text);
void rig_clear(rig *r);
void rig_end_frame(rig *r);

/* Sets a fragment shader of `body`, with IN[0], OUT[0], CONST[0..1], SAMP[0] and TEMP[0..31]. */
void rig_fragment_shader(rig *r, const char *body);

void rig_viewport(rig *r, float x, float y, float width, float height);
void rig_blend_add(rig *r);

/* A draw of new buffers, with 32-bit indices unless they are NULL. */
command rig_draw_command(rig *r, topology shape, const rig_vertex *vertices, uint32_t vertex_count,
                         const uint32_t *indices, uint32_t index_count);
void rig_draw(rig *r, topology shape, const rig_vertex *vertices, uint32_t count);

/* One draw of `copies` triangles that share their three vertices. */
void rig_draw_copies(rig *r, const rig_vertex triangle[3], uint32_t copies);

/* One draw of `layers` triangles that each cover the viewport; color.xy runs from 0 to 1 on it. */
void rig_fill(rig *r, float depth, uint32_t layers);

/* At a place in the window, with a red of 1/255, so that adding counts layers. */
rig_vertex rig_at(const rig *r, float x, float y);

/* Gives the positions random bits, and often a zero, a subnormal or a huge number. */
void rig_wild_positions(rig_vertex *vertices, size_t count);

uint32_t rig_pixel(const rig *r, uint32_t x, uint32_t y);
uint64_t rig_counter(const rig *r, const char *unit, const char *counter);

/* For a probe that only makes the clock step every stage cycle by cycle. */
void rig_observe_nothing(void *context, struct gpu_clock *clock, uint64_t now);
