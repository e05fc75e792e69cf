#include "sim/util/installed.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* In librastrum the program is someone else's, and this code lies somewhere under lib/. */
static char *program_folder(GError **error)
{
    static const char here;
    Dl_info object;
    if (dladdr(&here, &object) && strstr(object.dli_fname, "/librastrum.so")) {
        g_autofree char *library = realpath(object.dli_fname, NULL);
        const char *lib = library ? g_strrstr(library, "/lib/") : NULL;
        if (lib)
            return g_strndup(library, lib - library + 1);
    }
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);
    return program ? g_path_get_dirname(program) : NULL;
}

char *installed_path(const char *name, GError **error)
{
    g_autofree char *beside = program_folder(error);
    if (!beside)
        return NULL;
    g_autofree char *path = g_canonicalize_filename(name, beside);
    char *resolved = realpath(path, NULL);
    if (!resolved)
        input_error(error, path, 0, "%s; rastrum needs its folders lib and share beside it",
                    g_strerror(errno));
    return resolved;
}
