#include "sim/util/file_search.h"

#include <string.h>

struct file_search {
    GHashTable *listings; /* by folder; each maps folded names to the names on disk */
};

file_search *file_search_new(void)
{
    file_search *search = g_new(file_search, 1);
    search->listings =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    return search;
}

void file_search_free(file_search *search)
{
    g_hash_table_unref(search->listings);
    g_free(search);
}

/* The same for names that Windows or macOS take as one. macOS splits accents and Hangul. */
static char *folded(const char *name)
{
    if (!g_utf8_validate(name, -1, NULL))
        return g_ascii_strdown(name, -1);
    g_autofree char *caseless = g_utf8_casefold(name, -1);
    return g_utf8_normalize(caseless, -1, G_NORMALIZE_NFD);
}

/* Of names that fold alike the least wins, so that the order on disk does not matter. */
static GHashTable *list_folder(const char *folder)
{
    GHashTable *listing = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *key = folded(name);
        const char *rival = g_hash_table_lookup(listing, key);
        if (!rival || strcmp(name, rival) < 0)
            g_hash_table_replace(listing, g_steal_pointer(&key), g_strdup(name));
    }
    return listing;
}

static char *find_entry(file_search *search, const char *folder, const char *name)
{
    g_autofree char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&exact);
    if (!g_hash_table_contains(search->listings, folder))
        g_hash_table_insert(search->listings, g_strdup(folder), list_folder(folder));
    g_autofree char *key = folded(name);
    const char *entry = g_hash_table_lookup(g_hash_table_lookup(search->listings, folder), key);
    return entry ? g_build_filename(folder, entry, NULL) : NULL;
}

/* NULL if the steps lead nowhere. */
static char *follow(file_search *search, const char *folder, char **steps)
{
    char *path = g_strdup(folder);
    for (; path && *steps; steps++) {
        g_autofree char *reached = path;
        path = find_entry(search, reached, *steps);
    }
    return path;
}

static char *find(file_search *search, const char *referrer, const char *name, bool drops_folders)
{
    g_autofree char *path = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *folder = g_path_get_dirname(referrer);
    const bool absolute = path[0] == '/' || (g_ascii_isalpha(path[0]) && path[1] == ':');
    g_autofree char *spelled = absolute ? g_strdup(path) : g_build_filename(folder, path, NULL);
    if (strlen(path) >= PATH_MAX || g_file_test(spelled, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&spelled);
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    char *found = follow(search, path[0] == '/' ? "/" : folder, steps);
    for (char **rest = steps; drops_folders && !found && *rest && rest[1];)
        found = follow(search, folder, ++rest);
    return found ? found : g_steal_pointer(&spelled);
}

char *file_search_relative(file_search *search, const char *referrer, const char *name)
{
    return find(search, referrer, name, false);
}

char *file_search_exported(file_search *search, const char *referrer, const char *name,
                           GError **error)
{
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    const char *scheme = g_uri_peek_scheme(slashed);
    const bool is_drive = scheme && strlen(scheme) == 1;
    if (!scheme || is_drive || !g_str_has_prefix(slashed + strlen(scheme), "://"))
        return find(search, referrer, slashed, true);
    if (g_str_equal(scheme, "file"))
        return find(search, referrer, slashed + strlen("file://"), true);
    input_error(error, NULL, 0, "'%s' is not a local file, and %s is never fetched", name, scheme);
    return NULL;
}
