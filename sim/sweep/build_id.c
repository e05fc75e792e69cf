#include "sim/sweep/build_id.h"

#include <link.h>
#include <string.h>
#include <zlib.h>

#define LIBRARY_NAME "librastrum_pipeline.so"

/* zlib's sums, since a digest of these megabytes would outlast a small sweep. */
static bool add_file(GChecksum *sum, const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &cause);
    if (!file)
        return input_error(error, NULL, 0, "cannot tell this build: %s", cause->message);
    const Bytef *bytes = (const Bytef *)g_mapped_file_get_contents(file);
    const size_t size = g_mapped_file_get_length(file);
    const uint64_t facts[] = {size, crc32_z(0, bytes, size), adler32_z(1, bytes, size)};
    g_checksum_update(sum, (const guchar *)facts, sizeof facts);
    return true;
}

static int find_library_folder(struct dl_phdr_info *object, size_t size, void *folder)
{
    (void)size;
    const char *path = object->dlpi_name;
    if (!g_str_has_suffix(path, "/" LIBRARY_NAME))
        return false;
    const char *variant = g_strrstr(path, "/glibc-hwcaps/");
    *(char **)folder = variant ? g_strndup(path, variant - path) : g_path_get_dirname(path);
    return true;
}

static bool add_library(GChecksum *sum, const char *folder, GError **error)
{
    static const char *const variants[] = {".", "glibc-hwcaps/x86-64-v2", "glibc-hwcaps/x86-64-v3",
                                           "glibc-hwcaps/x86-64-v4"};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        g_autofree char *path = g_build_filename(folder, variants[i], LIBRARY_NAME, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS) && !add_file(sum, path, error))
            return false;
    }
    return true;
}

bool add_build_id(GChecksum *sum, GError **error)
{
    g_autofree char *folder = NULL;
    dl_iterate_phdr(find_library_folder, (void *)&folder);
    return add_file(sum, "/proc/self/exe", error) && (!folder || add_library(sum, folder, error));
}
