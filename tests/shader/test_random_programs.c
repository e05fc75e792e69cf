/* The whole assembler and executor, on random programs at every width. */
#include "tests/shader/generator.h"

enum { PROGRAMS = 600, INPUT_WORDS = 4 * TEST_INPUTS, OUTPUT_WORDS = 4 * TEST_OUTPUTS };

TestSuite(random_programs, .init = seed_random);

/* Four lanes, with the inputs of both stages. */
typedef struct {
    test_lane lanes[4];
    float corners[3][INPUT_WORDS];
    float weight1[4], weight2[4];
} test_quad;

static void fill_quad(test_quad *quad, shader_stage stage)
{
    *quad = (test_quad){0};
    for (int i = 0; i < 3 * INPUT_WORDS; i++)
        quad->corners[i % 3][i / 3] = random_float(-3, 4);
    for (int lane = 0; lane < 4; lane++) {
        const float w1 = quad->weight1[lane] = random_float(-0.5f, 1);
        const float w2 = quad->weight2[lane] = random_float(-0.5f, 1);
        for (int i = 0; i < INPUT_WORDS; i++) {
            const float a0 = quad->corners[0][i], a1 = quad->corners[1][i],
                        a2 = quad->corners[2][i];
            quad->lanes[lane].inputs[i / 4][i % 4] =
                stage == SHADER_VERTEX ? random_word()
                                       : (word){a0 + w1 * (a1 - a0) + w2 * (a2 - a0)};
        }
    }
}

static void load_quad(bench *b, uint32_t q, const test_quad *quad, float *varyings)
{
    for (uint32_t k = 0; k < b->program->varying_count; k++) {
        const shader_varying *varying = &b->program->varyings[k];
        for (int corner = 0; corner < 3; corner++)
            varyings[corner * INPUT_WORDS + k] =
                quad->corners[corner][4 * varying->semantic.index + varying->component];
    }
    b->warp.quads[q].varyings = varyings;
    for (uint32_t lane = 0; lane < 4; lane++) {
        b->warp.weight1[4 * q + lane] = quad->weight1[lane];
        b->warp.weight2[4 * q + lane] = quad->weight2[lane];
        for (int i = 0; i < INPUT_WORDS; i++)
            bench_set_input(b, i / 4, i % 4, 4 * q + lane, quad->lanes[lane].inputs[i / 4][i % 4]);
    }
}

/* Runs the first lanes of `quads` in one warp, and returns how many. */
static uint32_t run_warp(const test_program *program, const char *text, uint32_t width,
                         test_quad *quads)
{
    AUTO_BENCH b;
    bench_open(&b, text, width);
    b.binding.constants = &program->constants[0][0].f;
    b.binding.varying_stride = INPUT_WORDS;
    if (random_below(2))
        b.warp.lane_count -=
            program->stage == SHADER_VERTEX ? random_below(width) : 4 * random_below(width / 4);
    float varyings[MAX_WARP_QUADS][3 * INPUT_WORDS];
    for (uint32_t q = 0; 4 * q < b.warp.lane_count; q++)
        load_quad(&b, q, &quads[q], varyings[q]);
    bench_run(&b);
    cr_assert(b.ended, "no end:\n%s", text);
    for (uint32_t lane = 0; lane < b.warp.lane_count; lane++) {
        test_lane *result = &quads[lane / 4].lanes[lane % 4];
        result->discarded = b.warp.discarded >> lane & 1;
        for (int i = 0; i < OUTPUT_WORDS; i++)
            result->outputs[i / 4][i % 4] = bench_output(&b, i / 4, i % 4, lane);
    }
    return b.warp.lane_count;
}

static void expect_same_lane(const test_lane *got, const test_lane *wanted, const char *text)
{
    if (got->discarded != wanted->discarded)
        cr_assert_fail("discarded is %d in\n%s", got->discarded, text);
    for (int i = 0; i < OUTPUT_WORDS && !wanted->discarded; i++) {
        const word a = got->outputs[i / 4][i % 4], b = wanted->outputs[i / 4][i % 4];
        if (!same_word(a, b))
            cr_assert_fail("OUT[%d].%c is %08x, not %08x, in\n%s", i / 4, "xyzw"[i % 4], a.u, b.u,
                           text);
    }
}

static void compare_with_interpreter(shader_stage stage)
{
    g_autofree test_program *program = g_new(test_program, 1);
    for (int n = 0; n < PROGRAMS; n++) {
        generate_program(program, stage, false);
        g_autofree char *text = program_text(program);
        const uint32_t width = 8 << n % 4;
        test_quad quads[MAX_WARP_QUADS];
        for (uint32_t q = 0; q < width / 4; q++)
            fill_quad(&quads[q], stage);
        for (uint32_t lane = run_warp(program, text, width, quads); lane-- > 0;) {
            const test_lane *got = &quads[lane / 4].lanes[lane % 4];
            test_lane wanted = {0};
            memcpy(wanted.inputs, got->inputs, sizeof wanted.inputs);
            reference_run(program, &wanted);
            expect_same_lane(got, &wanted, text);
        }
    }
}

Test(random_programs, vertex_shaders_match_a_scalar_interpreter)
{
    compare_with_interpreter(SHADER_VERTEX);
}

Test(random_programs, fragment_shaders_match_a_scalar_interpreter)
{
    compare_with_interpreter(SHADER_FRAGMENT);
}

/* Derivatives under divergence read inactive lanes, whose content must still be reproducible. */
Test(random_programs, a_quad_gives_the_same_in_any_warp)
{
    g_autofree test_program *program = g_new(test_program, 1);
    for (int n = 0; n < PROGRAMS; n++) {
        generate_program(program, SHADER_FRAGMENT, true);
        g_autofree char *text = program_text(program);
        test_quad together[MAX_WARP_QUADS];
        for (uint32_t q = 0; q < MAX_WARP_QUADS; q++)
            fill_quad(&together[q], SHADER_FRAGMENT);
        const uint32_t q = random_below(run_warp(program, text, 16 << n % 3, together) / 4);
        test_quad alone[] = {together[q], together[q]};
        run_warp(program, text, 8, alone);
        for (int lane = 0; lane < 4; lane++)
            expect_same_lane(&together[q].lanes[lane], &alone[0].lanes[lane], text);
    }
}
