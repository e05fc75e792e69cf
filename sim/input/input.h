/* An input: whatever gives the GPU its commands, one frame at a time. That is a scene, a trace or a
 * running OpenGL program. Each kind starts its own struct with an `input`. */
#pragma once

#include "pipeline/command/command.h"
#include "sim/util/error.h"

/* Takes one command, and has filled in a read's results when it returns. False stops the frame. */
typedef bool (*command_sink)(void *context, const command *c);

typedef enum {
    PLAY_FRAME,   /* a whole frame was sent, ending with COMMAND_END_FRAME */
    PLAY_ENDED,   /* no frame is left, though commands that belong to none may have been sent */
    PLAY_STOPPED, /* the sink returned false */
    PLAY_FAILED,  /* the input is at fault, and the error says how */
} play_result;

typedef struct input input;

typedef struct {
    play_result (*play_frame)(input *in, command_sink sink, void *context, GError **error);
    /* Starts again from the first frame, for another GPU. NULL if it can be played only once. */
    bool (*rewind)(input *in, GError **error);
    void (*free)(input *in);
    /* Adds the input's name and the place of its last command to the GPU's reason for refusing
     * that command. May be NULL. */
    void (*explain)(input *in, GError **error);
} input_type;

struct input {
    const input_type *type;
    const char *name;       /* for messages and statistics; NULL for the built-in scene */
    uint32_t frames;        /* to play; 0 for all, if their number is not known beforehand */
    uint64_t culled_draws;  /* left out so far by frustum culling */
    bool is_scene;          /* so --frames can lengthen it, and advice may name a scene's keys */
    uint32_t width, height; /* of its pictures; 0 if that is not known beforehand */
};

/* Whether it is a running program. */
static inline bool input_is_live(const input *in)
{
    return !in->type->rewind;
}

static inline void input_free(input *in)
{
    in->type->free(in);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(input, input_free)
