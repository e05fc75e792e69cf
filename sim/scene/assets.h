/* The models, meshes, pictures and shaders of a scene. Each is made once, however many draws ask
 * for it, and lives as long as the store. Scenes may share a store. */
#pragma once

#include "pipeline/shader/program.h"
#include "sim/scene/patterns.h"
#include "sim/scene/shapes.h"
#include "sim/util/yaml.h"

typedef struct assets assets;

/* A shader that a scene brings itself. */
typedef struct {
    char *text;
    shader_program *program;
} own_shader;

assets *assets_new(void);
assets *assets_ref(assets *a);
void assets_unref(assets *a);

/* Adds to `sum` a digest of each file that is asked for from now on, as it was when the store read
 * it. It must be called before the store reads any. NULL ends that. */
void assets_watch_files(assets *a, GChecksum *sum);

/* What has been kept under a key, or NULL. */
void *assets_find(const assets *a, const char *key);

/* Takes `thing` over and returns it. With a NULL key it cannot be found again. */
void *assets_keep(assets *a, const char *key, void *thing, GDestroyNotify release);
const char *assets_keep_text(assets *a, const char *text);

/* Takes over what the mesh holds. */
const mesh *assets_keep_mesh(assets *a, const char *key, mesh m);

GBytes *assets_bytes(assets *a, const char *path, GError **error);
yaml_file *assets_yaml(assets *a, const char *path, GError **error);
model *assets_model(assets *a, const char *path, bool with_materials, GError **error);

/* These are left for picture_fill. Messages begin with `place`, where the scene names the file. */
const picture *assets_picture(assets *a, const char *path, const char *place, GError **error);
const picture *assets_pattern(assets *a, const pattern *p);

const mesh *assets_shape(assets *a, shape_kind kind, uint32_t detail);

/* The mesh itself if it has normals, else a copy that has. */
const mesh *assets_with_normals(assets *a, const mesh *m);

/* Errors count lines from `first_line` of `file`. */
const own_shader *assets_shader(assets *a, const char *text, const char *file, size_t first_line,
                                GError **error);
const own_shader *assets_shader_file(assets *a, const char *path, GError **error);
