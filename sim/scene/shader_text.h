/* Writes the built-in shaders in TGSI, with instructions and varyings for only what is used. */
#pragma once

#include "sim/scene/description.h"

/* CONST[] in both stages, for built-in shaders and a scene's own alike. Matrices lie in rows. */
enum {
    CONSTANT_TO_CLIP = 0,
    CONSTANT_TO_WORLD = 4,
    CONSTANT_NORMAL_MATRIX = 7,
    CONSTANT_COLOR = 10,
    CONSTANT_EYE = 11, /* (position, 1), or for an orthographic camera (direction towards it, 0) */
    CONSTANT_UV_MATRIX = 12,
    CONSTANT_FRAME = 14,   /* number, seconds, width, height */
    CONSTANT_SURFACE = 15, /* ambient, specular / DIFFUSE_SHARE, alpha cutoff, face normals' sign */
    CONSTANT_LIGHTS = 16,  /* for each: (vector, attenuation), (DIFFUSE_SHARE * colour, is_point) */
    CONSTANT_OWN =
        CONSTANT_LIGHTS + 2 * MAX_LIGHTS, /* the draw's own, then 3 rows for each joint */
};

#define DIFFUSE_SHARE 0.85f

/* What passes between the stages. The first four are open to a scene's own shaders. */
typedef enum {
    VARYING_COLOR,
    VARYING_UV,
    VARYING_NORMAL,
    VARYING_POSITION,
    VARYING_LIGHT, /* Gouraud shading's diffuse and specular light, for the front, then the back */
} varying_name;

semantic varying_semantic(varying_name name);

/* Has no padding, so that its bytes can be a key. */
typedef struct {
    uint16_t first_joint;  /* in CONST[] */
    uint16_t joint_count;  /* 0 without a skin */
    uint8_t varyings;      /* bit n: varying_name n, below VARYING_LIGHT */
    uint8_t shading;       /* shading_model */
    uint8_t interpolation; /* varying_interpolation */
    bool own_vertex_shader;
    bool transformed;    /* positions are not clip coordinates already */
    bool homogeneous;    /* positions have a w of their own */
    bool vertex_colors;  /* and so VARYING_COLOR is more than CONSTANT_COLOR */
    bool vertex_alpha;   /* those have an alpha of their own */
    bool tinted;         /* CONSTANT_COLOR is not white */
    bool uv_transformed; /* CONSTANT_UV_MATRIX is not the identity */
    bool opaque;         /* writes alpha 1 */
    bool masked;         /* discards below the alpha cutoff */
    bool glossy;
    bool face_normals; /* from the position's derivatives */
    bool flips_back;   /* turns the normal around on back faces */
    bool orthographic;
    bool eye_is_origin; /* of world space, which saves each fragment a subtraction */
    bool textured;
} shader_features;

static inline bool has_varying(const shader_features *f, varying_name name)
{
    return f->varyings >> name & 1;
}

/* Bit n: the vertex shader reads attribute_name n. */
unsigned attributes_read(const shader_features *f);

char *shader_text(shader_stage stage, const shader_features *f, const scene_description *d);
