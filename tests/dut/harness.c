#include "tests/dut/harness.h"

void enter_dut_scratch(void)
{
    enter_cosim_scratch();
    succeed("cp -r \"$SOURCE_DIR\"/rtl_model/examples \"$SOURCE_DIR\"/tests/dut/designs/* .");
}

const char *text_of(const char *path)
{
    char *text = NULL;
    cr_assert(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return scratch_keep(text, g_free);
}

void edit_with(const char *path, const char *const *pairs)
{
    g_autoptr(GString) text = g_string_new(text_of(path));
    for (; *pairs; pairs += 2)
        cr_assert(g_string_replace(text, pairs[0], pairs[1], 1), "no \"%s\" in %s", pairs[0], path);
    scratch_write_text(path, text->str);
}

void append_to(const char *path, const char *text)
{
    scratch_write_text(path, scratch_format("%s%s\n", text_of(path), text));
}

const char *dut(int status, const char *arguments)
{
    const char *report =
        exits_with(status, scratch_format("rastrum cosim --dut %s 2>&1", arguments));
    cr_expect_eq(strstr(report, "\nPassed: ") != NULL, status == 0, "%s", report);
    return report;
}
