#include "sim/scene/shader_text.h"

#include "sim/scene/srgb.h"

#define POINT "TEMP[0]"
#define NORMAL "TEMP[1]"
#define WORLD_NORMAL "TEMP[2]"
#define WORLD_POINT "TEMP[3]"
#define BASE "TEMP[4]"
#define DIFFUSE "TEMP[5]"
#define SPECULAR "TEMP[6]"
#define INCIDENT "TEMP[7]" /* from the eye to the surface */
#define TO_LIGHT "TEMP[8]"
#define SHARED "TEMP[9]" /* by all lights: 1 / |normal|, 1 / |incident|, 2 N . incident */
#define TERMS "TEMP[10]" /* of one light: diffuse, specular, 1 / distance, attenuation */
#define SCRATCH "TEMP[11]"
#define SCRATCH_2 "TEMP[12]"
#define ZERO "IMM[0].xxxx"
#define ONE "IMM[0].yyyy"
#define THREE "IMM[0].zzzz"
#define LEAST_GLOSS "IMM[0].wwww" /* invisible, and its 32nd power is no slow subnormal */
#define SHARED_DECLARATIONS "DCL TEMP[0..12]\nIMM[0] FLT32 {0.0, 1.0, 3.0, 0.125}\n"

static const char COMPONENTS[] = "xyzw";

typedef struct {
    const shader_features *f;
    const scene_lighting *lighting;
    GString *declarations, *code;
    int ports; /* varyings declared so far, and the vertex shader's position */
    bool srgb;
    bool colored_lights; /* if not, light takes one component, not three */
} writer;

/* The name of a register. */
typedef struct {
    char text[16];
} operand;

G_GNUC_PRINTF(2, 3) static void emit(writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(w->code, format, arguments);
    va_end(arguments);
    g_string_append_c(w->code, '\n');
}

static operand named(const char *file, int index)
{
    operand result;
    g_snprintf(result.text, sizeof result.text, "%s[%d]", file, index);
    return result;
}

semantic varying_semantic(varying_name name)
{
    return name == VARYING_COLOR ? (semantic){SEMANTIC_COLOR, 0}
                                 : (semantic){SEMANTIC_GENERIC, name - VARYING_UV};
}

static operand declare_varying(writer *w, const char *file, varying_name name, const char *suffix)
{
    const operand port = named(file, w->ports++);
    const semantic meaning = varying_semantic(name);
    g_string_append_printf(w->declarations, "DCL %s, %s[%u]%s\n", port.text,
                           meaning.name == SEMANTIC_COLOR ? "COLOR" : "GENERIC", meaning.index,
                           suffix);
    return port;
}

static operand output(writer *w, varying_name name)
{
    return declare_varying(w, "OUT", name, "");
}

static operand input_register(writer *w, varying_name name)
{
    static const char *const modes[] = {", PERSPECTIVE", ", LINEAR", ", CONSTANT"};
    varying_interpolation mode = w->f->interpolation;
    if (name == VARYING_POSITION && w->f->face_normals)
        mode = VARY_PERSPECTIVE;
    if (name == VARYING_NORMAL && w->f->shading == SHADING_FLAT)
        mode = VARY_FLAT;
    return declare_varying(w, "IN", name, modes[mode]);
}

/* ---- Lighting, for either stage ---- */

static const char *light_mask(const writer *w)
{
    return w->colored_lights ? "xyz" : "x";
}

/* Leaves (R . V)^32 in TERMS.y, as R . V = (L . I - 2 (N . L)(N . I)) / |I|. */
static void emit_highlight(writer *w, const char *to_light, const char *incident)
{
    emit(w, "DP3 " TERMS ".y, %s, %s", to_light, incident);
    emit(w, "MAD " TERMS ".y, -" TERMS ".xxxx, " SHARED ".zzzz, " TERMS ".yyyy");
    if (!w->f->orthographic)
        emit(w, "MUL " TERMS ".y, " TERMS ".yyyy, " SHARED ".yyyy");
    emit(w, "MAX " TERMS ".y, " TERMS ".yyyy, " LEAST_GLOSS);
    for (int squarings = 0; squarings < 5; squarings++)
        emit(w, "MUL " TERMS ".y, " TERMS ".yyyy, " TERMS ".yyyy");
    emit(w, "CMP " TERMS ".y, -" TERMS ".xxxx, " TERMS ".yyyy, " ZERO);
}

