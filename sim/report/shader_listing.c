#include "sim/report/shader_listing.h"

#include <string.h>

#include "pipeline/command/work.h"
#include "pipeline/shader/listing.h"
#include "sim/input/player.h"
#include "sim/util/text.h"

enum { LABEL_WIDTH = 11, DRAWS_NAMED = 6 };

typedef struct {
    resource_id id;
    char *source;
    uint32_t draw_count;
    GString *first_draws;
} shader_use;

typedef struct {
    GTree *shaders;     /* shader_use by id */
    GPtrArray *retired; /* those that the frame used and then destroyed */
    bool in_frame;
    uint32_t wanted_draw, draw_count;
} survey;

static int by_id(const void *a, const void *b, void *unused)
{
    (void)unused;
    return (a > b) - (a < b);
}

static void free_use(void *data)
{
    shader_use *use = data;
    g_free(use->source);
    g_string_free(use->first_draws, true);
    g_free(use);
}

static void add_shader(survey *found, const create_shader_command *create)
{
    shader_use *use = g_new(shader_use, 1);
    *use = (shader_use){create->id, g_strdup(create->text), 0, g_string_new(NULL)};
    g_tree_insert(found->shaders, GUINT_TO_POINTER(create->id), use);
}

static void add_user(survey *found, resource_id id, const char *label)
{
    shader_use *use = g_tree_lookup(found->shaders, GUINT_TO_POINTER(id));
    if (use->draw_count++ >= DRAWS_NAMED)
        return;
    g_autofree char *name = printable_text(label ? label : "unnamed", false);
    g_string_append_printf(use->first_draws, "%s%u (%s)", use->draw_count > 1 ? ", " : "",
                           found->draw_count, name);
}

static void remove_shader(survey *found, resource_id id)
{
    shader_use *use = g_tree_lookup(found->shaders, GUINT_TO_POINTER(id));
    if (!use || !use->draw_count) {
        g_tree_remove(found->shaders, GUINT_TO_POINTER(id));
        return;
    }
    g_tree_steal(found->shaders, GUINT_TO_POINTER(id));
    g_ptr_array_add(found->retired, use);
}

static bool take_command(void *context, const command *c, GError **error)
{
    (void)error;
    survey *found = context;
    if (c->kind == COMMAND_CREATE_SHADER)
        add_shader(found, &c->create_shader);
    if (c->kind == COMMAND_DESTROY)
        remove_shader(found, c->destroy);
    if (c->kind != COMMAND_DRAW || !found->in_frame)
        return true;
    if (found->wanted_draw == EVERY_DRAW || found->wanted_draw == found->draw_count) {
        add_user(found, c->draw.state->vertex_shader, c->draw.label);
        add_user(found, c->draw.state->fragment_shader, c->draw.label);
    }
    found->draw_count++;
    return true;
}

static void print_draws(FILE *out, const shader_use *use)
{
    fprintf(out, "%-*s%s", LABEL_WIDTH, "Draws", use->first_draws->str);
    if (use->draw_count > DRAWS_NAMED)
        fprintf(out, " and %s more", grouped(use->draw_count - DRAWS_NAMED).text);
    fputc('\n', out);
}

/* The label stands before the first row alone. */
static void start_row(FILE *out, const char **label)
{
    fprintf(out, "%-*s", LABEL_WIDTH, *label);
    *label = "";
}

static void print_registers(FILE *out, const register_id registers[4])
{
    for (int c = 0; c < 4; c++) {
        fputs(c ? " " : " {", out);
        if (registers[c] < FIRST_REGISTER)
            fputc(registers[c] == ZERO_REGISTER ? '0' : '_', out);
        else
            fprintf(out, "r%d", registers[c]);
    }
    fputs("}\n", out);
}

static void print_inputs(FILE *out, const shader_program *program)
{
    const char *label = "Inputs";
    for (int i = 0; i < MAX_VERTEX_ELEMENTS; i++) {
        if (!program_reads_input(program, i))
            continue;
        start_row(out, &label);
        fprintf(out, "IN[%d]", i);
        print_registers(out, program->inputs[i]);
    }
}

