/* OpenGL 1.1 without shaders: a ring that dips into a mirror, by stencil and a clip plane. */
#include "traces/programs/stage.h"

void prepare(void)
{
    glClearColor(0.1F, 0.12F, 0.2F, 1);
    glEnable(GL_LIGHT0);
    glEnable(GL_COLOR_MATERIAL);
    glMaterialfv(GL_FRONT, GL_SPECULAR, (const GLfloat[]){1, 1, 1, 1});
    glMaterialf(GL_FRONT, GL_SHININESS, 30);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_TEST);
}

static void draw_above_floor(float turn)
{
    glPushMatrix();
    glClipPlane(GL_CLIP_PLANE0, (const GLdouble[]){0, 1, 0, 1});
    glLightfv(GL_LIGHT0, GL_POSITION, (const GLfloat[]){1, 2, 2, 0});
    glEnable(GL_CLIP_PLANE0);
    glEnable(GL_LIGHTING);
    glRotatef(turn, 0, 1, 0);
    glRotatef(70, 1, 0, 0);
    glColor3f(1, 0.5F, 0.15F);
    draw_ring();
    glDisable(GL_LIGHTING);
    glDisable(GL_CLIP_PLANE0);
    glPopMatrix();
}

static void mark_mirror(void)
{
    glPushAttrib(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glStencilFunc(GL_ALWAYS, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    draw_floor();
    glPopAttrib();
}

void draw(float turn)
{
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    look_from(2, 1.5F, 6, (float)WIDTH / HEIGHT);
    glTranslatef(0, 0.8F, 0);
    glEnable(GL_STENCIL_TEST);
    mark_mirror();
    glStencilFunc(GL_EQUAL, 1, 1);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glPushMatrix();
    glTranslatef(0, -2, 0);
    glScalef(1, -1, 1);
    draw_above_floor(turn);
    glPopMatrix();
    glDisable(GL_STENCIL_TEST);

    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glColor4f(0.4F, 0.6F, 0.8F, 0.45F);
    draw_floor();
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    draw_above_floor(turn);
}