static void emit_light(writer *w, uint32_t index, const char *normal, const char *point,
                       const char *incident)
{
    const scene_light *light = &w->lighting->lights[index];
    const operand vector = named("CONST", CONSTANT_LIGHTS + 2 * index);
    const operand color = named("CONST", CONSTANT_LIGHTS + 2 * index + 1);
    const char *to_light = light->is_point ? TO_LIGHT : vector.text;
    if (light->is_point) {
        emit(w, "ADD " TO_LIGHT ".xyz, %s, -%s", vector.text, point);
        emit(w, "DP3 " TERMS ".w, " TO_LIGHT ", " TO_LIGHT);
        emit(w, "RSQ " TERMS ".z, " TERMS ".wwww");
        emit(w, "MUL " TO_LIGHT ".xyz, " TO_LIGHT ", " TERMS ".zzzz");
    }
    /* Saturating also turns the NaN of a zero normal into 0. */
    emit(w, "DP3 " TERMS ".x, %s, %s", normal, to_light);
    emit(w, "MUL_SAT " TERMS ".x, " TERMS ".xxxx, " SHARED ".xxxx");
    if (w->f->glossy)
        emit_highlight(w, to_light, incident);
    if (light->attenuation > 0) {
        emit(w, "MAD " TERMS ".w, " TERMS ".wwww, %s.wwww, " ONE, vector.text);
        emit(w, "RCP " TERMS ".w, " TERMS ".wwww");
        emit(w, "MUL " TERMS ".xy, " TERMS ", " TERMS ".wwww");
    }
    emit(w, "MAD " DIFFUSE ".%s, " TERMS ".xxxx, %s, " DIFFUSE, light_mask(w), color.text);
    emit(w, "MAD " SPECULAR ".%s, " TERMS ".yyyy, %s, " SPECULAR, light_mask(w), color.text);
}

/* Fills DIFFUSE and SPECULAR. The normal may have any length; `sign`, if given, multiplies it. */
static void emit_lighting(writer *w, const char *normal, const char *point, const char *sign)
{
    emit(w, "DP3 " SHARED ".x, %s, %s", normal, normal);
    emit(w, "RSQ " SHARED ".x, " SHARED ".xxxx");
    if (sign)
        emit(w, "MUL " SHARED ".x, " SHARED ".xxxx, %s", sign);

    const operand from_eye = named("-CONST", CONSTANT_EYE);
    const char *incident = w->f->orthographic ? from_eye.text : point;
    if (w->f->glossy) {
        if (!w->f->orthographic && !w->f->eye_is_origin) {
            emit(w, "ADD " INCIDENT ".xyz, %s, %s", point, from_eye.text);
            incident = INCIDENT;
        }
        emit(w, "DP3 " SHARED ".y, %s, %s", incident, incident);
        emit(w, "RSQ " SHARED ".y, " SHARED ".yyyy");
        emit(w, "DP3 " SHARED ".z, %s, %s", normal, incident);
        emit(w, "MUL " SHARED ".z, " SHARED ".zzzz, " SHARED ".xxxx");
        emit(w, "ADD " SHARED ".z, " SHARED ".zzzz, " SHARED ".zzzz");
    }
    emit(w, "MOV " DIFFUSE ", CONST[%d].xxxx", CONSTANT_SURFACE);
    emit(w, "MOV " SPECULAR ", " ZERO);
    for (uint32_t i = 0; i < w->lighting->count; i++)
        emit_light(w, i, normal, point, incident);
    emit(w, "MUL " SPECULAR ", " SPECULAR ", CONST[%d].yyyy", CONSTANT_SURFACE);
}

/* ---- The vertex shader ---- */

