/* Small OpenGL programs for the tests: gl_cases CASE [FRAMES]. Each checks the pixels that it reads
 * back, and exits 1 if one is wrong. Any conforming driver passes.
 *
 * Frame n is half-transparent blue, with a top half of opaque red 255 - n. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <X11/Xutil.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "tests/capture/programs/check.h"

enum { WIDTH = 32, HEIGHT = 16 };

typedef struct {
    EGLDisplay display;
    EGLConfig config;
    EGLSurface surface;
    EGLContext context;
} gl;

static void use(const gl *g)
{
    CHECK(eglBindAPI(EGL_OPENGL_API));
    CHECK(eglMakeCurrent(g->display, g->surface, g->surface, g->context));
}

static gl open_display(EGLenum platform, void *native, EGLint surface_type)
{
    const EGLint wishes[] = {EGL_SURFACE_TYPE, surface_type,   EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,   EGL_ALPHA_SIZE, 8,
                             EGL_NONE};
    gl g = {.display = eglGetPlatformDisplay(platform, native, NULL)};
    EGLint count;
    CHECK(eglInitialize(g.display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    CHECK(eglChooseConfig(g.display, wishes, &g.config, 1, &count) && count);
    g.context = eglCreateContext(g.display, g.config, EGL_NO_CONTEXT, NULL);
    return g;
}

static gl open_pbuffer(void)
{
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    gl g = open_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, EGL_PBUFFER_BIT);
    g.surface = eglCreatePbufferSurface(g.display, g.config, size);
    use(&g);
    return g;
}

static GLuint new_texture(GLenum format, int width, int height, const void *texels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texture;
}

static void draw_to_texture(GLenum format)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           new_texture(format, WIDTH, HEIGHT, NULL), 0);
}

static void draw(int frame)
{
    glClearColor(0, 0, 1, 128 / 255.0F);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor3ub(255 - frame, 0, 0);
    glRectf(-1, 0, 1, 1);
}

static unsigned pixel(int x, int y)
{
    unsigned rgba;
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, &rgba);
    return rgba;
}

static void draw_and_check(int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        draw(frame);
        CHECK(pixel(3, HEIGHT - 1) == ((255U - frame) << 24 | 0xFF));
        CHECK(pixel(3, 0) == 0x0000FF80);
    }
}

static void in_pbuffer(int frames)
{
    open_pbuffer();
    draw_and_check(frames);
}

static void in_texture(int frames)
{
    open_pbuffer();
    draw_to_texture(GL_RGBA8);
    draw_and_check(frames);
}

/* What the X server shows must be the picture, to the last pixel. */
static void in_window(int frames)
{
    Display *x = XOpenDisplay(NULL);
    CHECK(x);
    Window window = XCreateSimpleWindow(x, DefaultRootWindow(x), 0, 0, WIDTH, HEIGHT, 0, 0, 0);
    XMapWindow(x, window);
    gl g = open_display(EGL_PLATFORM_X11_KHR, x, EGL_WINDOW_BIT);
    g.surface = eglCreatePlatformWindowSurface(g.display, g.config, &window, NULL);
    use(&g);
    for (int frame = 0; frame < frames; frame++) {
        unsigned whole[HEIGHT][WIDTH];
        draw(frame);
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, whole);
        CHECK(whole[HEIGHT / 2][0] >> 24 == 255U - frame && whole[HEIGHT / 2 - 1][0] >> 24 == 0);
        eglSwapBuffers(g.display, g.surface);
        XImage *shown = XGetImage(x, window, 0, 0, WIDTH, HEIGHT, 0xFFFFFF, ZPixmap);
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            CHECK(XGetPixel(shown, i % WIDTH, i / WIDTH) ==
                  (i / WIDTH < HEIGHT / 2 ? (255U - frame) << 16 : 0xFF));
        XDestroyImage(shown);
    }
}

static void *draw_with_shared_texture(void *shared)
{
    use(shared);
    glBindTexture(GL_TEXTURE_2D, 1);
    glEnable(GL_TEXTURE_2D);
    glRectf(-1, -1, 1, 1);
    CHECK(pixel(0, 0) == 0x10203040);
    eglReleaseThread();
    return NULL;
}

