#include "sim/capture/wire/sampler_arrays.h"

#include <glib.h>
#include <string.h>

#include "sim/capture/wire/wire.h"

#define CHOICE "SAMP[ADDR["

typedef struct {
    uint32_t temporaries, immediates, samplers; /* how many Mesa has declared */
} register_counts;

/* From a line such as "DCL TEMP[3]" or "DCL TEMP[0..3]". */
static void count_registers(const char *line, const char *start, uint32_t *count)
{
    if (!g_str_has_prefix(line, start))
        return;
    char *end;
    uint64_t last = g_ascii_strtoull(line + strlen(start), &end, 10);
    if (g_str_has_prefix(end, ".."))
        last = g_ascii_strtoull(end + 2, NULL, 10);
    *count = MAX(*count, (uint32_t)last + 1);
}

/* The line has "SAMP[ADDR[n].x]" or "SAMP[ADDR[n].x+first]" at `choice`. A new temporary counts the
 * index down, and the sampler at which it reaches 0 is read. */
static void append_choices(GString *out, const char *line, const char *choice, register_counts n)
{
    const char *address = choice + strlen("SAMP["), *dot = strstr(address, "].");
    const char *rest = dot ? strchr(dot + 1, ']') : NULL;
    if (!rest) { /* the assembler will say what is wrong */
        g_string_append_printf(out, "%s\n", line);
        return;
    }
    const int address_length = (int)strcspn(dot + 1, "+]") + (int)(dot + 1 - address);
    g_string_append_printf(out, "MOV TEMP[%u].x, %.*s\n", n.temporaries, address_length, address);
    for (uint64_t sampler = g_ascii_strtoull(address + address_length, NULL, 10);
         sampler < MIN(n.samplers, MAX_TEXTURES); sampler++)
        g_string_append_printf(out,
                               "UIF TEMP[%1$u].x\nELSE\n%3$.*2$sSAMP[%4$u%5$s\nENDIF\n"
                               "UADD TEMP[%1$u].x, TEMP[%1$u].x, IMM[%6$u].x\n",
                               n.temporaries, (int)(choice - line), line, (uint32_t)sampler, rest,
                               n.immediates);
}

char *unroll_sampler_arrays(const char *text)
{
    if (!strstr(text, CHOICE))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GString *out = g_string_new(NULL);
    register_counts counts = {0};
    for (char **line = lines; *line && out->len <= MAX_WIRE_SHADER_BYTES; line++) {
        count_registers(*line, "DCL TEMP[", &counts.temporaries);
        count_registers(*line, "DCL SAMP[", &counts.samplers);
        count_registers(*line, "IMM[", &counts.immediates);
        if (g_str_has_prefix(*line, "  0:"))
            g_string_append_printf(out, "DCL TEMP[%u]\nIMM[%u] INT32 {-1, 0, 0, 0}\n",
                                   counts.temporaries, counts.immediates);
        const char *choice = strstr(*line, CHOICE);
        if (choice)
            append_choices(out, *line, choice, counts);
        else
            g_string_append_printf(out, "%s\n", *line);
    }
    return g_string_free(out, out->len > MAX_WIRE_SHADER_BYTES);
}