unsigned attributes_read(const shader_features *f)
{
    const bool normals = has_varying(f, VARYING_NORMAL) || f->shading == SHADING_GOURAUD;
    const bool colors = has_varying(f, VARYING_COLOR) && f->vertex_colors;
    return 1 << ATTRIBUTE_POSITION | colors << ATTRIBUTE_COLOR |
           has_varying(f, VARYING_UV) << ATTRIBUTE_UV | normals << ATTRIBUTE_NORMAL |
           (f->joint_count ? 1 << ATTRIBUTE_JOINTS | 1 << ATTRIBUTE_WEIGHTS : 0);
}

/* One component of a matrix times a point with this many components; a missing w is 1. */
static void emit_row(writer *w, const char *result, int row, const char *matrix_row,
                     const char *point, int components)
{
    if (components == 4) {
        emit(w, "DP4 %s.%c, %s, %s", result, COMPONENTS[row], matrix_row, point);
        return;
    }
    emit(w, "MOV " TERMS ".x, %s.wwww", matrix_row);
    for (int i = 0; i < components; i++) {
        const char c = COMPONENTS[i];
        emit(w, "MAD " TERMS ".x, %s.%c%c%c%c, %s.%c%c%c%c, " TERMS, matrix_row, c, c, c, c, point,
             c, c, c, c);
    }
    emit(w, "MOV %s.%c, " TERMS ".xxxx", result, COMPONENTS[row]);
}

static void emit_transform(writer *w, const char *result, int first_row, int rows,
                           const char *point, int components)
{
    for (int row = 0; row < rows; row++)
        emit_row(w, result, row, named("CONST", first_row + row).text, point, components);
}

/* Blends the four joints' matrices row by row, into POINT and NORMAL. */
static void emit_skinning(writer *w, bool normals)
{
    g_string_append(w->declarations, "DCL ADDR[0]\n");
    emit(w, "MUL " SCRATCH ", IN[%d], " THREE, ATTRIBUTE_JOINTS);
    emit(w, "ARL ADDR[0], " SCRATCH);
    for (int row = 0; row < 3; row++) {
        for (int joint = 0; joint < 4; joint++) {
            const char c = COMPONENTS[joint];
            emit(w, "%s " SCRATCH ", CONST[ADDR[0].%c+%d], IN[%d].%c%c%c%c%s",
                 joint ? "MAD" : "MUL", c, w->f->first_joint + row, ATTRIBUTE_WEIGHTS, c, c, c, c,
                 joint ? ", " SCRATCH : "");
        }
        emit_row(w, POINT, row, SCRATCH, named("IN", ATTRIBUTE_POSITION).text, 3);
        if (normals)
            emit(w, "DP3 " NORMAL ".%c, " SCRATCH ", IN[%d]", COMPONENTS[row], ATTRIBUTE_NORMAL);
    }
}

static void emit_surface_outputs(writer *w)
{
    const shader_features *f = w->f;
    if (has_varying(f, VARYING_COLOR)) {
        const operand out = output(w, VARYING_COLOR);
        if (!f->vertex_colors)
            emit(w, "MOV %s, CONST[%d]", out.text, CONSTANT_COLOR);
        else if (f->tinted)
            emit(w, "MUL %s, IN[%d], CONST[%d]", out.text, ATTRIBUTE_COLOR, CONSTANT_COLOR);
        else
            emit(w, "MOV %s, IN[%d]", out.text, ATTRIBUTE_COLOR);
    }
    if (has_varying(f, VARYING_UV)) {
        const operand out = output(w, VARYING_UV), uv = named("IN", ATTRIBUTE_UV);
        if (f->uv_transformed)
            emit_transform(w, out.text, CONSTANT_UV_MATRIX, 2, uv.text, 2);
        else
            emit(w, "MOV %s.xy, %s", out.text, uv.text);
    }
}

static void emit_light_outputs(writer *w)
{
    for (int back = 0; back <= w->f->flips_back; back++) {
        emit_lighting(w, WORLD_NORMAL, WORLD_POINT, back ? "-" ONE : NULL);
        emit(w, "MOV %s.%s, " DIFFUSE, output(w, VARYING_LIGHT + 2 * back).text, light_mask(w));
        if (w->f->glossy)
            emit(w, "MOV %s.%s, " SPECULAR, output(w, VARYING_LIGHT + 2 * back + 1).text,
                 light_mask(w));
    }
}