/* The second context, in a thread of its own, shares a texture but no state with the first. */
static void in_two_contexts(int frames)
{
    const gl first = open_pbuffer();
    CHECK(new_texture(GL_RGBA8, 1, 1, "\x10\x20\x30\x40") == 1);
    glColor3ub(0, 255, 0);
    for (int frame = 0; frame < frames; frame++) {
        gl second = first;
        second.context = eglCreateContext(first.display, first.config, first.context, NULL);
        pthread_t thread;
        eglReleaseThread();
        CHECK(!pthread_create(&thread, NULL, draw_with_shared_texture, &second));
        pthread_join(thread, NULL);
        eglDestroyContext(first.display, second.context);
        use(&first);
        glRectf(-1, -1, 1, 1);
        CHECK(pixel(0, 0) == 0x00FF00FF);
    }
}

/* Things that the driver lowers: alpha of an RGB target, mipmaps, a flipping blit and a query. */
static void with_features(int frames)
{
    in_pbuffer(frames);
    draw_to_texture(GL_RGB8);
    draw(0);
    GLuint query, samples;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA);
    glColor3ub(0, 100, 0);
    glRectf(-1, -1, 1, 0);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    CHECK(samples == WIDTH * HEIGHT / 2 && pixel(0, 0) == 0x006400FF);

    unsigned char mean[4];
    glGenerateMipmap(GL_TEXTURE_2D);
    glGetTexImage(GL_TEXTURE_2D, 5, GL_RGBA, GL_UNSIGNED_BYTE, mean);
    CHECK(abs(mean[0] - 128) <= 1 && mean[1] == 50 && mean[2] == 0 && mean[3] == 255);

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, HEIGHT, WIDTH, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    CHECK(pixel(0, 0) == 0xFF0000FF && pixel(0, HEIGHT - 1) == 0x006400FF);
}

/* Each face or slice has a grey of its own, and is read through a generated mipmap. */
static void with_textures(int frames)
{
    in_texture(frames);
    unsigned char greys[6][2][2];
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (int face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_LUMINANCE8, 2, 2, 0, GL_LUMINANCE,
                     GL_UNSIGNED_BYTE, memset(greys[face], 20 * face, sizeof greys[face]));
    glTexImage3D(GL_TEXTURE_3D, 0, GL_LUMINANCE8, 2, 2, 4, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE,
                 greys);
    const GLenum targets[] = {GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP};
    const unsigned expected[] = {0x323232FF, 0x505050FF}; /* slices 2 and 3; the face +z */
    glColor3ub(255, 255, 255);
    glTexCoord3f(0, 0, 0.75F);
    for (int i = 0; i < 2; i++) {
        glGenerateMipmap(targets[i]);
        glTexParameteri(targets[i], GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexParameteri(targets[i], GL_TEXTURE_BASE_LEVEL, 1);
        glEnable(targets[i]);
        glRectf(-1, -1, 1, 1);
        CHECK(pixel(0, 0) == expected[i]);
    }
}

/* Mesa cannot unroll this loop over an array of samplers. */
static void with_sampler_array(int frames)
{
    static const char *const text =
        "uniform sampler2D first, array[3]; uniform int count; void main() {"
        "  gl_FragColor = texture2D(first, vec2(0.5));"
        "  for (int i = 0; i < count; i++)"
        "    gl_FragColor[i] += texture2D(array[i], vec2(0.5)).r; }";
    in_texture(frames);
    for (int unit = 0; unit < 4; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        new_texture(GL_RGBA8, 1, 1, (unsigned char[]){16 * unit, 1, 2, 3});
    }
    const GLuint program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &text);
    glUseProgram(program);
    glUniform1iv(glGetUniformLocation(program, "array"), 3, (int[]){1, 2, 3});
    glUniform1i(glGetUniformLocation(program, "count"), 3);
    glRectf(-1, -1, 1, 1);
    CHECK(pixel(0, 0) == 0x10213203);
}

