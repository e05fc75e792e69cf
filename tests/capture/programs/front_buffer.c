/* Reads and draws to the front buffers of GLX windows, and exits 1 if a pixel is not what GLX
 * promises. */
#include <GL/glx.h>

#include "tests/capture/programs/check.h"

enum { SIDE = 32 };

static Display *display;

typedef struct {
    Window window;
    GLXContext context;
} surface;

static void use(surface s)
{
    CHECK(glXMakeCurrent(display, s.window, s.context));
}

static surface open_window(int left, int double_buffered, int depth_bits)
{
    int wishes[] = {GLX_RGBA, GLX_DEPTH_SIZE, depth_bits, double_buffered ? GLX_DOUBLEBUFFER : None,
                    None};
    XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display), wishes);
    CHECK(visual);
    const Window root = DefaultRootWindow(display);
    XSetWindowAttributes wanted = {.colormap =
                                       XCreateColormap(display, root, visual->visual, AllocNone)};
    const surface s = {XCreateWindow(display, root, left, 0, SIDE, SIDE, 0, visual->depth,
                                     InputOutput, visual->visual, CWColormap | CWBorderPixel,
                                     &wanted),
                       glXCreateContext(display, visual, NULL, True)};
    XFree(visual);
    XMapWindow(display, s.window);
    use(s);
    return s;
}

static void fill(int red)
{
    glClearColor((float)red / 255, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static int red_in(GLenum buffer, int x)
{
    unsigned char pixel[4];
    glReadBuffer(buffer);
    glReadPixels(x, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0];
}

static void take_screenshots(surface s)
{
    for (int red = 10; red <= 30; red += 10) {
        fill(red);
        glXSwapBuffers(display, s.window);
        fill(red + 1);
        CHECK(red_in(GL_FRONT, 0) == red && red_in(GL_BACK, 0) == red + 1);
    }
}

static void draw_over_swapped_pictures(surface s)
{
    for (int red = 40; red <= 60; red += 10) {
        fill(red);
        glXSwapBuffers(display, s.window);
        fill(red + 1);
        glDrawBuffer(GL_FRONT);
        glRectf(0, -1, 1, 1);
        glFlush();
        glDrawBuffer(GL_BACK);
        CHECK(red_in(GL_FRONT, 0) == red && red_in(GL_FRONT, SIDE - 1) == 255);
        CHECK(red_in(GL_BACK, 0) == red + 1);
    }
}

static void leave_other_windows_alone(surface first)
{
    for (int double_buffered = 0; double_buffered < 2; double_buffered++) {
        const surface other = open_window(SIDE << double_buffered, double_buffered, 1);
        fill(70);
        glFlush();
        use(first);
        fill(80);
        glXSwapBuffers(display, first.window);
        use(other);
        CHECK(red_in(double_buffered ? GL_BACK : GL_FRONT, 0) == 70);
    }
}

/* Each front buffer gets its own window's last swap, whichever window has swapped since. */
static void keep_windows_apart(surface first, int depth_bits)
{
    const surface other = open_window((3 + depth_bits) * SIDE, True, depth_bits);
    for (int red = 90; red <= 110; red += 10) {
        use(other);
        fill(red);
        glXSwapBuffers(display, other.window);
        use(first);
        fill(red + 1);
        glXSwapBuffers(display, first.window);
        use(other);
        if (red > 90 && depth_bits) {
            glDrawBuffer(GL_FRONT);
            glRectf(0, -1, 1, 1);
            glDrawBuffer(GL_BACK);
        }
        CHECK(red_in(GL_FRONT, 0) == red);
        use(first);
        CHECK(red_in(GL_FRONT, 0) == red + 1);
    }
}

int main(void)
{
    display = XOpenDisplay(NULL);
    CHECK(display);
    const surface first = open_window(0, True, 1);
    take_screenshots(first);
    draw_over_swapped_pictures(first);
    leave_other_windows_alone(first);
    keep_windows_apart(first, 0);
    keep_windows_apart(first, 1);
    return glGetError() != GL_NO_ERROR;
}
