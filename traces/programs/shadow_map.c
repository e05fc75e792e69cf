/* Two passes: depth from the light into a texture, and then the picture, which compares with it. */
#include "traces/programs/stage.h"

#include <stddef.h>

enum { MAP_SIZE = 512 };

static const char vertex_shader[] =
    "varying vec4 in_light;\n"
    "varying float lit;\n"
    "void main() {\n"
    "    gl_Position = ftransform();\n"
    "    in_light = gl_TextureMatrix[0] * gl_ModelViewMatrix * gl_Vertex;\n"
    "    gl_FrontColor = gl_Color;\n"
    "    lit = dot(gl_NormalMatrix * gl_Normal, normalize(vec3(2, 7, 1)));\n"
    "}\n";
static const char fragment_shader[] =
    "uniform sampler2DShadow map;\n"
    "varying vec4 in_light;\n"
    "varying float lit;\n"
    "void main() {\n"
    "    float light = max(lit, 0.0) * shadow2DProj(map, in_light).r;\n"
    "    gl_FragColor = vec4(gl_Color.rgb * (0.25 + 0.75 * light), 1);\n"
    "}\n";

static GLuint framebuffer, program;

void prepare(void)
{
    GLuint map;
    glGenTextures(1, &map);
    glBindTexture(GL_TEXTURE_2D, map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, MAP_SIZE, MAP_SIZE, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, map, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    program = build_program(vertex_shader, fragment_shader);
    glClearColor(0.55F, 0.7F, 0.9F, 1);
    glPolygonOffset(3, 20000);
    glEnable(GL_DEPTH_TEST);
}

/* The projection takes in the view, so that the model-view matrix gives world positions. */
static void view_from(float x, float y, float z, float aspect)
{
    GLfloat view[16];
    look_from(x, y, z, aspect);
    glGetFloatv(GL_MODELVIEW_MATRIX, view);
    glLoadIdentity();
    glMatrixMode(GL_PROJECTION);
    glMultMatrixf(view);
    glMatrixMode(GL_MODELVIEW);
}

static void map_world_to_light(void)
{
    GLfloat light[16];
    glGetFloatv(GL_PROJECTION_MATRIX, light);
    glMatrixMode(GL_TEXTURE);
    glLoadIdentity();
    glTranslatef(0.5F, 0.5F, 0.5F);
    glScalef(0.5F, 0.5F, 0.5F);
    glMultMatrixf(light);
    glMatrixMode(GL_MODELVIEW);
}

static void draw_world(float turn)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glColor3f(0.9F, 0.85F, 0.7F);
    draw_floor();
    glTranslatef(0, 0.3F, 0);
    glRotatef(15 + turn, 1, 0, 1);
    glColor3f(0.2F, 0.7F, 0.4F);
    draw_ring();
}

void draw(float turn)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, MAP_SIZE, MAP_SIZE);
    glUseProgram(0);
    glEnable(GL_POLYGON_OFFSET_FILL);
    view_from(2, 7, 1, 1);
    map_world_to_light();
    draw_world(turn);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, WIDTH, HEIGHT);
    glUseProgram(program);
    glDisable(GL_POLYGON_OFFSET_FILL);
    view_from(-2, 3, 5.5F, (float)WIDTH / HEIGHT);
    draw_world(turn);
}