static void write_vertex_shader(writer *w)
{
    const shader_features *f = w->f;
    const unsigned attributes = attributes_read(f);
    const bool normals = attributes >> ATTRIBUTE_NORMAL & 1,
               gouraud = f->shading == SHADING_GOURAUD;
    g_string_append(w->declarations, "VERT\n");
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        if (attributes >> i & 1)
            g_string_append_printf(w->declarations, "DCL IN[%d]\n", i);
    g_string_append_printf(w->declarations, "DCL OUT[%d], POSITION\n", w->ports++);

    emit(w, "MOV " POINT ", IN[%d]", ATTRIBUTE_POSITION);
    if (normals)
        emit(w, "MOV " NORMAL ", IN[%d]", ATTRIBUTE_NORMAL);
    if (f->joint_count)
        emit_skinning(w, normals);
    const int components = f->homogeneous ? 4 : 3;
    if (f->transformed)
        emit_transform(w, "OUT[0]", CONSTANT_TO_CLIP, 4, POINT, components);
    else
        emit(w, "MOV OUT[0], " POINT);
    emit_surface_outputs(w);

    for (int row = 0; normals && row < 3; row++)
        emit(w, "DP3 " WORLD_NORMAL ".%c, CONST[%d], " NORMAL, COMPONENTS[row],
             CONSTANT_NORMAL_MATRIX + row);
    if (gouraud || has_varying(f, VARYING_POSITION))
        emit_transform(w, WORLD_POINT, CONSTANT_TO_WORLD, 3, POINT, components);
    if (has_varying(f, VARYING_NORMAL))
        emit(w, "MOV %s.xyz, " WORLD_NORMAL, output(w, VARYING_NORMAL).text);
    if (has_varying(f, VARYING_POSITION))
        emit(w, "MOV %s.xyz, " WORLD_POINT, output(w, VARYING_POSITION).text);
    if (gouraud)
        emit_light_outputs(w);
}

/* ---- The fragment shader ---- */

static void emit_base_color(writer *w)
{
    const shader_features *f = w->f;
    emit(w, "MOV " BASE ", CONST[%d]", CONSTANT_COLOR);
    if (has_varying(f, VARYING_COLOR)) {
        const operand color = input_register(w, VARYING_COLOR);
        if (f->own_vertex_shader && f->tinted)
            emit(w, "MUL " BASE ", " BASE ", %s", color.text);
        else
            emit(w, "MOV " BASE ".%s, %s", f->vertex_alpha ? "xyzw" : "xyz", color.text);
    }
    if (f->textured) {
        const bool white = !f->tinted && !has_varying(f, VARYING_COLOR);
        const char *texel = white ? BASE : SCRATCH;
        emit(w, "TEX %s, %s, SAMP[0], 2D", texel, input_register(w, VARYING_UV).text);
        if (w->srgb)
            srgb_write_decoding(w->code, texel);
        if (!white)
            emit(w, "MUL " BASE ", " BASE ", " SCRATCH);
    }
}

/* The plane of two screen derivatives is the face's, whatever its vertices share. */
static void emit_face_normal(writer *w)
{
    emit(w, "DDX " SCRATCH ".xyz, " WORLD_POINT);
    emit(w, "DDY " SCRATCH_2 ".xyz, " WORLD_POINT);
    emit(w, "MUL " NORMAL ".xyz, " SCRATCH_2 ".zxyw, " SCRATCH ".yzxw");
    emit(w, "MAD " NORMAL ".xyz, " SCRATCH_2 ".yzxw, " SCRATCH ".zxyw, -" NORMAL);
}

static operand input_face(writer *w)
{
    const operand face = named("IN", w->ports++);
    g_string_append_printf(w->declarations, "DCL %s, FACE, CONSTANT\n", face.text);
    return face;
}

