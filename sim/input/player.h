/* Plays an input's frames on a GPU. */
#pragma once

#include "pipeline/gpu.h"
#include "sim/input/input.h"
#include "sim/trace/digest.h"

/* The simulation could not finish: exit status 3. The code is a gpu_status, and the message
 * may have several lines. */
#define SIMULATION_ERROR g_quark_from_static_string("rastrum-simulation-error")

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gpu, gpu_destroy)

/* Is shown each command that the GPU has accepted. False, with an error, stops the frame. */
typedef struct {
    bool (*take)(void *context, const command *c, GError **error);
    void *context;
} command_tap;

/* Where a frame's picture lies. Without one, its size is 0. */
typedef struct {
    end_frame_command source;
    uint32_t width, height;
} frame_picture;

/* The caller sets the first group, and leaves the rest zero. */
typedef struct {
    gpu *gpu;
    input *input;
    command_tap tap;        /* may be zero */
    command_digest *digest; /* may be NULL */
    uint32_t cold_frame;    /* begins with empty caches */

    bool dry;              /* clears, draws and ends of frames are checked, but not simulated */
    uint32_t frame;        /* the next one */
    frame_picture picture; /* of the last whole frame */
    uint64_t culled_draws; /* in the last frame */
} player;

/* A dry player has a GPU of its own, which goes when it is cleared. */
player dry_player(input *in, command_tap tap);
void player_clear(player *p);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(player, player_clear)

/* PLAY_FRAME, PLAY_ENDED, or else PLAY_FAILED with an error that may be a SIMULATION_ERROR. */
play_result player_play_frame(player *p, GError **error);

/* Until `frame` is next. It is no error if the input ends first. */
bool player_play_until(player *p, uint32_t frame, GError **error);

/* Gives the last frame's picture as RGBA from the top row down. That takes no cycles, and changes
 * none. */
void player_fetch_picture(const player *p, uint8_t *pixels);
