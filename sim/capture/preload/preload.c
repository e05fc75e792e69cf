/* Preloaded into a captured program, to lead Mesa to the capture's socket.
 *
 * Before 23.1, virpipe connects to one fixed path, where any user could listen. So this library
 * both chooses that driver and redirects it: a process that has not loaded it does neither.
 *
 * It also mends two faults in how Mesa uses the socket. Other descriptors are left alone. */
#undef _FORTIFY_SOURCE /* it would define read */
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */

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

static int leads_to_capture(int fd)
{
    const int cause = errno;
    struct sockaddr_un peer = {0};
    const char *path = look_up("VTEST_SOCKET_NAME");
    const int leads = path && getpeername(fd, &peer, &(socklen_t){sizeof peer}) == 0 &&
                      peer.sun_family == AF_UNIX &&
                      strncmp(peer.sun_path, path, sizeof peer.sun_path) == 0;
    errno = cause;
    return leads;
}

static ssize_t (*next_read)(int, void *, size_t);
static ssize_t (*next_write)(int, const void *, size_t);

/* At once, since a signal handler may be the first to call; or sooner, if another library is. */
__attribute__((constructor)) static void find_next_functions(void)
{
    next_read = dlsym(RTLD_NEXT, "read");
    next_write = dlsym(RTLD_NEXT, "write");
}

/* Mesa aborts if a signal interrupts its wait for a reply, and a simulated GPU keeps it waiting. */
ssize_t read(int fd, void *data, size_t count)
{
    if (!next_read)
        find_next_functions();
    ssize_t done;
    do
        done = next_read(fd, data, count);
    while (done < 0 && errno == EINTR && leads_to_capture(fd));
    return done;
}

/* Mesa uploads whole rows even where the last ends past its memory, and ignores a failed write. So
 * after a fault it goes a page at a time, with zeros for those that cannot be read. */
ssize_t write(int fd, const void *data, size_t count)
{
    static const char zeros[4096];
    if (!next_write)
        find_next_functions();
    for (;;) {
        const ssize_t done = next_write(fd, data, count);
        if (done >= 0 || (errno != EINTR && errno != EFAULT) || !leads_to_capture(fd))
            return done;
        const size_t rest_of_page = sizeof zeros - (uintptr_t)data % sizeof zeros;
        if (errno == EFAULT && count <= rest_of_page)
            data = zeros;
        else if (errno == EFAULT)
            count = rest_of_page;
    }
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
