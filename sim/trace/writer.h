/* Writes commands to a .rtrace file as they come. */
#pragma once

#include "pipeline/command/command.h"
#include "sim/util/error.h"

typedef struct rtrace_writer rtrace_writer;

/* `origin` says what made the commands, such as a program's name. An earlier file at `path`
 * stays until the first frame is whole. From then on, the file holds every whole frame. A file
 * that is no trace is never replaced. */
rtrace_writer *rtrace_writer_open(const char *path, const char *origin, GError **error);

/* Keeps an earlier file until the trace is complete, for commands that can be made again. */
void rtrace_writer_hold_back(rtrace_writer *w);

/* The GPU must have accepted the command. A read is recorded without its results. */
bool rtrace_write(rtrace_writer *w, const command *c, GError **error);

/* The same, as a player's tap. */
bool rtrace_tap(void *writer, const command *c, GError **error);

/* Marks the trace as complete. Commands after the last end of a frame are left out. Fails if there
 * was no frame. */
bool rtrace_writer_finish(rtrace_writer *w, GError **error);

void rtrace_writer_free(rtrace_writer *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(rtrace_writer, rtrace_writer_free)
