#include "sim/vectors/vector_files.h"

#include "pipeline/gpu.h"
#include "sim/util/file.h"
#include "sim/vectors/vector_text.h"

#define FIRST_WORDS "// rastrum vectors:"

char *vector_file_name(const link_tap *tap, vector_file_kind kind)
{
    return g_strconcat(tap->name, kind == MASKS_FILE ? ".mask.hex" : ".hex", NULL);
}

bool is_vector_file(const char *path)
{
    return g_str_has_suffix(path, ".hex") && file_start_holds(path, FIRST_WORDS);
}

static void write_line(link_vectors *v, vector_file_kind kind, const uint32_t *words)
{
    char *at = v->line;
    for (uint32_t digit = divide_up(v->tap->layout->bits, 4); digit-- > 0;)
        *at++ = "0123456789abcdef"[words[digit / 8] >> digit % 8 * 4 & 15];
    *at++ = '\n';
    fwrite(v->line, 1, (size_t)(at - v->line), v->files[kind]);
}

static void write_token(void *context, const uint32_t *bits, const uint32_t *mask)
{
    link_vectors *v = context;
    if (++v->tokens <= v->most_tokens) {
        write_line(v, TOKENS_FILE, bits);
        write_line(v, MASKS_FILE, mask);
    } else if (v->gpu) {
        gpu_interrupt(v->gpu);
    } else {
        v->tap->board->clock->pause = true;
    }
}

static bool open_file(link_vectors *v, output *o, vector_file_kind kind, GError **error)
{
    g_autofree char *name = vector_file_name(v->tap, kind);
    g_autofree char *path = output_reserve(o, name);
    v->files[kind] = fopen(path, "we");
    if (!v->files[kind])
        return output_error(o, name, error);
    fprintf(v->files[kind], FIRST_WORDS " %s %s, a line for each token\n",
            kind == MASKS_FILE ? "the bits that count on" : "what passes on", v->tap->name);
    return true;
}

link_vectors *link_vectors_open(link_tap *tap, output *o, const board *b, struct gpu *g,
                                uint64_t most_tokens, GError **error)
{
    link_vectors *v = g_new(link_vectors, 1);
    *v = (link_vectors){.tap = tap,
                        .line = g_malloc(tap->layout->words * 8 + 1),
                        .most_tokens = most_tokens,
                        .gpu = g};
    tap->sink = write_token;
    tap->context = v;
    if (!link_tap_attach(tap, b, error) || !open_file(v, o, TOKENS_FILE, error) ||
        !open_file(v, o, MASKS_FILE, error))
        g_clear_pointer(&v, link_vectors_free);
    return v;
}

void link_vectors_free(link_vectors *v)
{
    for (int kind = 0; kind < FILES_PER_LINK; kind++)
        g_clear_pointer(&v->files[kind], fclose);
    link_tap_detach(v->tap);
    link_tap_free(v->tap);
    g_free(v->line);
    g_free(v);
}

static bool close_file(link_vectors *v, const output *o, vector_file_kind kind, GError **error)
{
    g_autofree char *name = vector_file_name(v->tap, kind);
    const bool written = !ferror(v->files[kind]);
    return (fclose(g_steal_pointer(&v->files[kind])) == 0 && written) ||
           output_error(o, name, error);
}

bool vector_files_finish(const GPtrArray *links, output *o, const char *origin, GError **error)
{
    for (guint i = 0; i < links->len; i++)
        if (!close_file(links->pdata[i], o, TOKENS_FILE, error) ||
            !close_file(links->pdata[i], o, MASKS_FILE, error))
            return false;
    g_autofree char *folder = g_canonicalize_filename(output_folder(o), NULL);
    vector_set set = {links, folder, origin};
    return output_add(o, VECTORS_INCLUDE, print_vectors_include, &set, error) &&
           output_add(o, VECTORS_PACKAGE, print_vectors_package, &set, error);
}
