#include "tests/cli/harness.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static GPtrArray *texts_kept, *trees_kept;

void enter_scratch(void)
{
    texts_kept = g_ptr_array_new_with_free_func(g_free);
    trees_kept = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    scratch = g_dir_make_tmp("rastrum-test-XXXXXX", NULL);
    cr_assert(scratch && chdir(scratch) == 0);
    g_autofree char *build = g_path_get_dirname(RASTRUM_PROGRAM);
    g_autofree char *path = g_strconcat(build, ":", g_getenv("PATH"), NULL);
    g_setenv("PATH", path, true);
    g_setenv("SOURCE_DIR", SOURCE_DIR, true);
    g_setenv("LC_ALL", "C", true);
    write_file("small.yaml", SMALL_SCENE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void leave_scratch(void)
{
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
    g_ptr_array_unref(texts_kept);
    g_ptr_array_unref(trees_kept);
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
    g_ptr_array_add(texts_kept, out);
    g_ptr_array_add(texts_kept, err);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out, err};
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

void write_file(const char *path, const char *text)
{
    cr_assert(g_file_set_contents(path, text, -1, NULL));
}

json_t *read_json(const char *path)
{
    json_error_t error;
    json_t *tree = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    cr_assert(tree, "%s:%d: %s", path, error.line, error.text);
    g_ptr_array_add(trees_kept, tree);
    return tree;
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
