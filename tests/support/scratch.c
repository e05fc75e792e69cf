#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char *folder;
static GHookList kept;

void scratch_enter(void)
{
    folder = g_dir_make_tmp("rastrum-test-XXXXXX", NULL);
    cr_assert(folder && chdir(folder) == 0);
    g_hook_list_init(&kept, sizeof(GHook));
}

static int remove_one(const char *path, G_GNUC_UNUSED const struct stat *status,
                      G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

void scratch_leave(void)
{
    nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&folder, g_free);
    g_hook_list_clear(&kept);
}

void *scratch_keep(void *thing, GDestroyNotify release)
{
    GHook *hook = g_hook_alloc(&kept);
    hook->data = thing;
    hook->destroy = release;
    g_hook_prepend(&kept, hook);
    return thing;
}

const char *scratch_format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    return scratch_keep(text, g_free);
}

const char *scratch_write(const char *path, const void *data, size_t size)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    unlink(path); /* GLib 2.74 does not truncate a file that it writes in place */
    cr_assert(
        g_file_set_contents_full(path, data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

const char *scratch_write_text(const char *path, const char *text)
{
    return scratch_write(path, text, strlen(text));
}
