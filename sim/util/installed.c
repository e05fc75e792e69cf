#include "sim/util/installed.h"

#include <errno.h>
#include <stdlib.h>

char *installed_path(const char *name, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    if (!program)
        return NULL;
    g_autofree char *beside = g_path_get_dirname(program);
    g_autofree char *path = g_canonicalize_filename(name, beside);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        input_error(error, path, 0, "%s; rastrum needs its folders lib and share beside it",
                    g_strerror(errno));
    return resolved;
}
