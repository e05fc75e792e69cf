#include "sim/capture/launch/socket_folder.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "sim/util/fatal_signals.h"
#include "sim/util/installed.h"

#define FOLDER_NAME "/rastrum-XXXXXX"
#define SOCKET_NAME "/socket"
#define PRELOAD_SEPARATORS " :$" /* the last starts a substitution */

static socket_folder the_folder;
static char folder_path[sizeof the_folder.socket], link_path[sizeof folder_path + 16];

static void remove_files(void)
{
    unlink(the_folder.socket);
    unlink(link_path);
    rmdir(folder_path);
}

/* TMPDIR, unless a socket's address or LD_PRELOAD could not hold it. */
static const char *parent_folder(void)
{
    const char *wish = g_get_tmp_dir();
    const bool suits = g_path_is_absolute(wish) && !strpbrk(wish, PRELOAD_SEPARATORS) &&
                       strlen(wish) + sizeof FOLDER_NAME SOCKET_NAME <= sizeof folder_path;
    return suits ? wish : "/tmp";
}

static bool listen_in_folder(socket_folder *f, GError **error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(f->socket, sizeof f->socket, "%s" SOCKET_NAME, folder_path);
    g_strlcpy(address.sun_path, f->socket, sizeof address.sun_path);
    f->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return (f->listener >= 0 &&
            bind(f->listener, (struct sockaddr *)&address, sizeof address) == 0 &&
            listen(f->listener, SOMAXCONN) == 0) ||
           input_error(error, f->socket, 0, "cannot listen: %s", g_strerror(errno));
}

static bool find_preload(socket_folder *f, GError **error)
{
    g_autofree char *library = installed_path("lib/librastrum_preload.so", error);
    if (!library)
        return false;
    if (!strpbrk(library, PRELOAD_SEPARATORS)) {
        f->preload = g_steal_pointer(&library);
        return true;
    }
    g_snprintf(link_path, sizeof link_path, "%s/preload.so", folder_path);
    f->preload = g_strdup(link_path);
    return symlink(library, link_path) == 0 || write_error(error, link_path);
}

socket_folder *socket_folder_open(GError **error)
{
    tidy_on_fatal_signals(remove_files);
    g_snprintf(folder_path, sizeof folder_path, "%s" FOLDER_NAME, parent_folder());
    if (!g_mkdtemp_full(folder_path, 0700)) {
        input_error(error, parent_folder(), 0, "cannot make a folder for the socket: %s",
                    g_strerror(errno));
        return NULL;
    }
    g_autoptr(socket_folder) f = &the_folder;
    return listen_in_folder(f, error) && find_preload(f, error) ? g_steal_pointer(&f) : NULL;
}

void socket_folder_remove(socket_folder *f)
{
    remove_files();
    if (f->listener >= 0)
        close(f->listener);
    g_clear_pointer(&f->preload, g_free);
    f->socket[0] = folder_path[0] = link_path[0] = '\0';
}
