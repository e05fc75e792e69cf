/* A scene: something to draw, which turns into commands one frame at a time. */
#pragma once

#include "sim/input/input.h"

typedef struct scene scene;

/* In overrides, 0 keeps the scene's own value. */
typedef struct {
    uint32_t width, height, frames;
} scene_extent;

/* Reads a scene file or a model; with a NULL path, builds the built-in scene. Every fault in the
 * input is found here, so a loaded scene's commands are valid. */
scene *scene_load(const char *path, scene_extent overrides, bool with_materials, GError **error);
void scene_free(scene *s);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scene, scene_free)

/* What may be added to those arguments. Each part may be NULL. */
typedef struct {
    const char *const *settings; /* "camera.fovy=30", to change a scene file; they end in NULL */
    struct assets *store;        /* keeps the files that are read, for later scenes */
} scene_variant;

scene *scene_load_variant(const char *path, scene_extent overrides, bool with_materials,
                          scene_variant variant, GError **error);

/* Whether "KEY" or "KEY=VALUE" begins with a top-level key of scene files. */
bool is_scene_key(const char *key);

/* Takes the scene over. NULL gives NULL. */
input *scene_as_input(scene *loaded);

scene_extent scene_get_extent(const scene *s);
const char *scene_get_path(const scene *s);

/* Makes the next frame send every resource again, for another GPU. */
void scene_rewind(scene *s);

/* Sends a frame's commands, ending with COMMAND_END_FRAME, after the resources that this scene has
 * not sent yet. Counts the draws left out by frustum culling. Returns false if the sink did. */
bool scene_play_frame(scene *s, uint32_t frame, command_sink sink, void *context,
                      uint32_t *culled_draws);
