/* What the sample programs share: a context without a window, a camera and a few shapes. */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

enum { WIDTH = 400, HEIGHT = 300, FRAMES = 3 };

/* Each program defines these. The turn grows from frame to frame, and is in degrees. */
void prepare(void);
void draw(float turn);

/* Loads both matrices, for an eye that looks at the origin. */
void look_from(float x, float y, float z, float aspect);

void draw_ring(void);  /* a torus about y, with normals */
void draw_floor(void); /* a square in y = -1 */

GLuint build_program(const char *vertex, const char *fragment);