static void emit_fragment_lighting(writer *w)
{
    const shader_features *f = w->f;
    if (has_varying(f, VARYING_POSITION))
        emit(w, "MOV " WORLD_POINT ".xyz, %s", input_register(w, VARYING_POSITION).text);
    if (f->face_normals)
        emit_face_normal(w);
    else
        emit(w, "MOV " NORMAL ".xyz, %s", input_register(w, VARYING_NORMAL).text);

    if (f->face_normals && f->flips_back)
        emit(w, "MUL " SCRATCH ".x, %s.xxxx, CONST[%d].wwww", input_face(w).text, CONSTANT_SURFACE);
    else if (f->face_normals)
        emit(w, "MOV " SCRATCH ".x, CONST[%d].wwww", CONSTANT_SURFACE);
    else if (f->flips_back)
        emit(w, "MOV " SCRATCH ".x, %s.xxxx", input_face(w).text);
    emit_lighting(w, NORMAL, WORLD_POINT,
                  f->face_normals || f->flips_back ? SCRATCH ".xxxx" : NULL);
}

static void emit_light_inputs(writer *w)
{
    static const char *const terms[] = {DIFFUSE, SPECULAR};
    const operand face = w->f->flips_back ? input_face(w) : (operand){""};
    for (int i = 0; i <= w->f->glossy; i++) {
        emit(w, "MOV %s.%s, %s", terms[i], light_mask(w),
             input_register(w, VARYING_LIGHT + i).text);
        if (w->f->flips_back)
            emit(w, "CMP %s.%s, %s.xxxx, %s, %s", terms[i], light_mask(w), face.text,
                 input_register(w, VARYING_LIGHT + 2 + i).text, terms[i]);
    }
}

static void write_fragment_shader(writer *w)
{
    const shader_features *f = w->f;
    g_string_append(w->declarations, "FRAG\nDCL OUT[0], COLOR\n");
    if (f->textured)
        g_string_append(w->declarations, "DCL SAMP[0]\nDCL SVIEW[0], 2D, FLOAT\n");
    emit_base_color(w);
    if (f->shading == SHADING_GOURAUD)
        emit_light_inputs(w);
    else if (f->shading != SHADING_UNLIT)
        emit_fragment_lighting(w);

    const char *spread = w->colored_lights ? "" : ".xxxx";
    if (f->glossy)
        emit(w, "MAD " BASE ".xyz, " BASE ", " DIFFUSE "%s, " SPECULAR "%s", spread, spread);
    else if (f->shading != SHADING_UNLIT)
        emit(w, "MUL " BASE ".xyz, " BASE ", " DIFFUSE "%s", spread);
    if (w->srgb)
        srgb_write_encoding(w->code, BASE);
    emit(w, "MOV OUT[0].xyz, " BASE);
    emit(w, "MOV OUT[0].w, %s", f->opaque ? ONE : BASE);
    if (f->masked) {
        emit(w, "ADD " SCRATCH ".x, " BASE ".wwww, -CONST[%d].zzzz", CONSTANT_SURFACE);
        emit(w, "KILL_IF " SCRATCH ".xxxx");
    }
}

char *shader_text(shader_stage stage, const shader_features *f, const scene_description *d)
{
    const scene_lighting *lighting = &d->lighting;
    g_autoptr(GString) code = g_string_new(NULL);
    writer w = {.f = f,
                .lighting = lighting,
                .srgb = d->srgb,
                .declarations = g_string_new(NULL),
                .code = code};
    for (uint32_t i = 0; i < lighting->count; i++)
        w.colored_lights |= !glms_vec3_eq_all(lighting->lights[i].color);
    if (stage == SHADER_VERTEX)
        write_vertex_shader(&w);
    else
        write_fragment_shader(&w);
    const bool skinned = stage == SHADER_VERTEX && f->joint_count;
    const int constants =
        skinned ? f->first_joint + 3U * f->joint_count : CONSTANT_LIGHTS + 2 * lighting->count;
    g_string_append_printf(w.declarations, "DCL CONST[0..%d]\n" SHARED_DECLARATIONS "%s%sEND\n",
                           constants - 1, d->srgb ? SRGB_DECLARATIONS : "", code->str);
    return g_string_free(w.declarations, false);
}
