/* The capture's listening socket, in a folder that only its user can enter. There is one at a time,
 * since signals that end the process also remove it. */
#pragma once

#include "sim/util/error.h"

typedef struct {
    int listener; /* it does not block */
    char socket[108];
    char *preload; /* the library's path, as LD_PRELOAD can take it */
} socket_folder;

socket_folder *socket_folder_open(GError **error);
void socket_folder_remove(socket_folder *f);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(socket_folder, socket_folder_remove)
