#include "sim/cosim/junit.h"

#include "sim/util/text.h"

/* XML has no way to write control characters, U+FFFE or U+FFFF. */
static char *xml_text(const char *text)
{
    g_autofree char *printable = printable_text(text, true);
    g_autoptr(GString) legal = g_string_new(printable);
    g_string_replace(legal, "\xef\xbf\xbe", "\\xef\\xbf\\xbe", 0);
    g_string_replace(legal, "\xef\xbf\xbf", "\\xef\\xbf\\xbf", 0);
    return g_markup_escape_text(legal->str, -1);
}

static void write_outcome(FILE *file, const junit_case *result)
{
    g_autofree char *report = xml_text(result->report);
    if (result->verdict == JUNIT_PASSED) {
        fprintf(file, "      <system-out>%s</system-out>\n", report);
        return;
    }
    const char *element = result->verdict == JUNIT_FAILED ? "failure" : "error";
    g_autofree char *message = xml_text(result->message);
    fprintf(file, "      <%s message=\"%.*s\">%s%s\n</%s>\n", element, (int)strcspn(message, "\n"),
            message, report, message, element);
}

static bool write_suite(FILE *file, void *context)
{
    const junit_case *result = context;
    g_autofree char *class_name = xml_text(result->class_name);
    g_autofree char *name = xml_text(result->name);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuites>\n"
            "  <testsuite name=\"rastrum cosim\" tests=\"1\" failures=\"%d\" errors=\"%d\" "
            "skipped=\"0\" time=\"%.3f\">\n"
            "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n",
            result->verdict == JUNIT_FAILED, result->verdict == JUNIT_ERROR, result->seconds,
            class_name, name, result->seconds);
    write_outcome(file, result);
    fputs("    </testcase>\n  </testsuite>\n</testsuites>\n", file);
    return true;
}

bool junit_write(staged_file *file, const junit_case *result, GError **error)
{
    return staged_file_write(file, write_suite, (void *)result, error) &&
           staged_file_commit(file, error);
}
