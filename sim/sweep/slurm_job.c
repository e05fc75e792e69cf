#include "sim/sweep/slurm_job.h"

#include <glib/gstdio.h>

#include "sim/cli/commands.h"
#include "sim/report/output.h"
#include "sim/sweep/folder.h"
#include "sim/sweep/workers.h"
#include "sim/util/file.h"
#include "sim/util/shell.h"

static void append_field(GString *line, const char *text)
{
    g_string_append_c(line, ' ');
    g_string_append_uri_escaped(line, text, "=/,:", false);
}

static bool write_task(const char *job, const GPtrArray *points, uint32_t task, uint32_t tasks,
                       GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = task; i < points->len; i += tasks) {
        const point *p = points->pdata[i];
        g_string_append(lines, p->id);
        append_field(lines, p->path ? p->path : "");
        for (char **word = p->words; *word; word++)
            append_field(lines, *word);
        g_string_append_c(lines, '\n');
    }
    g_autofree char *name = g_strdup_printf("%u.points", task);
    return replace_file_in(job, name, lines->str, error);
}

static bool write_script(const sweep *s, const char *job, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) script = g_string_new("#!/bin/bash\ncd");
    append_shell_path(script, here);
    g_string_append(script, " &&\nexec");
    append_shell_path(script, program);
    g_string_append(script, " sweep -o");
    append_shell_path(script, s->folder);
    g_string_append(script, " --slurm-task");
    append_shell_path(script, job);
    g_string_append_c(script, '\n');
    return replace_file_in(job, "job.sh", script->str, error);
}

char *job_write(const sweep *s, const GPtrArray *points, uint32_t tasks, GError **error)
{
    g_autofree char *folder = realpath(s->folder, NULL);
    g_autofree char *jobs = g_build_filename(folder ? folder : s->folder, "slurm", NULL);
    g_autofree char *job = g_build_filename(jobs, "XXXXXX", NULL);
    bool written = (g_mkdir_with_parents(jobs, 0777) == 0 && g_mkdtemp_full(job, 0777)) ||
                   write_error(error, jobs);
    for (uint32_t task = 0; written && task < tasks; task++)
        written = write_task(job, points, task, tasks, error);
    return written && write_script(s, job, error) ? g_steal_pointer(&job) : NULL;
}

char *job_read_error(const char *job, const point *p)
{
    g_autofree char *path = g_strconcat(job, "/", p->id, ".error", NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
}

static GStrv fields_of(const char *line)
{
    GStrv fields = g_strsplit(line, " ", -1);
    for (char **field = fields; *field; field++) {
        g_autofree char *escaped = *field;
        char *plain = g_uri_unescape_string(escaped, NULL);
        *field = plain ? plain : g_steal_pointer(&escaped);
    }
    return fields;
}

/* The task works the id out anew, so no result is filed under contents that did not give it. */
static point *add_line(sweep *s, char **fields, GError **error)
{
    options run;
    point *p = parse_point(*fields[1] ? fields[1] : NULL, fields + 2, &run, error)
                   ? sweep_add(s, &run, error)
                   : NULL;
    if (!p || g_str_equal(p->id, fields[0]))
        return p;
    input_error(error, NULL, 0,
                "the input, the coefficients or the program changed after the job was submitted");
    return NULL;
}

static void record_error(const char *job, const char *id, const char *message)
{
    g_autofree char *name = g_strconcat(id, ".error", NULL);
    replace_file_in(job, name, message, NULL);
    fprintf(stderr, "%s: %s\n", id, message);
}

static bool run_line(sweep *s, const char *job, char **fields)
{
    g_autoptr(GError) refusal = NULL;
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    point *p = add_line(s, fields, &refusal);
    if (p) {
        g_ptr_array_add(one, p);
        run_locally(s, one, 1, false);
    }
    const char *failure = p ? p->error : refusal->message;
    if (failure)
        record_error(job, fields[0], failure);
    return !failure;
}

bool job_run_task(sweep *s, const char *job, GError **error)
{
    const char *task = g_getenv("SLURM_ARRAY_TASK_ID");
    if (!task)
        return input_error(error, "--slurm-task", 0, "is for the jobs that --slurm submits");
    g_autofree char *path = g_strconcat(job, "/", task, ".points", NULL);
    g_autoptr(GBytes) file = file_read(path, error);
    if (!file || !folder_open(s, error))
        return false;
    g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(file, NULL), "\n", -1);
    bool all_ran = true;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = fields_of(*line);
        if (g_strv_length(fields) >= 2)
            all_ran &= run_line(s, job, fields);
    }
    if (!all_ran)
        g_set_error_literal(error, CHECK_ERROR, 0, "a point of this task failed");
    return all_ran;
}
