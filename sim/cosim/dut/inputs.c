#include "sim/cosim/dut/inputs.h"

#include "sim/cli/open_input.h"
#include "sim/cosim/dut/scene_triangles.h"
#include "sim/cosim/dut/triangle_file.h"
#include "sim/trace/reader.h"
#include "sim/util/file.h"
#include "sim/util/text.h"

static bool read_map(dut_inputs *in, const options *given, FILE *out, GError **error)
{
    in->file = yaml_load(given->cosim.dut, error);
    const yaml_node *root = in->file ? yaml_root(in->file) : NULL;
    if (!root || !dut_map_check_keys(root, error) ||
        !(in->design = dut_design_translate(root, error)) ||
        !dut_map_read(&in->map, root, in->design->ports, error))
        return false;
    if (in->map.unmapped->len)
        fprintf(out, "These inputs are not in the map, and are held at 0: %s\n",
                in->map.unmapped->str);
    if (in->map.unchecked->len)
        fprintf(out, "These ports are not in the map, and are not checked: %s\n",
                in->map.unchecked->str);
    return true;
}

static bool is_triangle_file(const char *path)
{
    g_autofree char *extension = path ? file_extension(path) : NULL;
    return !g_strcmp0(extension, TRIANGLE_FILE_EXTENSION);
}

static bool open_baseline(dut_inputs *in, const options *given, GError **error)
{
    const yaml_node *node = in->map.baseline;
    if (!node)
        return !given->cosim.pin ||
               input_error(error, given->cosim.dut, 0,
                           "--pin needs a key such as baseline: pinned." TRIANGLE_FILE_EXTENSION);
    g_autofree char *path = dut_path_named(node);
    if (!is_triangle_file(path))
        return yaml_expected(error, node, "a name that ends in ." TRIANGLE_FILE_EXTENSION);
    if (given->cosim.pin) {
        in->baseline = dut_stimulus_listed(NULL);
        in->baseline.spans = g_array_new(false, false, sizeof(pixel_span));
        return (in->new_baseline = staged_file_open(path, error));
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return yaml_error(error, node, "%s does not exist; write it with --pin", path);
    return triangle_file_read(path, &in->map, &in->baseline, error) &&
           (in->baseline.spans ||
            yaml_error(error, node, "%s pins no pixels; write it with --pin", path));
}

/* A scene is drawn at the map's size, unless --size says otherwise. */
static bool gather_scene(dut_inputs *in, const options *given, FILE *out, GError **error)
{
    options sized = *given;
    if (!sized.extent.width && !is_rtrace(sized.input)) {
        sized.extent.width = in->map.size[0];
        sized.extent.height = in->map.size[1];
    }
    g_autoptr(input) source = open_input(&sized, error);
    scene_changes changes = {0};
    if (!source || !scene_triangles(source, &sized.config, &in->map, sized.cosim.seed,
                                    &in->stimulus, &changes, error))
        return false;
    if (changes.moved)
        fprintf(out, "Triangles with a vertex moved onto the screen: %s\n",
                grouped(changes.moved).text);
    if (changes.left_out)
        fprintf(out, "Triangles left out, as beyond the map's limits: %s\n",
                grouped(changes.left_out).text);
    return true;
}

static bool open_stimulus_of(dut_inputs *in, const options *given, FILE *out, GError **error)
{
    in->has_own_timing = is_triangle_file(given->input);
    in->stimulus.count = given->cosim.random;
    const bool opened =
        !given->input ||
        (in->has_own_timing
             ? refuse_both(scene_option_given(given), "a file of triangles", error) &&
                   triangle_file_read(given->input, &in->map, &in->stimulus, error)
             : gather_scene(in, given, out, error));
    in->stimulus.seed = given->cosim.seed;
    return opened;
}

bool dut_inputs_open(dut_inputs *in, const options *given, FILE *out, GError **error)
{
    return read_map(in, given, out, error) && open_baseline(in, given, error) &&
           open_stimulus_of(in, given, out, error);
}

void dut_inputs_clear(dut_inputs *in)
{
    staged_file_free(in->new_baseline);
    dut_stimulus_clear(&in->baseline);
    dut_stimulus_clear(&in->stimulus);
    dut_map_clear(&in->map);
    g_clear_pointer(&in->design, dut_design_free);
    yaml_file_free(in->file);
}
