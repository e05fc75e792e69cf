/* The README's commands, as they are written there. */
#include "tests/cosim/faults.h"

COSIM_SUITE(readme);

/* One triangle, in a buffer of nine floats. */
#define GLTF                                                                                    \
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"         \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"                            \
    "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3',"        \
    "'min': [-1, -1, 0], 'max': [1, 1, 0]}], 'bufferViews': [{'buffer': 0, 'byteLength': 36}]," \
    "'buffers': [{'uri': 'helmet.bin', 'byteLength': 36}]}"

/* The folders of a clone, and stand-ins for the reader's own model and program. */
static void furnish_folder(void)
{
    const float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    g_autofree char *gltf = g_strdelimit(g_strdup(GLTF), "'", '"');
    scratch_write_text("helmet.gltf", gltf);
    scratch_write("helmet.bin", corners, sizeof corners);
    scratch_write_text("game",
                       "#!/bin/sh\nfor i in 1 2 3 4 5 6 7; do build/programs/mirror; done\n");
    succeed("chmod +x game && ln -s \"$SOURCE_DIR\"/{docs,rtl_model,scripts,traces} . && "
            "ln -s \"$(dirname \"$(which rastrum)\")\" build");
}

Test(readme, its_commands_work)
{
    furnish_folder();
    g_auto(GStrv) lines =
        g_strsplit(succeed("sed -n '/^```sh/,/^```$/p' \"$SOURCE_DIR/README.md\" | "
                           "sed -e :a -e '/\\\\$/{N; s/\\\\\\n//; ba}'"),
                   "\n", 0);
    size_t commands = 0;
    for (char **line = lines; *line; line++)
        if (g_regex_match_simple("^(xvfb-run -a )?(build/)?rastrum ", *line, 0, 0)) {
            exits_with(0, *line);
            commands++;
        } else if (g_str_has_prefix(*line, "scripts/")) { /* they install, build and run this */
            succeed(scratch_format("test -x %.*s", (int)strcspn(*line, " "), *line));
        }
    cr_expect_gt(commands, 0);
}

Test(readme, its_links_lead_to_files)
{
    succeed("cd \"$SOURCE_DIR\" && grep -oP '\\]\\(\\K[^):#]+(?=[)#])' README.md | xargs ls");
}
