#include "tests/api/harness.h"

rastrum *model;

void enter_api(void)
{
    enter_cli_scratch();
    g_autofree char *build = g_path_get_dirname(RASTRUM_PROGRAM);
    g_setenv("PKG_CONFIG_PATH", scratch_format("%s/lib/pkgconfig", build), true);
    g_setenv("EXAMPLES", SOURCE_DIR "/rtl_model/examples/testbenches", true);
    model = scratch_keep(rastrum_new(), (GDestroyNotify)rastrum_free);
}

int64_t succeeded(int64_t result, const char *call)
{
    if (result < 0)
        cr_assert_fail("%s: %s", call, rastrum_error(model));
    return result;
}

void expect_refusal(int64_t result, const char *text)
{
    cr_expect_eq(result, -1, "no failure with \"%s\"", text);
    expect_text(rastrum_error(model), text);
}

char **vector_lines(const char *path)
{
    g_autofree char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "no %s", path);
    cr_assert(g_str_has_prefix(text, "//"));
    return scratch_keep(g_strsplit(g_strstrip(strchr(text, '\n')), "\n", -1),
                        (GDestroyNotify)g_strfreev);
}
