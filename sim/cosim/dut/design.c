#include "sim/cosim/dut/design.h"

#include <stdio.h>
#include <unistd.h>

#include "rtl_model/model_library.h"
#include "sim/cosim/cache_folder.h"
#include "sim/cosim/snapshot.h"
#include "sim/util/file.h"

#define FLAGS                                                                     \
    "--x-assign unique -Wno-BLKANDNBLK -Wno-SYMRSVDWORD --trace --trace-structs " \
    "--no-trace-params --trace-max-width 4096"
#define DEFINES_FILE "defines_of_the_port_map.sv"

char *dut_path_named(const yaml_node *node)
{
    g_autofree char *folder = g_path_get_dirname(node->file);
    return g_path_is_absolute(node->text) || g_str_equal(folder, ".")
               ? g_strdup(node->text)
               : g_build_filename(folder, node->text, NULL);
}

char *dut_design_message(const dut_design *d, const char *message)
{
    GString *text = g_string_new(message);
    for (guint i = 0; i < d->links->len; i += 2)
        g_string_replace(text, d->links->pdata[i], d->links->pdata[i + 1], 0);
    return g_string_free(text, false);
}

/* Verilator would expand a $ in a path, and misread quotes, so it is shown only links. */
static bool add_link(dut_design *d, const char *path, bool is_folder, GString *arguments,
                     GError **error)
{
    g_autofree char *extension = file_extension(path);
    const bool is_verilog = !is_folder && g_str_equal(extension, "v");
    char *name = g_strdup_printf("rastrum_%u_%s", d->links->len / 2,
                                 is_folder    ? "folder"
                                 : is_verilog ? "source.v"
                                              : "source.sv");
    g_ptr_array_add(d->links, name);
    g_ptr_array_add(d->links, g_strdup(path));
    g_string_append_printf(arguments, "%s%s\n", is_folder ? "-I" : "", name);
    g_autofree char *link = g_build_filename(d->shop.path, name, NULL);
    g_autofree char *target = realpath(path, NULL);
    return (target && symlink(target, link) == 0) || write_error(error, link);
}

/* One name will do for a list of one. */
static const yaml_node *items_of(const yaml_node *node, uint32_t *count)
{
    *count = !node || node->kind == NODE_EMPTY ? 0 : node->kind == NODE_LIST ? node->count : 1;
    return node && node->kind == NODE_LIST ? node->items : node;
}

static bool link_paths(dut_design *d, const yaml_node *node, bool are_folders, GString *arguments,
                       GError **error)
{
    uint32_t count;
    const yaml_node *items = items_of(node, &count);
    for (const yaml_node *item = items; item && item < items + count; item++) {
        if (item->kind != NODE_SCALAR)
            return yaml_expected(error, item, "a path");
        g_autofree char *path = dut_path_named(item);
        g_autofree char *beside = g_path_get_dirname(path);
        g_autoptr(GError) cause = NULL;
        if (are_folders && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return yaml_error(error, item, "%s: no such folder", path);
        if (!are_folders && !file_check_exists(path, &cause))
            return yaml_error(error, item, "%s", cause->message);
        if ((!are_folders && !add_link(d, path, false, arguments, error)) ||
            !add_link(d, are_folders ? path : beside, true, arguments, error))
            return false;
    }
    return true;
}

static bool is_identifier(const char *text)
{
    return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_$]*\\z", text, G_REGEX_RAW, 0);
}

static bool check_setting(const yaml_node *item, const char *name, GError **error)
{
    if (item->kind > NODE_SCALAR || strpbrk(item->text, "\r\n"))
        return yaml_expected(error, item, "a value on one line");
    return is_identifier(name) || yaml_error(error, item, "'%s' is no name in Verilog", name);
}

/* {NAME: VALUE, NAME: }, or [NAME=VALUE, NAME] */
static bool write_defines(const dut_design *d, const yaml_node *node, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    const bool has_keys = node && node->kind == NODE_MAPPING;
    uint32_t count = has_keys ? node->count : 0;
    const yaml_node *items = has_keys ? node->items : items_of(node, &count);
    for (const yaml_node *item = items; item && item < items + count; item++) {
        const char *value = item->kind == NODE_SCALAR ? item->text : "";
        g_autofree char *name =
            has_keys ? g_strdup(item->key) : g_strndup(value, strcspn(value, "="));
        if (!check_setting(item, name, error))
            return false;
        if (!has_keys)
            value += strlen(name) + (value[strlen(name)] == '=');
        g_string_append_printf(text, "`define %s %s\n\n", name, value);
    }
    return workshop_write(&d->shop, DEFINES_FILE, text->str, error);
}

