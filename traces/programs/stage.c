/* Draws a sample program's frames. Given a file's name, it saves their pixels there. */
#include "traces/programs/stage.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cglm/cglm.h>
#include <err.h>
#include <stdio.h>

enum { RING_STEPS = 32, TUBE_STEPS = 12 };

void look_from(float x, float y, float z, float aspect)
{
    mat4 matrix;
    glm_perspective(glm_rad(45), aspect, 1, 30, matrix);
    glMatrixMode(GL_PROJECTION);
    glLoadMatrixf(matrix[0]);
    glm_lookat((vec3){x, y, z}, GLM_VEC3_ZERO, GLM_YUP, matrix);
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixf(matrix[0]);
}

static void ring_vertex(int ring_step, int tube_step)
{
    const float around = 2 * GLM_PIf * (float)(ring_step % RING_STEPS) / RING_STEPS;
    const float across = 2 * GLM_PIf * (float)(tube_step % TUBE_STEPS) / TUBE_STEPS;
    const float radius = 1 + 0.35F * cosf(across);
    glNormal3f(cosf(across) * cosf(around), sinf(across), cosf(across) * sinf(around));
    glVertex3f(radius * cosf(around), 0.35F * sinf(across), radius * sinf(around));
}

void draw_ring(void)
{
    static GLuint list;
    if (!list) {
        glNewList(list = glGenLists(1), GL_COMPILE);
        for (int i = 0; i < RING_STEPS; i++) {
            glBegin(GL_TRIANGLE_STRIP);
            for (int j = 0; j <= TUBE_STEPS; j++) {
                ring_vertex(i + 1, j);
                ring_vertex(i, j);
            }
            glEnd();
        }
        glEndList();
    }
    glCallList(list);
}

void draw_floor(void)
{
    glBegin(GL_QUADS);
    glNormal3f(0, 1, 0);
    for (int corner = 0; corner < 4; corner++)
        glVertex3f(corner < 2 ? -2.5F : 2.5F, -1, corner % 3 ? 2.5F : -2.5F);
    glEnd();
}

static void attach_shader(GLuint program, GLenum stage, const char *text)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint build_program(const char *vertex, const char *fragment)
{
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    return program;
}

static void open_context(void)
{
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_RED_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count)
        errx(1, "no OpenGL: EGL error 0x%x", eglGetError());
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, NULL)))
        errx(1, "no context: EGL error 0x%x", eglGetError());
}

int main(int argc, char **argv)
{
    static GLubyte pixels[FRAMES][HEIGHT][WIDTH][4];
    open_context();
    prepare();
    for (int frame = 0; frame < FRAMES; frame++) {
        draw(25 * (float)frame);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels[frame]);
    }
    const GLenum fault = glGetError();
    if (fault)
        errx(1, "OpenGL error 0x%x", fault);
    FILE *file = argc > 1 ? fopen(argv[1], "wb") : NULL;
    if (argc > 1 && (!file || !fwrite(pixels, sizeof pixels, 1, file) || fclose(file)))
        err(1, "%s", argv[1]);
    return 0;
}
