#include "tests/shader/generator.h"

#include <math.h>

#define PICK(...) \
    ((const char *[]){__VA_ARGS__})[random_below(G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

enum { ENOUGH_STEPS = 70 };

typedef struct {
    test_program *program;
    bool across_quads;
    uint32_t temporaries; /* how many this program picks from */
} generator;

static bool one_in(uint32_t n)
{
    return random_below(n) == 0;
}

word random_word(void)
{
    static const float special[] = {0,        -0.0f,     1,        -1,         0.5f,    -2.5f,
                                    1.5f,     0x1p23f,   -0x1p31f, 0x1p31f,    0x1p32f, 1e-40f,
                                    INFINITY, -INFINITY, NAN,      8388607.5f, 3e9f};
    if (one_in(5))
        return (word){special[random_below(G_N_ELEMENTS(special))]};
    if (one_in(5))
        return (word){.i = (int32_t)random_below(9) - 3};
    return (word){random_float(-4, 4)};
}

static test_register plain(test_file file, int index, uint8_t component)
{
    return (test_register){
        .file = file, .index = index, .swizzle = {component, component, component, component}};
}

static test_register random_temporary(const generator *g)
{
    test_register reg = plain(TEMP, (int)random_below(g->temporaries), 0);
    reg.indirect = reg.index >= TEST_ARRAY_FIRST && one_in(2);
    return reg;
}

static test_register random_source(const generator *g)
{
    static const struct {
        test_file file;
        uint32_t count;
    } others[] = {{IN, TEST_INPUTS},
                  {IN, TEST_INPUTS},
                  {CONST, TEST_CONSTANTS},
                  {IMM, TEST_IMMEDIATES},
                  {OUT, TEST_OUTPUTS}};
    test_register reg = random_temporary(g);
    if (one_in(2)) {
        const uint32_t other = random_below(G_N_ELEMENTS(others));
        reg = plain(others[other].file, (int)random_below(others[other].count), 0);
        reg.indirect = reg.file == CONST && one_in(3);
    }
    for (int c = 0; c < 4; c++)
        reg.swizzle[c] = random_below(4);
    reg.negate = one_in(5);
    reg.absolute = one_in(10);
    return reg;
}

static test_step *add_step(generator *g, const char *name, uint32_t source_count)
{
    test_step *step = &g->program->steps[g->program->step_count++];
    *step = (test_step){.name = name, .source_count = source_count};
    for (uint32_t i = 0; i < source_count; i++)
        step->sources[i] = random_source(g);
    return step;
}

static test_step *add_assignment(generator *g, const char *name, uint32_t source_count)
{
    const reference_opcode *op = reference_find(name);
    test_step *step = add_step(g, name, op ? strlen(op->source_types) : source_count);
    step->destination =
        one_in(6) ? plain(OUT, (int)random_below(TEST_OUTPUTS), 0) : random_temporary(g);
    step->mask = 1 + random_below(15);
    step->saturate = one_in(8) && !(op && op->result_type == 'i');
    step->sampler = random_below(2);
    return step;
}

static test_step *add_scalar(generator *g, const char *name, test_register to, uint8_t component)
{
    test_step *step = add_assignment(g, name, 0);
    step->destination = to;
    step->mask = 1 << component;
    step->saturate = false;
    return step;
}

static void add_simple(generator *g)
{
    const bool fragment = g->program->stage == SHADER_FRAGMENT;
    if (one_in(12))
        add_scalar(g, "ARL", plain(ADDR, 0, 0), 0);
    else if (one_in(10))
        add_assignment(g, fragment && !g->across_quads ? "TXL" : PICK("TEX", "TXB", "TXL", "TXP"),
                       1);
    else if (g->across_quads && one_in(5))
        add_assignment(g, PICK("DDX", "DDY"), 1);
    else if (fragment && one_in(60))
        add_step(g, "KILL_IF", 1);
    else if (one_in(3))
        add_assignment(g, reference_opcodes[random_below(reference_opcode_count)].name, 0);
    else
        add_assignment(
            g, PICK("MOV", "MOV", "MOV", "ADD", "ADD", "MUL", "MUL", "MAD", "DP2", "DP3", "DP4"),
            2);
}

static void add_block(generator *g, uint32_t depth, bool in_loop);

static void add_if(generator *g, uint32_t depth, bool in_loop)
{
    const uint8_t component = random_below(4);
    const test_register condition = plain(TEMP, 0, component);
    if (one_in(4)) {
        add_step(g, PICK("IF", "UIF"), 1);
    } else {
        add_scalar(g, "FSLT", condition, component);
        add_step(g, "UIF", 1)->sources[0] = condition;
    }
    add_block(g, depth + 1, in_loop);
    if (one_in(2)) {
        add_step(g, "ELSE", 0);
        add_block(g, depth + 1, in_loop);
    }
    add_step(g, "ENDIF", 0);
}

/* A counter doubles on each turn, and ends the loop once it passes a limit of the lane's own. */
static void add_loop(generator *g, uint32_t depth)
{
    const int index = TEST_ARRAY_FIRST + TEST_ARRAY_LENGTH + (int)depth;
    const test_register count = plain(TEMP, index, 0);
    const test_register limit = plain(TEMP, index, 1);
    add_scalar(g, "MOV", count, 0)->sources[0] = plain(IMM, 0, 0);
    add_scalar(g, "FRC", limit, 1);
    add_step(g, "BGNLOOP", 0);
    memcpy(add_scalar(g, "ADD", count, 0)->sources, (test_register[]){count, count},
           2 * sizeof count);
    memcpy(add_scalar(g, "FSLT", count, 2)->sources, (test_register[]){count, limit},
           2 * sizeof count);
    add_scalar(g, "NOT", count, 2)->sources[0] = plain(TEMP, index, 2);
    add_step(g, "UIF", 1)->sources[0] = plain(TEMP, index, 2);
    add_step(g, "BRK", 0);
    add_step(g, "ENDIF", 0);
    add_block(g, depth + 1, true);
    add_step(g, "ENDLOOP", 0);
}

static void add_block(generator *g, uint32_t depth, bool in_loop)
{
    for (uint32_t n = random_below(depth ? 6 : 30); n && g->program->step_count < ENOUGH_STEPS;
         n--) {
        if (depth == TEST_MAX_DEPTH || !one_in(4))
            add_simple(g);
        else if (one_in(3))
            add_loop(g, depth);
        else
            add_if(g, depth, in_loop);
    }
    if (in_loop && one_in(4))
        add_step(g, PICK("BRK", "CONT"), 0);
    else if (depth && g->program->stage == SHADER_FRAGMENT && one_in(40))
        add_step(g, "KILL", 0);
}

void generate_program(test_program *program, shader_stage stage, bool across_quads)
{
    generator g = {program, across_quads, 1 + random_below(TEST_ARRAY_FIRST + TEST_ARRAY_LENGTH)};
    program->stage = stage;
    program->step_count = 0;
    for (int i = 0; i < 4 * TEST_CONSTANTS; i++)
        program->constants[i / 4][i % 4] = random_word();
    for (int i = 0; i < 4 * TEST_IMMEDIATES; i++)
        program->immediates[i / 4][i % 4] = random_word();
    program->immediates[0][0].f = 0.0625f;
    program->immediates[0][1].f = 1;
    add_block(&g, 0, false);
    test_step *last = add_step(&g, "MOV", 1);
    last->sources[0].file = TEMP;
    last->sources[0].index = (int)random_below(g.temporaries);
    last->sources[0].indirect = false;
    last->destination = plain(OUT, 0, 0);
    last->mask = 15;
    add_step(&g, "END", 0);
}

static void print_register(GString *text, const test_register *reg)
{
    static const char *const files[] = {"IN", "OUT", "TEMP", "ADDR", "CONST", "IMM"};
    g_string_append_printf(text, "%s[%s%d]", files[reg->file], reg->indirect ? "ADDR[0].x+" : "",
                           reg->index);
}

static void print_step(GString *text, const test_step *step)
{
    g_string_append_printf(text, "%s%s ", step->name, step->saturate ? "_SAT" : "");
    if (step->mask) {
        print_register(text, &step->destination);
        g_string_append_c(text, '.');
        for (int c = 0; c < 4; c++)
            g_string_append_len(text, &"xyzw"[c], step -> mask >> c & 1);
    }
    for (uint32_t i = 0; i < step->source_count; i++) {
        const test_register *source = &step->sources[i];
        const char *bar = source->absolute ? "|" : "";
        g_string_append_printf(text, "%s%s%s", step->mask ? ", " : "", source->negate ? "-" : "",
                               bar);
        print_register(text, source);
        g_string_append_c(text, '.');
        for (int c = 0; c < 4; c++)
            g_string_append_c(text, "xyzw"[source->swizzle[c]]);
        g_string_append(text, bar);
    }
    if (step->name[0] == 'T' && !reference_find(step->name))
        g_string_append_printf(text, ", SAMP[%u], %s", step->sampler,
                               step->sampler == SAMPLER_3D ? "3D" : "2D");
    g_string_append_c(text, '\n');
}

char *program_text(const test_program *program)
{
    const bool vertex = program->stage == SHADER_VERTEX;
    const int array_end = TEST_ARRAY_FIRST + TEST_ARRAY_LENGTH;
    GString *text = g_string_new(vertex ? "VERT\n" : "FRAG\n");
    g_string_append_printf(text,
                           "DCL IN[0..%d]%s\nDCL OUT[0..%d], COLOR\nDCL CONST[0..%d]\n"
                           "DCL TEMP[0..%d]\nDCL TEMP[%d..%d], ARRAY(1)\nDCL TEMP[%d..%d]\n"
                           "DCL ADDR[0]\nDCL SAMP[0..1]\n",
                           TEST_INPUTS - 1, vertex ? "" : ", GENERIC[0], PERSPECTIVE",
                           TEST_OUTPUTS - 1, TEST_CONSTANTS - 1, TEST_ARRAY_FIRST - 1,
                           TEST_ARRAY_FIRST, array_end - 1, array_end, TEST_TEMPORARIES - 1);
    for (int i = 0; i < TEST_IMMEDIATES; i++) {
        const word *v = program->immediates[i];
        g_string_append_printf(text, "IMM[%d] UINT32 {%u, %u, %u, %u}\n", i, v[0].u, v[1].u, v[2].u,
                               v[3].u);
    }
    for (uint32_t i = 0; i < program->step_count; i++)
        print_step(text, &program->steps[i]);
    return g_string_free(text, FALSE);
}
