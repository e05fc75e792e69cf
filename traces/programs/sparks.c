/* A ring that reflects a cube map, in a spiral of blended point sprites. */
#include "traces/programs/stage.h"

#include <math.h>
#include <stdint.h>

enum { FACE_SIZE = 32, SPARKS = 400 };

static const char ring_vertex[] =
    "varying vec3 ray;\n"
    "void main() {\n"
    "    gl_Position = ftransform();\n"
    "    ray = reflect((gl_ModelViewMatrix * gl_Vertex).xyz, gl_NormalMatrix * gl_Normal);\n"
    "}\n";
static const char ring_fragment[] = "uniform samplerCube sky;\n"
                                    "varying vec3 ray;\n"
                                    "void main() { gl_FragColor = textureCube(sky, ray); }\n";
static const char spark_vertex[] = "void main() {\n"
                                   "    gl_Position = ftransform();\n"
                                   "    gl_PointSize = 90.0 / gl_Position.w;\n"
                                   "    gl_FrontColor = gl_Color;\n"
                                   "}\n";
static const char spark_fragment[] =
    "#version 120\n"
    "void main() {\n"
    "    float glow = max(1.0 - 2.0 * length(gl_PointCoord - 0.5), 0.0);\n"
    "    gl_FragColor = gl_Color * glow * glow;\n"
    "}\n";

static GLuint ring_program, spark_program;

/* Each texel has the colour of its direction, so the faces meet. */
static void fill_face(int face)
{
    static const int8_t axes[6][3][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
        {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};
    GLfloat texels[FACE_SIZE * FACE_SIZE][3];
    for (int i = 0; i < FACE_SIZE * FACE_SIZE; i++) {
        const int column = i % FACE_SIZE, row = i / FACE_SIZE;
        const float s = (float)(2 * column + 1) / FACE_SIZE - 1;
        const float t = (float)(2 * row + 1) / FACE_SIZE - 1;
        for (int c = 0; c < 3; c++)
            texels[i][c] = 0.55F + 0.4F * ((float)axes[face][0][c] + s * (float)axes[face][1][c] +
                                           t * (float)axes[face][2][c]);
    }
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGB8, FACE_SIZE, FACE_SIZE, 0, GL_RGB,
                 GL_FLOAT, texels);
}

void prepare(void)
{
    for (int face = 0; face < 6; face++)
        fill_face(face);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    ring_program = build_program(ring_vertex, ring_fragment);
    spark_program = build_program(spark_vertex, spark_fragment);
    glClearColor(0.02F, 0.02F, 0.05F, 1);
    glBlendFunc(GL_ONE, GL_ONE);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POINT_SPRITE);
    glEnable(GL_VERTEX_PROGRAM_POINT_SIZE);
}

static void draw_sparks(void)
{
    glUseProgram(spark_program);
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glBegin(GL_POINTS);
    for (int i = 0; i < SPARKS; i++) {
        const float rise = (float)i / SPARKS, angle = 2.4F * (float)i;
        glColor4f(1, 0.3F + 0.6F * rise, 0.2F, 0);
        glVertex3f(2 * rise * cosf(angle), 2.8F * rise - 1.6F, 2 * rise * sinf(angle));
    }
    glEnd();
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

void draw(float turn)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    look_from(0, 2, 5.5F, (float)WIDTH / HEIGHT);
    glRotatef(turn, 0, 1, 0.3F);
    glUseProgram(ring_program);
    draw_ring();
    draw_sparks();
}
