/* The scene file reader's parts.
 *
 * Each function reads the value of one key. A NULL node, for a key that was left out, keeps the
 * default that the destination already holds. */
#pragma once

#include "sim/scene/description.h"
#include "sim/util/file_search.h"
#include "sim/util/yaml.h"

typedef struct {
    scene_description *description;
    vec2s zoom; /* the picture's size over the one that the file states */
    file_search *search;
    GError **error;
} reader;

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* values.c: numbers are finite and within min..max */
bool read_float(reader *r, const yaml_node *node, float min, float max, float *value);
bool read_floats(reader *r, const yaml_node *node, uint32_t min_count, uint32_t max_count,
                 float *values);
bool read_vector(reader *r, const yaml_node *node, vec3s *value);
bool read_direction(reader *r, const yaml_node *node, vec3s *value);
bool read_color(reader *r, const yaml_node *node, float rgba[4]);
bool read_byte(reader *r, const yaml_node *node, uint8_t *value);

/* The file that a node names, relative to the scene's. NULL after an error. */
char *read_path(reader *r, const yaml_node *node);

/* Puts the node's place before the error that loading its file gave. Returns false. */
bool blame(reader *r, const yaml_node *node, const GError *cause);

/* Refuses a mapping that has both keys. */
bool read_either(reader *r, const yaml_node *mapping, const char *one, const char *other);

/* view.c */
bool read_camera(reader *r, const yaml_node *node, camera *c);
bool read_region(reader *r, const yaml_node *mapping, screen_region *region);

/* These read their share of a draw's keys. */
bool read_geometry(reader *r, const yaml_node *mapping, scene_draw *draw); /* geometry.c */
bool read_state(reader *r, const yaml_node *mapping, scene_draw *draw);    /* state.c */
bool read_draw(reader *r, const yaml_node *mapping, scene_draw *draw);     /* draw.c: them all */
