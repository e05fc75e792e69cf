#include "sim/capture/launch/diagnosis.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>

static const char *elf_obstacle(const char *bytes, size_t length)
{
    ElfW(Ehdr) header;
    if (length < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return NULL;
    memcpy(&header, bytes, sizeof header);
    if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
        return "is built for another word size";
    for (size_t i = 0; i < header.e_phnum; i++) {
        ElfW(Phdr) segment;
        if (header.e_phoff > length || (i + 1) * sizeof segment > length - header.e_phoff)
            return NULL;
        memcpy(&segment, bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (segment.p_type == PT_INTERP)
            return NULL;
    }
    return "is linked statically";
}

/* What keeps the loader from preloading our library, or NULL. */
static const char *preload_obstacle(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return NULL;
    if (status.st_mode & (S_ISUID | S_ISGID))
        return "is setuid or setgid";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    return file ? elf_obstacle(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
                : NULL;
}

static bool is_set(const char *name)
{
    const char *value = g_getenv(name);
    return value && *value;
}

char *likely_causes(const char *program)
{
    const char *obstacle = preload_obstacle(program);
    if (obstacle)
        return g_strdup_printf("  - It %s, so it cannot load the library that leads Mesa here.\n",
                               obstacle);
    const bool has_display = is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
    return g_strconcat(
        has_display ? ""
                    : "  - DISPLAY is not set. If it opens a window, start with 'xvfb-run -a "
                      "rastrum capture'.\n",
        "  - It ended before it used OpenGL, or uses none.\n"
        "  - Its OpenGL is not Mesa's, or that Mesa lacks the virpipe driver (Debian: "
        "libgl1-mesa-dri).\n"
        "  - It set GALLIUM_DRIVER itself, or dropped LD_PRELOAD from its environment.\n",
        NULL);
}
