#include "sim/scene/transform.h"

#include <string.h>

world_placement placement_default(void)
{
    return (world_placement){.scale = glms_vec3_one(), .matrix = glms_mat4_identity()};
}

bool placement_spins(const world_placement *p)
{
    return !glms_vec3_eq(p->spin, 0);
}

/* Turns axis `from` towards axis `to`. Whole quarter turns are taken out first, so are exact. */
static mat4s rotation(double degrees, int from, int to)
{
    int quarters;
    const double rest = remquo(degrees, 90, &quarters) * (M_PI / 180);
    const double cosines[4] = {cos(rest), -sin(rest), -cos(rest), sin(rest)};
    mat4s m = glms_mat4_identity();
    m.raw[from][from] = m.raw[to][to] = cosines[quarters & 3];
    m.raw[from][to] = cosines[(quarters - 1) & 3];
    m.raw[to][from] = -m.raw[from][to];
    return m;
}

mat4s placement_matrix(const world_placement *p, uint32_t frame)
{
    static const int planes[3][2] = {{2, 0}, {1, 2}, {0, 1}};
    mat4s m = glms_mat4_mul(p->matrix, glms_translate_make(p->translate));
    for (int i = 0; i < 3; i++) {
        const double degrees = p->rotate.raw[i] + (double)frame * p->spin.raw[i];
        if (degrees != 0)
            m = glms_mat4_mul(m, rotation(degrees, planes[i][0], planes[i][1]));
    }
    return glms_scale(m, p->scale);
}

mat4s matrix_from(const mat4 columns)
{
    mat4s m;
    memcpy(m.raw, columns, sizeof m.raw);
    return m;
}

vec4s matrix_row(mat4s m, int row)
{
    return (vec4s){{m.raw[0][row], m.raw[1][row], m.raw[2][row], m.raw[3][row]}};
}

bool matrix_is_identity(mat4s m)
{
    const mat4s identity = glms_mat4_identity();
    for (int i = 0; i < 4; i++)
        if (!glms_vec4_eqv(m.col[i], identity.col[i]))
            return false;
    return true;
}

/* The cofactors of the upper 3x3, scaled first so that no product overflows or vanishes. */
static mat4s cofactors(mat4s m)
{
    float largest = FLT_MIN;
    for (int i = 0; i < 3; i++)
        largest = fmaxf(largest, glms_vec3_norm_inf(glms_vec3(m.col[i])));
    mat4s result = glms_mat4_identity();
    for (int i = 0; i < 3; i++) {
        const vec3s a = glms_vec3_divs(glms_vec3(m.col[(i + 1) % 3]), largest);
        const vec3s b = glms_vec3_divs(glms_vec3(m.col[(i + 2) % 3]), largest);
        result.col[i] = glms_vec4(glms_vec3_cross(a, b), 0);
    }
    return result;
}

bool matrix_mirrors(mat4s m)
{
    return glms_vec4_dot(m.col[0], cofactors(m).col[0]) < 0;
}

mat4s normal_matrix(mat4s m)
{
    return glms_mat4_scale(cofactors(m), matrix_mirrors(m) ? -1 : 1);
}

vec3s direction_of(vec3s v)
{
    const double length = sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
    return length > 0 ? (vec3s){{v.x / length, v.y / length, v.z / length}} : v;
}
