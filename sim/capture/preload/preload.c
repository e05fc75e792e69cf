/* Preloaded into a captured program, to lead Mesa to the capture's socket.
 *
 * Before 23.1, virpipe connects to one fixed path, where any user could listen. So this library
 * both chooses that driver and redirects it: a process that has not loaded it does neither. */
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const char fixed_path[] = "/tmp/.virgl_test";

/* Allocators call getenv while dlsym cannot work yet. */
static char *look_up(const char *name)
{
    const size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

char *getenv(const char *name)
{
    static char driver[] = "virpipe";
    char *value = look_up(name);
    return !value && strcmp(name, "GALLIUM_DRIVER") == 0 ? driver : value;
}

static int is_fixed_path(const struct sockaddr_un *address, socklen_t length)
{
    return address && length >= offsetof(struct sockaddr_un, sun_path) + sizeof fixed_path &&
           address->sun_family == AF_UNIX && strcmp(address->sun_path, fixed_path) == 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int connect(int fd, __CONST_SOCKADDR_ARG address, socklen_t length)
{
    int (*next)(int, const void *, socklen_t) = dlsym(RTLD_NEXT, "connect");
    if (!is_fixed_path(address.__sockaddr_un__, length))
        return next(fd, address.__sockaddr__, length);
    struct sockaddr_un ours = {.sun_family = AF_UNIX};
    const char *path = look_up("VTEST_SOCKET_NAME");
    if (!path || strlen(path) >= sizeof ours.sun_path) {
        errno = ENOENT;
        return -1;
    }
    memcpy(ours.sun_path, path, strlen(path));
    return next(fd, &ours, sizeof ours);
}
