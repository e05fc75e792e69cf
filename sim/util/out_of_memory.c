#include "sim/util/out_of_memory.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sim/util/fatal_signals.h"

const char *out_of_memory_text(void)
{
    static char text[80];
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return "out of memory";
    snprintf(text, sizeof text, "out of memory: `ulimit -v` allows %llu MB",
             (unsigned long long)limit.rlim_cur >> 20);
    return text;
}

static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          void *status)
{
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, NULL);
        return;
    }
    fprintf(stderr, "rastrum: %s\n", out_of_memory_text());
    tidy_before_dying();
    _exit(GPOINTER_TO_INT(status));
}

void exit_when_out_of_memory(int status)
{
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error,
                      GINT_TO_POINTER(status));
    json_set_alloc_funcs(g_malloc, g_free);
}