static void ignore(int signal_number)
{
    (void)signal_number;
}

static void with_timer(int frames)
{
    const struct itimerval often = {{0, 200}, {0, 200}};
    open_pbuffer();
    CHECK(!sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL));
    CHECK(!setitimer(ITIMER_REAL, &often, NULL));
    draw_and_check(frames);
}

/* Mesa sends whole rows, so for the last corner it runs past the texture's memory. Each texture
 * here has a mapping of its own, and deleting the one before leaves a hole after it. */
static void with_corner_upload(int frames)
{
    enum { WIDE = 8192, HIGH = 8, TEXTURES = 8 };
    mallopt(M_MMAP_THRESHOLD, WIDE * HIGH);
    in_texture(frames);
    GLuint textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = new_texture(GL_RGBA8, WIDE, HIGH, NULL);
    glDeleteTextures(TEXTURES - 1, textures);
    glFinish();
    glTexSubImage2D(GL_TEXTURE_2D, 0, WIDE - 1, HIGH - 2, 1, 2, GL_RGBA, GL_UNSIGNED_BYTE,
                    "abcdefgh");
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           textures[TEXTURES - 1], 0);
    glColorMask(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    CHECK(pixel(WIDE - 1, HIGH - 1) == 0x65666780);
}

static void leave_frame_open(int frames)
{
    in_texture(frames);
    draw(frames);
    glFlush();
}

static void get_killed(int frames)
{
    leave_frame_open(frames);
    raise(SIGKILL);
}

/* Puts the process's number in the file `ready`. */
static void say_ready(void)
{
    FILE *ready = fopen("ready.new", "w");
    CHECK(ready && fprintf(ready, "%d\n", getpid()) && !fclose(ready));
    rename("ready.new", "ready");
}

/* Once it is ready, only SIGKILL ends it. */
static void hang(int frames)
{
    signal(SIGTERM, SIG_IGN);
    signal(SIGINT, SIG_IGN);
    leave_frame_open(frames);
    say_ready();
    pause();
}

/* It says that it is ready while the GPU is deep in a long frame. */
static void toil(int frames)
{
    static const char *const text =
        "uniform int count; void main() { gl_FragColor = vec4(0.5);"
        "  for (int i = 0; i < count; i++) gl_FragColor = sin(gl_FragColor); }";
    in_texture(frames);
    const GLuint program = glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &text);
    glUseProgram(program);
    for (int i = 0; i < 500; i++) {
        glUniform1i(glGetUniformLocation(program, "count"), 10000 + i);
        glRectf(-1, -1, 1, 1);
    }
    glFlush();
    usleep(50000);
    say_ready();
    pause();
}

static void print_strings(int frames)
{
    gl g = open_pbuffer();
    draw_and_check(frames);
    printf("%s\n%s\n%s\n", glGetString(GL_RENDERER), glGetString(GL_VERSION),
           glGetString(GL_EXTENSIONS));
    const EGLint version[] = {EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE};
    CHECK(eglBindAPI(EGL_OPENGL_ES_API));
    g.context = eglCreateContext(g.display, g.config, EGL_NO_CONTEXT, version);
    CHECK(eglMakeCurrent(g.display, g.surface, g.surface, g.context));
    printf("%s\n", glGetString(GL_VERSION));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(int frames);
    } cases[] = {{"pbuffer", in_pbuffer},     {"texture", in_texture},
                 {"window", in_window},       {"contexts", in_two_contexts},
                 {"features", with_features}, {"open", leave_frame_open},
                 {"textures", with_textures}, {"samplers", with_sampler_array},
                 {"timer", with_timer},       {"corner", with_corner_upload},
                 {"killed", get_killed},      {"hang", hang},
                 {"strings", print_strings},  {"toil", toil}};
    for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run(argc > 2 ? (int)strtol(argv[2], NULL, 10) : 1);
            CHECK(glGetError() == GL_NO_ERROR);
            return 0;
        }
    return 2;
}
