#include "tests/cli/harness.h"

#include <string.h>
#include <sys/wait.h>

void enter_cli_scratch(void)
{
    scratch_enter();
    g_autofree char *build = g_path_get_dirname(RASTRUM_PROGRAM);
    g_autofree char *path = g_strconcat(build, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    g_setenv("SOURCE_DIR", SOURCE_DIR, true);
    g_setenv("LC_ALL", "C", true);
    scratch_write_text("small.yaml", SMALL_SCENE);
}

outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *argv[] = {"bash", "-o", "pipefail", "-c", command, NULL};
    char *out, *err;
    int status;
    cr_assert(
        g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err, &status, NULL));
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     scratch_keep(out, g_free), scratch_keep(err, g_free)};
}

const char *succeed(const char *command)
{
    const outcome result = shell("%s", command);
    cr_assert(result.status == 0 && !*result.err, "`%s` gave %d: %s%.2000s", command, result.status,
              result.err, result.out);
    return result.out;
}

void expect_text(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "no \"%s\" in: %s", part, text);
}

void expect_failure_with(int status, const char *command, const char *const *texts)
{
    const outcome result = shell("%s", command);
    cr_expect_eq(result.status, status, "`%s` gave %d: %s", command, result.status, result.err);
    for (; *texts; texts++)
        expect_text(result.err, *texts);
}

json_t *read_json(const char *path)
{
    json_error_t error;
    json_t *tree = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    cr_assert(tree, "%s:%d: %s", path, error.line, error.text);
    return scratch_keep(tree, (GDestroyNotify)json_decref);
}

json_t *member(const json_t *object, const char *path)
{
    const size_t length = strcspn(path, ".");
    json_t *value = json_object_getn(object, path, length);
    cr_assert(value, "no key %s", path);
    return path[length] ? member(value, path + length + 1) : value;
}

json_int_t number(const json_t *object, const char *path)
{
    const json_t *value = member(object, path);
    cr_assert(json_is_integer(value), "%s is no whole number", path);
    return json_integer_value(value);
}