static char *verilog_value(const char *text)
{
    if (g_str_equal(text, "true") || g_str_equal(text, "false"))
        return g_strdup(*text == 't' ? "1" : "0");
    if (g_str_has_prefix(text, "0x"))
        return g_strdup_printf("%zu'h%s", MAX(32, 4 * strlen(text + 2)), text + 2);
    const bool is_number =
        g_regex_match_simple("^([-+]?[0-9][0-9_.]*(e[-+]?[0-9]+)?|[0-9]*'s?[bodh][0-9a-f_]+)$",
                             text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    return is_number ? g_strdup(text) : g_strdup_printf("\"%s\"", text);
}

static bool add_parameters(const yaml_node *node, GString *arguments, GError **error)
{
    if (!node || node->kind == NODE_EMPTY)
        return true;
    if (node->kind != NODE_MAPPING)
        return yaml_expected(error, node, "a mapping such as {WIDTH: 16}");
    for (const yaml_node *item = node->items; item < node->items + node->count; item++) {
        if (!check_setting(item, item->key, error))
            return false;
        if (item->kind == NODE_EMPTY || strpbrk(item->text, "\"\\") || strstr(item->text, "/*") ||
            strstr(item->text, "//"))
            return yaml_expected(error, item, "a number, or text without \", \\, // or /*");
        g_autofree char *value = verilog_value(item->text);
        g_autofree char *argument = g_strdup_printf("-G%s=%s", item->key, value);
        append_verilator_argument(arguments, argument);
    }
    return true;
}

static bool list_arguments(dut_design *d, const yaml_node *root, GString *arguments, GError **error)
{
    g_string_printf(arguments, "--top-module %s\n" DEFINES_FILE "\n", d->top);
    return write_defines(d, yaml_get(root, "defines"), error) &&
           add_parameters(yaml_get(root, "parameters"), arguments, error) &&
           link_paths(d, yaml_get(root, "include"), true, arguments, error) &&
           link_paths(d, yaml_get(root, "sources"), false, arguments, error);
}

/* A .v file may hold SystemVerilog, or use its keywords as names, such as `inside`. */
static bool verilate(const dut_design *d, GString *arguments, GError **error)
{
    g_autoptr(GError) first = NULL;
    g_autoptr(GError) second = NULL;
    if (!workshop_write(&d->shop, "sources.f", arguments->str, error))
        return false;
    if (workshop_verilate(&d->shop, &first))
        return true;
    g_string_prepend(arguments, "+1364-2005ext+v\n");
    if (workshop_write(&d->shop, "sources.f", arguments->str, &second) &&
        workshop_verilate(&d->shop, &second))
        return true;
    if (g_str_equal(first->message, second->message))
        g_propagate_error(error, g_steal_pointer(&first));
    else
        g_set_error(error, first->domain, first->code, "%s\nWith .v files read as Verilog 2005, %s",
                    first->message, second->message);
    return false;
}

/* Leads the error to the line of the map that caused it. */
static void explain(const dut_design *d, const yaml_node *root, GError **error)
{
    g_autoptr(GError) cause = g_steal_pointer(error);
    g_autofree char *message = dut_design_message(d, cause->message);
    const char *key = strstr(message, "--top-module")            ? "top"
                      : strstr(message, "from the command line") ? "parameters"
                                                                 : "sources";
    yaml_error(error, yaml_get(root, yaml_get(root, key) ? key : "sources"), "%s", message);
    (*error)->domain = cause->domain;
}

static bool read_translation(dut_design *d, GError **error)
{
    g_autofree char *objects = g_build_filename(d->shop.path, "objects", NULL);
    g_autoptr(GPtrArray) files = snapshot_take(objects, error);
    for (guint i = files ? files->len : 0; i--;) {
        const snapshot_file *file = files->pdata[i];
        if (g_str_equal(file->name, "Vbench.h")) {
            g_autofree char *header =
                g_strndup(g_bytes_get_data(file->contents, NULL), g_bytes_get_size(file->contents));
            d->ports = dut_ports_parse(header);
        } else if (g_str_has_prefix(file->name, "Vbench__ver")) { /* it has times */
            g_ptr_array_remove_index(files, i);
        }
    }
    if (files)
        snapshot_hash(files, d->shop.sum);
    return files && (d->ports || input_error(error, NULL, 0, "Verilator wrote no model"));
}

static bool read_top(dut_design *d, const yaml_node *root, GError **error)
{
    const yaml_node *top = yaml_get(root, "top");
    uint32_t sources;
    items_of(yaml_get(root, "sources"), &sources);
    if (!top || !sources)
        return yaml_error(error, root, "a port map needs the key '%s'", top ? "sources" : "top");
    return yaml_text(top, &d->top, error) &&
           (is_identifier(d->top) || yaml_expected(error, top, "a module's name"));
}

dut_design *dut_design_translate(const yaml_node *root, GError **error)
{
    g_autoptr(dut_design) d = g_new(dut_design, 1);
    *d = (dut_design){.folder = g_path_get_dirname(root->file),
                      .lock = -1,
                      .links = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GString) arguments = g_string_new(NULL);
    g_autofree char *name = g_uuid_string_random();
    if (!read_top(d, root, error) || !workshop_plan(&d->shop, FLAGS, "ports", error) ||
        (d->lock = cache_lock(d->shop.cache, name, error)) < 0 ||
        !workshop_open(&d->shop, name, error) || !list_arguments(d, root, arguments, error))
        return NULL;
    if (!verilate(d, arguments, error)) {
        explain(d, root, error);
        return NULL;
    }
    return read_translation(d, error) ? g_steal_pointer(&d) : NULL;
}

static bool build(void *context, GError **error)
{
    const dut_design *d = context;
    fprintf(stderr, "Building %s with Verilator; later runs will reuse it\n", d->top);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < d->ports->len; i++)
        g_string_append_printf(list, "PORT(%s)\n", dut_port_at(d->ports, i)->member);
    return workshop_write(&d->shop, "objects/ports.inc", list->str, error) &&
           workshop_compile(&d->shop, error);
}

static void leave_workshop(dut_design *d)
{
    workshop_close(&d->shop);
    if (d->lock < 0)
        return;
    close(d->lock);
    d->lock = -1;
    cache_trim(d->shop.cache);
}

bool dut_design_compile(dut_design *d, GError **error)
{
    g_autofree char *library = workshop_library(&d->shop, build, d, error);
    d->bridge = library ? model_library_table(library, error) : NULL;
    leave_workshop(d);
    return d->bridge;
}

void dut_design_free(dut_design *d)
{
    leave_workshop(d);
    workshop_clear(&d->shop);
    g_clear_pointer(&d->ports, g_array_unref);
    g_ptr_array_unref(d->links);
    g_free(d->folder);
    g_free(d);
}