static void print_varyings(FILE *out, const shader_program *program)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint32_t i = 0; i < program->varying_count; i++) {
        const shader_varying *v = &program->varyings[i];
        if (i == 0 || !semantic_equals(v->semantic, v[-1].semantic))
            g_string_append_printf(list, "%s%s[%u].", i ? ", " : "",
                                   semantic_names[v->semantic.name], v->semantic.index);
        g_string_append_c(list, "xyzw"[v->component]);
    }
    if (list->len)
        print_row(out, LABEL_WIDTH, "Varyings", "%s", list->str);
}

static void print_outputs(FILE *out, const shader_program *program)
{
    const char *label = "Outputs";
    for (uint32_t i = 0; i < program->output_count; i++) {
        const shader_output *o = &program->outputs[i];
        start_row(out, &label);
        fprintf(out, "%s[%u]", semantic_names[o->semantic.name], o->semantic.index);
        print_registers(out, o->registers);
    }
}

static void print_source(FILE *out, const char *source)
{
    g_autofree char *text = g_strchomp(g_strdelimit(g_strdup(source), "\t", ' '));
    fputs("\nSource\n", out);
    for (char *rest = text; rest;) {
        g_autofree char *line = printable_text(g_strchomp(strsep(&rest, "\n")), false);
        fprintf(out, "%s%s\n", *line ? "  " : "", line);
    }
}

static void print_instructions(FILE *out, const shader_program *program)
{
    fputs("\n   PC  Instruction\n", out);
    for (uint32_t pc = 0; pc < program->instruction_count; pc++) {
        char text[MAX_INSTRUCTION_TEXT];
        program_describe_instruction(program, pc, text);
        fprintf(out, "%5u  %s\n", pc, text);
    }
}

static gboolean print_shader(void *id, void *data, void *out)
{
    (void)id;
    const shader_use *use = data;
    if (!use->draw_count)
        return false;
    assembly_error unused; /* the GPU has accepted it */
    shader_program *program = program_assemble(use->source, &unused);
    const uint32_t registers = program->register_count - FIRST_REGISTER;
    fprintf(out, "\nProgram %u: %s shader, %u instruction%s, %u register%s\n", use->id,
            program->stage == SHADER_VERTEX ? "vertex" : "fragment", program->instruction_count,
            plural(program->instruction_count), registers, plural(registers));
    print_draws(out, use);
    print_inputs(out, program);
    print_varyings(out, program);
    print_outputs(out, program);
    print_source(out, use->source);
    print_instructions(out, program);
    program_free(program);
    return false;
}

bool print_shaders(FILE *out, input *in, uint32_t frame, uint32_t draw, GError **error)
{
    g_autoptr(GTree) shaders = g_tree_new_full(by_id, NULL, NULL, free_use);
    g_autoptr(GPtrArray) retired = g_ptr_array_new_with_free_func(free_use);
    survey found = {.shaders = shaders, .retired = retired, .wanted_draw = draw};
    g_auto(player) p = dry_player(in, (command_tap){take_command, &found});
    if (!player_play_until(&p, frame, error))
        return false;
    found.in_frame = true;
    if (!player_play_until(&p, frame + 1, error))
        return false;
    const uint64_t culled = p.culled_draws;

    g_autoptr(GString) draws = g_string_new(NULL);
    g_string_printf(draws, "%s draw%s", grouped(found.draw_count).text, plural(found.draw_count));
    if (culled)
        g_string_append_printf(draws, " (and %s culled, out of view)", grouped(culled).text);
    if (draw != EVERY_DRAW && draw >= found.draw_count)
        return input_error(error, "--draw", 0,
                           "there is no draw %u: frame %u has %s, counted from 0", draw, frame,
                           draws->str);
    fprintf(out, "Frame %u: %s\n", frame, draws->str);
    for (guint i = 0; i < retired->len; i++)
        print_shader(NULL, retired->pdata[i], out);
    g_tree_foreach(shaders, print_shader, out);
    return true;
}
